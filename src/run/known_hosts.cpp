#include "run/known_hosts.h"

#include <utility>

#include "web/addresses/host_names.h"

namespace webkind {
namespace {

class HostLines final : public ItemSource {
 public:
  HostLines(std::string lines, bool with_www) : lines_(std::move(lines)), with_www_(with_www) {}

  bool next(Item& item) override {
    if (!www_host_.empty()) {
      item = {.url = std::exchange(www_host_, {})};
      return true;
    }
    std::string host;
    // An entry for a suffix starts with a dot.
    while (host.empty() || host.starts_with('.')) {
      const std::size_t end = lines_.find('\n', start_);
      if (end == std::string::npos) return false;
      host = lines_.substr(start_, end - start_);
      start_ = end + 1;
    }
    if (with_www_ && registrable_domain(host) == host) www_host_ = "www." + host;
    item = {.url = std::move(host)};
    return true;
  }

 private:
  std::string lines_;
  bool with_www_;
  std::size_t start_ = 0;
  std::string www_host_;
};

}  // namespace

std::unique_ptr<ItemSource> known_hosts(const SiteKnowledge& knowledge, bool with_www) {
  std::string lines;
  for (const auto& sites : knowledge.own()) lines += sites->hosts();
  if (knowledge.shipped() != nullptr) {
    for (const SiteTable& table : knowledge.shipped()->tables()) lines += table.names();
  }
  return std::make_unique<HostLines>(std::move(lines), with_www);
}

}  // namespace webkind
