#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>

namespace webkind::command {

/// Remembers the replies to Squid, since most requests name one of a few hosts.
class ReplyCache {
 public:
  /// Clears the cache if the lists' version has changed, or if it has grown too large.
  void refresh(std::uint64_t version) {
    if (std::exchange(version_, version) != version || bytes_ > most_bytes) clear();
  }

  void clear() {
    replies_.clear();
    bytes_ = 0;
  }

  /// Gives the slot for the reply to a URL, and whether it has yet to be filled. The slot lasts
  /// until the cache is refreshed or cleared.
  std::pair<std::string*, bool> slot_for(const std::string& url) {
    const auto [slot, is_new] = replies_.try_emplace(url);
    if (is_new) bytes_ += url.size() + bytes_of_entry;
    return {&slot->second, is_new};
  }

 private:
  static constexpr std::size_t most_bytes = 24UL * 1024 * 1024;
  static constexpr std::size_t bytes_of_entry = 160;

  std::uint64_t version_ = 0;
  std::unordered_map<std::string, std::string> replies_;
  std::size_t bytes_ = 0;
};

}  // namespace webkind::command
