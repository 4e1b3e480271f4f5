#include "web/addresses/wrappers.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "web/addresses/refused_urls.h"
#include "web/addresses/wrapper_forms.h"

namespace webkind {
namespace {

constexpr std::string_view wrappers_file =
#include "web/addresses/wrappers.txt.inc"
    ;

struct WrapperRow {
  std::string_view host;
  std::string_view path;
  WrapperForm form = nullptr;
  std::vector<std::string_view> arguments;
};

/// The key is the first label of the rows' hosts.
using WrapperRows = std::unordered_map<std::string_view, std::vector<WrapperRow>>;

WrapperRows read_wrapper_rows() {
  WrapperRows rows;
  for (const std::string_view line : split(wrappers_file, "\n")) {
    if (line.starts_with('#')) continue;
    const std::vector<std::string_view> words = split(line, " ");
    const WrapperForm form = wrapper_form_named(words.at(2));
    if (form == nullptr) throw std::logic_error("no such form in: " + std::string(line));
    rows[words[0].substr(0, words[0].find('.'))].push_back(
        {words[0], words[1], form, {words.begin() + 3, words.end()}});
  }
  return rows;
}

bool is_host_of_row(std::string_view host, std::string_view pattern) {
  if (!pattern.ends_with('*')) return host == pattern;
  pattern.remove_suffix(1);
  if (!host.starts_with(pattern)) return false;
  const std::string_view ending = host.substr(pattern.size());
  const std::string_view second_level = ending.substr(0, ending.size() - 2);
  return ending == "com" || (ending.size() >= 2 && (second_level.empty() || second_level == "co." ||
                                                    second_level == "com."));
}

/// Gives what follows `start` in a URL's target, if it starts so.
std::optional<std::string_view> target_after(std::string_view target, std::string_view start) {
  for (const char c : start) {
    std::size_t size = !target.empty() && to_lower(target.front()) == to_lower(c) ? 1 : 0;
    if (c == '/') size = std::min(target.find_first_not_of('/'), target.size());
    if (c == '*') size = std::min(target.find_first_of("/?"), target.size());
    if (size == 0) return std::nullopt;
    target.remove_prefix(size);
  }
  return target;
}

std::optional<Url> address_in_text(std::string_view text) {
  text = trim(text);
  if (text.starts_with("//")) text.remove_prefix(2);
  const bool has_scheme =
      starts_ignoring_case(text, "http:") || starts_ignoring_case(text, "https:");
  if (auto url = parse_address(text))
    return has_scheme || contains(url->host(), ".") ? std::move(url) : std::nullopt;
  // The service may well fetch what no browser would.
  for (const std::string& nearest : has_scheme ? nearest_urls(text) : std::vector<std::string>()) {
    if (auto url = parse_address("https:" + nearest)) return url;
  }
  return std::nullopt;
}

struct OpenedWrapper {
  std::string_view service;
  std::vector<Url> addresses;
};

/// `service` is an end of the URL's host.
OpenedWrapper open_by_row(const Url& url, std::string_view service, const WrapperRow& row) {
  const auto rest =
      is_host_of_row(service, row.host) ? target_after(url.target(), row.path) : std::nullopt;
  if (!rest) return {};
  const std::string_view host = url.unicode_host();
  std::string_view label =
      host.substr(0, std::max<std::size_t>(host.size() - service.size(), 1) - 1);
  label.remove_prefix(label.rfind('.') + 1);
  OpenedWrapper opened{contains(label, "-") ? service : host};
  for (const std::string& text : row.form({&url, label, *rest, row.path == "/", row.arguments})) {
    if (opened.addresses.size() > limits::wrapped_addresses) break;
    if (auto address = address_in_text(text)) opened.addresses.push_back(std::move(*address));
  }
  return opened;
}

OpenedWrapper open_wrapper(const Url& url) {
  static const WrapperRows rows = read_wrapper_rows();
  std::string_view service = url.unicode_host();
  for (std::size_t dot = 0; (dot = service.find('.')) != npos; service.remove_prefix(dot + 1)) {
    const auto found = rows.find(service.substr(0, dot));
    if (found == rows.end()) continue;
    for (const WrapperRow& row : found->second) {
      if (auto opened = open_by_row(url, service, row); !opened.addresses.empty()) return opened;
    }
  }
  return {};
}

}  // namespace

std::vector<std::string> wrappers_by_subdomain() {
  std::vector<std::string> hosts;
  for (const auto& [label, rows] : read_wrapper_rows()) {
    for (const WrapperRow& row : rows) {
      if (row.form == wrapper_form_named("translate") || row.form == wrapper_form_named("amp"))
        hosts.emplace_back(row.host);
    }
  }
  std::ranges::sort(hosts);
  return hosts;
}

std::optional<Unwrapped> unwrap(const Url& url) {
  OpenedWrapper outermost = open_wrapper(url);
  if (outermost.addresses.empty()) return std::nullopt;
  Unwrapped unwrapped{.wrappers = {{url, std::string(outermost.service)}}};
  std::vector<Url> within = std::move(outermost.addresses);
  for (std::size_t next = 0; next < within.size(); ++next) {
    if (within.size() > limits::wrapped_addresses) return Unwrapped();
    const Url address = within[next];
    OpenedWrapper opened = open_wrapper(address);
    if (opened.addresses.empty()) {
      unwrapped.targets.push_back(address);
    } else {
      unwrapped.wrappers.push_back({address, std::string(opened.service)});
      std::ranges::move(opened.addresses, std::back_inserter(within));
    }
  }
  return unwrapped;
}

}  // namespace webkind
