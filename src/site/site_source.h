#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "run/page_supply.h"
#include "site/site_tally.h"
#include "site/site_visit.h"
#include "site/stored_sites.h"

namespace webkind {

/// Says who chose a row's host. Only one that the user has named may be private.
enum class RowOrigin : std::uint8_t { named, listed, logged };

/// Gives rows that each have an address on some site, and perhaps that site's page.
class SiteRows : public ItemSource {
 public:
  [[nodiscard]] virtual RowOrigin origin_of_last() const = 0;
};

/// Makes sites of rows. It gives each its reading from the row or the store, or else starts a
/// visit.
class SiteSource final : public PageItems {
 public:
  struct Options {
    /// Says whether every row gives an item, and not only the first of each site.
    bool gives_each_row = false;
    /// Says whether the store's other sites follow. Unset, they do after a log or an empty input,
    /// unless every row is given.
    std::optional<bool> adds_earlier_sites;
    std::shared_ptr<SiteTally> tally = std::make_shared<SiteTally>();
  };

  /// The task must outlive it. Without a supply, nothing is fetched.
  SiteSource(std::unique_ptr<SiteRows> rows, const SiteTask& task,
             std::shared_ptr<const PageSupply> supply, Options options);

  bool next_page(Item& item, std::optional<WantedPage>& wanted) override;
  [[nodiscard]] bool has_passed_over() const override { return has_passed_over_; }
  [[nodiscard]] Item& saved_page_of(Item& row) const override {
    return row.site && row.has_bytes() ? row.site->reading.pages.front() : row;
  }
  [[nodiscard]] bool is_ready() const override { return have_rows_ended_ || rows_->is_ready(); }
  [[nodiscard]] std::optional<double> fraction_read() const override {
    return have_rows_ended_ ? 1 : rows_->fraction_read();
  }

  [[nodiscard]] bool is_visiting(const Site* site) const { return visits_.contains(site); }
  /// Takes a download for a site, and gives the next request. Without one, the site has its
  /// reading.
  std::optional<Request> go_on(Site& site, Download download);

 private:
  /// Returns false for a row that gives no item.
  bool take_row(Item& item, std::optional<WantedPage>& wanted);
  bool next_earlier_site(Item& item);
  [[nodiscard]] SiteName name_of_row(const Url& url, const Item& row, RowOrigin origin);
  /// Gives the site its reading, or else gives the first request of a visit.
  std::optional<Request> provide(Site& site, RowOrigin origin);
  [[nodiscard]] std::optional<Fault> obstacle(const SiteName& name, RowOrigin origin);

  std::unique_ptr<SiteRows> rows_;
  const SiteTask* task_;
  std::shared_ptr<const PageSupply> supply_;
  Options options_;
  std::optional<StoredSites> stored_;
  /// The sites so far, by their names. They are null unless each row is given.
  std::unordered_map<std::string, std::shared_ptr<Site>> sites_;
  std::map<const Site*, SiteVisit> visits_;
  /// The site that each of a log's machines belongs to.
  std::unordered_map<std::string, SiteName> sites_of_machines_;
  std::unordered_map<std::string, std::size_t> visited_subdomains_;
  std::string last_earlier_site_;
  bool has_passed_over_ = false;
  bool have_rows_ended_ = false;
  bool has_read_row_ = false;
  bool has_read_log_ = false;
};

}  // namespace webkind
