#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "site/site_name.h"
#include "tasks/item.h"

namespace webkind {

/// Says how a visit that has just been made to a site went.
struct VisitReport {
  /// HTTP status of the request that the reading's fault is about.
  int http_status = 0;
  /// Says whether the next run should try again.
  bool is_passing_failure = false;
};

/// What there is to know a site by, beside its name.
struct SiteReading {
  std::vector<Item> pages;
  /// Why no page could be read. There may still be pages from an earlier visit.
  std::optional<Fault> fault;
  std::optional<VisitReport> visit;

  /// Says whether its pages come from the store, and not from this run's visit.
  [[nodiscard]] bool has_earlier_pages() const {
    const WebPage* first = pages.empty() ? nullptr : pages.front().web_page();
    return first != nullptr && !first->fetched;
  }
};

/// What all rows of one site share, so that it is fetched and classified once.
struct Site {
  explicit Site(SiteName given) : name(std::move(given)) {}

  SiteName name;
  /// The source sets it before it gives any row, and the task takes it when it makes the record.
  SiteReading reading;
  std::once_flag is_answered;
  Record record;
  std::string title;
};

}  // namespace webkind
