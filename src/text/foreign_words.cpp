#include "text/foreign_words.h"

#include <unicode/brkiter.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>

#include "base/strings.h"
#include "base/utf8.h"
#include "text/tokens.h"
#include "webkind/error.h"

namespace webkind {
namespace {

UScriptCode script_of(UChar32 character) {
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(character, &status);
}

UScriptCode script_of(std::string_view word) {
  std::size_t position = 0;
  return script_of(take_character(word, position));
}

bool is_unspaced(UScriptCode script) {
  return script == USCRIPT_HAN || script == USCRIPT_HIRAGANA || script == USCRIPT_KATAKANA ||
         script == USCRIPT_THAI;
}

bool has_unspaced_script(std::string_view token) {
  for (std::size_t position = 0; position < token.size();) {
    const UChar32 character = take_character(token, position);
    if (character >= 0xE00 && is_unspaced(script_of(character))) return true;
  }
  return false;
}

bool is_optional_mark(UChar32 character) {
  const auto is_within = [&](UChar32 first, UChar32 last) {
    return character >= first && character <= last;
  };
  return character == 0x307 || character == 0x640 || character == 0x670 ||
         is_within(0x64B, 0x65F) || is_within(0x591, 0x5BD) || is_within(0x5C1, 0x5C2);
}

}  // namespace

void fold_spelling(std::string_view text, std::string& folded) {
  folded.clear();
  append_folded(text, folded);
  if (is_ascii(folded)) return;
  std::size_t kept = 0;
  std::size_t copied = 0;
  const auto keep_up_to = [&](std::size_t end) {
    std::memmove(folded.data() + kept, folded.data() + copied, end - copied);
    kept += end - copied;
  };
  for (std::size_t position = 0; position < folded.size();) {
    const std::size_t start = position;
    if (is_ascii(folded[position])) {
      ++position;
    } else if (is_optional_mark(take_character(folded, position))) {
      keep_up_to(start);
      copied = position;
    }
  }
  keep_up_to(folded.size());
  folded.resize(kept);
}

void break_token(std::string_view token, std::vector<std::string_view>& words) {
  if (is_ascii(token) || !has_unspaced_script(token)) {
    words.push_back(token);
    return;
  }
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  const icu::LocalUTextPointer text(
      utext_openUTF8(nullptr, token.data(), static_cast<std::int64_t>(token.size()), &status));
  if (!breaks) throw Error("ICU cannot break words");
  breaks->setText(text.getAlias(), status);
  for (std::int32_t start = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE;
       start = end)
    words.push_back(
        token.substr(static_cast<std::size_t>(start), static_cast<std::size_t>(end - start)));
}

std::span<const std::size_t> character_starts(std::string_view word) {
  thread_local std::vector<std::size_t> starts;
  starts.assign(1, 0);
  for (std::size_t position = 0; position < word.size(); starts.push_back(position))
    take_character(word, position);
  return starts;
}

std::size_t shortest_stem(std::string_view word) {
  const UScriptCode script = script_of(word);
  if (script == USCRIPT_HAN) return 1;
  if (script == USCRIPT_HANGUL) return 2;
  return script == USCRIPT_LATIN || script == USCRIPT_CYRILLIC || script == USCRIPT_GREEK ? 4 : 3;
}

std::string_view language_of_script(std::string_view word) {
  static const std::map<UScriptCode, std::string_view> languages{
      {USCRIPT_ARMENIAN, "hy"}, {USCRIPT_ETHIOPIC, "am"}, {USCRIPT_GEORGIAN, "ka"},
      {USCRIPT_GUJARATI, "gu"}, {USCRIPT_GURMUKHI, "pa"}, {USCRIPT_KANNADA, "kn"},
      {USCRIPT_KHMER, "km"},    {USCRIPT_LAO, "lo"},      {USCRIPT_MALAYALAM, "ml"},
      {USCRIPT_MYANMAR, "my"},  {USCRIPT_ORIYA, "or"},    {USCRIPT_SINHALA, "si"},
      {USCRIPT_TELUGU, "te"},   {USCRIPT_THAANA, "dv"},   {USCRIPT_TIBETAN, "bo"}};
  const auto found = is_ascii(word.front()) ? languages.end() : languages.find(script_of(word));
  return found == languages.end() ? "" : found->second;
}

}  // namespace webkind
