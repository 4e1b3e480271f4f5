#include "filter/site_lists.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <tuple>

#include "base/strings.h"
#include "formats/line_reader.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Past this, no entry's path is looked for, so that a long URL costs no more.
constexpr std::size_t longest_path = 2000;

std::uint64_t key_of(std::string_view host, std::string_view path) {
  return XXH3_64bits_withSeed(path.data(), path.size(), XXH3_64bits(host.data(), host.size()));
}

std::string folded_path(const Url& url) {
  std::string path = fold(url.path);
  path.erase(std::ranges::unique(path, [](char a, char b) { return a == '/' && b == '/'; }).begin(),
             path.end());
  return path.erase(0, path.starts_with('/') ? 1 : 0);
}

/// Without a comment, or the address that a hosts file puts first.
std::string_view entry_in(std::string_view line) {
  line = trim(line);
  line =
      trim(line.substr(0, line.starts_with('#') ? 0 : std::min(line.find(" #"), line.find("\t#"))));
  for (const std::string_view address : {"0.0.0.0", "127.0.0.1"}) {
    if (line.starts_with(address) && line.size() > address.size() && is_space(line[address.size()]))
      return trim(line.substr(address.size()));
  }
  return line;
}

}  // namespace

std::optional<Decision> SiteLists::Snapshot::decide(const Url& url) const {
  const std::string whole = folded_path(url);
  for (std::string_view host = url.host;; host.remove_prefix(host.find('.') + 1)) {
    for (std::string_view path = std::string_view(whole).substr(0, longest_path);;) {
      const std::uint64_t key = key_of(host, path);
      if (const auto found = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
          found != entries_.end() && found->key == key)
        return Decision{.matches = found->list < denying_lists_,
                        .list = lists_[found->list],
                        .line = found->line};
      if (path.empty()) break;
      const std::size_t boundary = path.find_last_of("/?&");
      path = path.substr(0, boundary == std::string_view::npos ? 0 : boundary);
    }
    if (url.host_is_ip_address || !contains(host, ".")) return std::nullopt;
  }
}

SiteLists::SiteLists(FilterOptions options, std::function<void(const std::string&)> on_warning)
    : options_(std::move(options)),
      on_warning_(std::move(on_warning)),
      stamps_(stamps()),
      snapshot_(read()) {}

std::vector<std::int64_t> SiteLists::stamps() const {
  std::vector<std::int64_t> stamps;
  for (const auto* lists : {&options_.deny, &options_.allow}) {
    for (const auto& path : *lists) {
      std::error_code ignored;
      if (!is_regular_file(path, ignored)) continue;
      stamps.push_back(last_write_time(path, ignored).time_since_epoch().count());
      stamps.push_back(static_cast<std::int64_t>(file_size(path, ignored)));
    }
  }
  return stamps;
}

void SiteLists::read_list(std::uint32_t list, Snapshot& snapshot) const {
  LineReader lines(snapshot.lists_[list]);
  bool has_warned = false;
  for (Line line; lines.next(line);) {
    const auto parsed = parse_url(entry_in(line.text));
    if (const auto* url = std::get_if<Url>(&parsed)) {
      std::string path = folded_path(*url);
      if (path.ends_with('/')) path.pop_back();
      snapshot.entries_.push_back(
          {key_of(without_www(url->host), path), list, static_cast<std::uint32_t>(line.number)});
    } else if (const auto& fault = std::get<Fault>(parsed);
               fault.status == Status::error && on_warning_ && !has_warned) {
      on_warning_(fmt::format("{}: line {} is skipped, as are any like it: {}",
                              lines.name().string(), line.number, fault.message));
      has_warned = true;
    }
  }
}

std::shared_ptr<const SiteLists::Snapshot> SiteLists::read() const {
  Snapshot snapshot;
  snapshot.lists_ = options_.deny;
  snapshot.denying_lists_ = options_.deny.size();
  snapshot.lists_.insert(snapshot.lists_.end(), options_.allow.begin(), options_.allow.end());
  for (std::uint32_t list = 0; list < snapshot.lists_.size(); ++list) read_list(list, snapshot);
  std::ranges::sort(snapshot.entries_, {}, [](const auto& entry) {
    return std::tuple(entry.key, entry.list, entry.line);
  });
  return std::make_shared<const Snapshot>(std::move(snapshot));
}

std::shared_ptr<const SiteLists::Snapshot> SiteLists::current() const {
  const std::scoped_lock lock(mutex_);
  if (auto now = stamps(); now != stamps_) {
    stamps_ = std::move(now);
    try {
      snapshot_ = read();
    } catch (const Error& error) {
      if (on_warning_) on_warning_(std::string(error.what()) + "; the lists stay as they were");
    }
  }
  return snapshot_;
}

}  // namespace webkind
