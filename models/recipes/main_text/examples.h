#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "web/extraction/layout.h"

namespace webkind::extraction {

/// A page with its true main text.
struct Example {
  std::string file;
  std::string type;
  /// Hash of the site's name, which keeps its pages in one fold.
  std::uint32_t site_hash = 0;
  /// Says whether it is a copy of another, with its words or its classes made unknown.
  bool is_disguised = false;
  /// The layout's names are views of these.
  std::deque<std::string> names;
  Layout layout;
  std::vector<std::uint32_t> true_words;
  /// For each block, the share of it that is main text, and how much it moves the page's F1.
  std::vector<float> targets;
  std::vector<float> weights;
};

/// Reads the pages that a table names, and adds the disguised copies.
std::deque<Example> read_examples(const std::filesystem::path& table);

double word_f1(std::string_view text, const Example& example);

}  // namespace webkind::extraction
