#include "model/known_sites.h"

#include "base/files.h"
#include "base/strings.h"
#include "model/catalogue.h"
#include "web/addresses/platforms.h"
#include "webkind/error.h"

namespace webkind {

std::shared_ptr<const KnownSites> KnownSites::shipped() {
  std::vector<SiteTable> tables;
  for (const std::string& name : site_table_names()) {
    if (FileStamp::of(shipped_path(name)) == FileStamp()) continue;
    const Archive& archive = shipped_table(name);
    try {
      tables.emplace_back(archive);
    } catch (const Error& error) {
      fail_in(shipped_path(name), error.what());
    }
  }
  return std::make_shared<const KnownSites>(std::move(tables));
}

void KnownSites::prefetch(const Url& url) const {
  const std::string_view name = without_www(url.unicode_host());
  for (const bool is_suffix : {false, true}) {
    const std::uint64_t key = SiteTable::key_of(name, is_suffix);
    for (const SiteTable& table : tables_) table.prefetch(key);
  }
}

std::optional<KnownSite> KnownSites::find(const Url& url) const {
  const auto site = longest_entry(url);
  if (!site) return site;
  const auto hosted = hosted_site(url);
  return hosted && site->entry.size() <= hosted->platform.size() ? std::nullopt : site;
}

std::optional<KnownSite> KnownSites::longest_entry(const Url& url) const {
  if (url.host_is_ip_address()) return std::nullopt;

  const auto look_up = [&](std::string_view name, bool is_suffix) -> std::optional<KnownSite> {
    const std::uint64_t key = SiteTable::key_of(name, is_suffix);
    for (const SiteTable& table : tables_) {
      if (const SiteProfile* profile = table.find(key)) return KnownSite{name, profile, &table};
    }
    return std::nullopt;
  };
  for (std::string_view name = url.unicode_host();; name.remove_prefix(name.find('.') + 1)) {
    // The owner of "www" below a public suffix is the owner of the suffix.
    const bool is_whole =
        name.size() == url.unicode_host().size() ||
        (url.unicode_host().size() == name.size() + 4 && url.unicode_host().starts_with("www."));
    // The Public Suffix List is slow to search, so it is asked only about what has been found.
    if (const auto site = is_whole || contains(name, ".") ? look_up(name, false) : std::nullopt;
        site && (is_whole || name.size() >= url.domain().size()))
      return site;
    if (name.starts_with("www.")) continue;
    // No domain has fewer than two labels.
    if (const auto suffix = look_up(name, true);
        suffix && (std::ranges::count(name, '.') < 2 || name.size() <= url.domain().size()))
      return suffix;
    if (!contains(name, ".")) return std::nullopt;
  }
}

}  // namespace webkind
