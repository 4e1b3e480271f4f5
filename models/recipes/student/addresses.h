#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "features/documents.h"
#include "text/word_splitter.h"

namespace webkind::student {

using Lines = std::vector<std::string>;

Lines read_lines(const std::filesystem::path& path);

/// An endless supply of addresses: real ones, and ones that are put together from their parts and
/// from other words. So a student meets each word of its teacher's in many names.
class Addresses {
 public:
  Addresses(Lines real, Lines words);

  std::vector<UrlDocument> next(std::size_t count);

 private:
  bool by_chance(float share) { return random_.between(0, 1) < share; }
  std::string_view any_of(const Lines& lines) { return lines[random_.below(lines.size())]; }
  std::string_view any_word();
  void append_with_other_words(std::string_view text, float share, std::string& address);
  std::string made_up();

  Lines real_;
  Lines words_;
  std::shared_ptr<const Dictionary> dictionary_;
  WordSplitter splitter_;
  /// The words of the real addresses, as often as they occur there.
  std::vector<std::string_view> real_words_;
  std::vector<std::string_view> pieces_;
  Random random_{1};
};

}  // namespace webkind::student
