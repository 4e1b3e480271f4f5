#include "web/content/signs.h"

#include <algorithm>
#include <bitset>
#include <cstring>
#include <map>

#include "base/strings.h"
#include "text/tokens.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::string_view signs_file =
#include "web/content/placeholder_signs.txt.inc"
    ;

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

constexpr std::size_t sign_key_bytes = 4;

std::uint16_t sign_key_of(std::string_view text) {
  std::uint32_t bytes = 0;
  std::memcpy(&bytes, text.data(), sign_key_bytes);
  return static_cast<std::uint16_t>((bytes * 0x9E3779B1U) >> 16U);
}

}  // namespace

const std::vector<std::string>& signs(std::string_view list) {
  static const auto lists = [] {
    std::map<std::string_view, std::vector<std::string>> all;
    std::string_view name;
    for (std::string_view rest = signs_file; !rest.empty();) {
      std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (line.starts_with('[')) name = line.substr(1, line.size() - 2);
      while (!line.empty() && !contains("#[", line.substr(0, 1))) {
        all[name].push_back(fold(line.substr(0, line.find('|'))));
        line.remove_prefix(std::min(line.find('|'), line.size() - 1) + 1);
      }
    }
    return all;
  }();
  return lists.at(list);
}

bool has_sign(std::string_view text, std::string_view list) {
  // Most phrases start with a space, so a search for each would stop at every word.
  constexpr std::size_t key_count = 2048;
  std::bitset<key_count> keys;
  for (std::string_view rest = text; rest.size() >= sign_key_bytes; rest.remove_prefix(1))
    keys[sign_key_of(rest) % key_count] = true;
  return std::ranges::any_of(signs(list), [&](const std::string& phrase) {
    return (phrase.size() < sign_key_bytes || keys[sign_key_of(phrase) % key_count]) &&
           contains(text, phrase);
  });
}

std::string spaced(std::string_view text) {
  std::string plain = ' ' + fold(text) + ' ';
  replace_all(plain, "’", "'");
  replace_all(plain, "i\u0307", "i");
  for (const char* mark : {",", "\"", "(", ")", "¿", "¡", "«", "»"}) replace_all(plain, mark, " ");
  return plain;
}

void add_sentences(std::string_view text, std::vector<std::string>& sentences) {
  std::string line = spaced(text);
  for (const char* end : {" - ", " – ", " — ", " · ", ": ", "!", "?", "...", ". ", "。"})
    replace_all(line, end, "|");
  for (const std::string_view part : split(line, "|"))
    sentences.push_back(' ' + collapsed(part) + ' ');
}

bool offers_a_site(std::string_view sentence) {
  const std::string_view first_word = trim(sentence).substr(0, trim(sentence).find(' '));
  const std::size_t dot = first_word.rfind('.');
  const bool starts_with_host =
      dot != npos && dot + 1 < first_word.size() && is_letter(first_word[dot + 1]);
  return has_sign(sentence, "offer") && (starts_with_host || contains(sentence, " this website ") ||
                                         contains(sentence, " this site "));
}

SignFilter::SignFilter(std::initializer_list<std::string_view> lists) {
  for (const std::string_view list : lists) {
    for (const std::string& phrase : signs(list)) {
      // The text is only folded, so it may have another apostrophe, or a mark for a space.
      const std::string_view core = trim(std::string_view(phrase).substr(phrase.rfind('\'') + 1));
      if (core.size() < sign_key_bytes) throw Error("the sign '" + phrase + "' is too short");
      phrases_.emplace(sign_key_of(core), core);
      keys_.set(sign_key_of(core));
    }
  }
}

bool SignFilter::may_match(std::string_view text) const {
  thread_local std::string buffer;
  buffer.clear();
  append_folded(text, buffer);
  for (std::string_view rest = buffer; rest.size() >= sign_key_bytes; rest.remove_prefix(1)) {
    const std::uint16_t key = sign_key_of(rest);
    if (!keys_[key]) continue;
    const auto [first, end] = phrases_.equal_range(key);
    if (std::any_of(first, end, [&](const auto& each) { return rest.starts_with(each.second); }))
      return true;
  }
  return false;
}

}  // namespace webkind
