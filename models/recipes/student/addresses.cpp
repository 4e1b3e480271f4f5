#include "addresses.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "formats/streams/line_reader.h"
#include "model/catalogue.h"
#include "model/word_tables.h"
#include "text/tokens.h"

namespace webkind::student {
namespace {

constexpr float real_share = 0.15F;
/// The shares of made-up addresses that take another one's suffix, and another one's path.
constexpr float other_suffix_share = 0.25F;
constexpr float other_path_share = 0.3F;
/// The shares of the words that are replaced, in a name and in a path.
constexpr float other_word_share = 0.5F;
constexpr float other_path_word_share = 0.25F;
/// The other words that take their places are those of real addresses.
constexpr float listed_word_share = 0.3F;
constexpr std::size_t shortest_word = 3;

struct Parts {
  std::string_view name;
  /// The last label with its dot, and a short one before it, as in ".co.uk".
  std::string_view suffix;
  std::string_view path;
};

Parts parts_of(std::string_view address) {
  const std::string_view host = address.substr(0, address.find('/'));
  std::size_t suffix = std::min(host.rfind('.'), host.size());
  constexpr std::size_t longest_second_level = 3;
  if (const std::size_t dot = host.substr(0, suffix).rfind('.');
      dot != npos && suffix - dot <= longest_second_level + 1)
    suffix = dot;
  return {host.substr(0, suffix), host.substr(suffix), address.substr(host.size())};
}

}  // namespace

Lines read_lines(const std::filesystem::path& path) {
  Lines lines;
  LineReader reader(path);
  for (Line line; reader.next(line);) lines.emplace_back(line.text);
  return lines;
}

Addresses::Addresses(Lines real, Lines words)
    : real_(std::move(real)),
      words_(std::move(words)),
      dictionary_(read_dictionary(shipped_table(shipped_vectors_name).tensors)),
      splitter_(*dictionary_) {
  for (const std::string& address : real_) {
    const Parts parts = parts_of(address);
    for (const std::string_view text : {parts.name, parts.path}) {
      Tokenizer runs(text);
      for (auto run = runs.next(); !run.empty(); run = runs.next())
        splitter_.split(run, real_words_);
    }
  }
  std::erase_if(real_words_, [](std::string_view word) { return word.size() < shortest_word; });
}

std::string_view Addresses::any_word() {
  if (by_chance(listed_word_share)) return any_of(words_);
  return real_words_[random_.below(real_words_.size())];
}

void Addresses::append_with_other_words(std::string_view text, float share, std::string& address) {
  pieces_.clear();
  Tokenizer runs(text);
  for (auto run = runs.next(); !run.empty(); run = runs.next()) splitter_.split(run, pieces_);
  std::size_t done = 0;
  for (const std::string_view piece : pieces_) {
    if (piece.size() < shortest_word || !by_chance(share)) continue;
    const auto start = static_cast<std::size_t>(piece.data() - text.data());
    address.append(text.substr(done, start - done)).append(any_word());
    done = start + piece.size();
  }
  address += text.substr(done);
}

std::string Addresses::made_up() {
  Parts parts = parts_of(any_of(real_));
  if (by_chance(other_suffix_share)) parts.suffix = parts_of(any_of(real_)).suffix;
  if (by_chance(other_path_share)) parts.path = parts_of(any_of(real_)).path;
  std::string address;
  append_with_other_words(parts.name, other_word_share, address);
  // A name that is still the real one would only repeat what the teacher remembers of that site.
  if (address == parts.name) address.insert(by_chance(0.5F) ? 0 : address.size(), any_word());
  address += parts.suffix;
  append_with_other_words(parts.path, other_path_word_share, address);
  return address;
}

std::vector<UrlDocument> Addresses::next(std::size_t count) {
  std::vector<UrlDocument> addresses;
  addresses.reserve(count);
  while (addresses.size() < count) {
    auto parsed = by_chance(real_share) ? parse_url(any_of(real_)) : parse_url(made_up());
    if (auto* url = std::get_if<Url>(&parsed)) addresses.emplace_back(std::move(*url));
  }
  return addresses;
}

}  // namespace webkind::student
