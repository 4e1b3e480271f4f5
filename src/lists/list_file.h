#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "lists/list_entry.h"

namespace webkind {

/// What a file held when it was read.
struct ListTally {
  std::size_t entries = 0;
  /// Lines that are skipped, and those among them that are in no syntax of a list.
  std::size_t skipped = 0;
  std::size_t unreadable = 0;
  /// The number of the first skipped line, with the cause.
  std::string first_skipped;
  /// Says whether a web page stands among its entries, as where one of several downloads failed.
  bool holds_page = false;
  /// Entries that are no whole host, such as paths and patterns, and where the first one stands.
  std::size_t non_hosts = 0;
  std::string first_non_host;

  void skip(std::size_t line, std::string_view cause);
  /// `unit` is "line" or "row".
  void count_non_host(std::string_view unit, std::size_t number);
};

/// Says whether a line is the first of an HTML, XML or JSON document.
bool starts_document(std::string_view line);

/// Hands each entry of a list to `take`, which counts those that it keeps. Gives the lines whose
/// entries are to be taken back, in their order. Throws Error for a file that is no list.
std::vector<std::uint32_t> read_list(const std::filesystem::path& path, std::string_view encoding,
                                     ListTally& tally, const std::function<void(ListEntry)>& take);

}  // namespace webkind
