#include "site/site_input.h"

#include <deque>
#include <map>
#include <utility>

#include "base/limits.h"
#include "base/option_names.h"
#include "run/given_items.h"
#include "site/site_source.h"
#include "webkind/error.h"

namespace webkind {
namespace {

RowOrigin origin_of_given(const FetchOptions& options) {
  return options.trust_given_hosts ? RowOrigin::named : RowOrigin::listed;
}

/// A list or a sheet may have been made from a log, so only arguments count as named by the user.
class RowsOfInput final : public SiteRows {
 public:
  RowsOfInput(const SiteTask& task, const InputOptions& input)
      : given_(task.kind(), input, task.options().reading.encoding),
        origin_of_arguments_(origin_of_given(input.fetching)) {}

  bool next(Item& item) override { return given_.next(item); }
  [[nodiscard]] bool is_ready() const override { return given_.is_ready(); }
  [[nodiscard]] std::optional<double> fraction_read() const override {
    return given_.fraction_read();
  }
  [[nodiscard]] RowOrigin origin_of_last() const override {
    if (given_.gave_argument()) return origin_of_arguments_;
    return given_.gave_log_row() ? RowOrigin::logged : RowOrigin::listed;
  }

 private:
  GivenItems given_;
  RowOrigin origin_of_arguments_;
};

class RowsInMemory final : public SiteRows {
 public:
  RowsInMemory(std::vector<Item> items, RowOrigin origin)
      : items_(std::move(items)), origin_(origin) {}

  bool next(Item& item) override {
    if (given_ == items_.size()) return false;
    item = std::move(items_[given_++]);
    return true;
  }
  [[nodiscard]] RowOrigin origin_of_last() const override { return origin_; }

 private:
  std::vector<Item> items_;
  RowOrigin origin_;
  std::size_t given_ = 0;
};

/// Takes the visits of a source through the fetch stage, and gives the rows of each site once its
/// visit has ended.
class VisitedSites final : public ItemSource {
 public:
  VisitedSites(std::shared_ptr<SiteSource> source, std::shared_ptr<Downloader> downloader,
               std::shared_ptr<Backlog> backlog)
      : source_(std::move(source)),
        backlog_(std::move(backlog)),
        fetching_(source_, std::move(downloader), backlog_) {}

  bool next(Item& item) override {
    while (ready_.empty()) {
      auto arrival = fetching_.next_arrival();
      if (!arrival) return false;
      take(std::move(*arrival));
    }
    item = std::move(ready_.front());
    ready_.pop_front();
    return true;
  }
  [[nodiscard]] bool is_ready() const override { return !ready_.empty(); }
  [[nodiscard]] std::optional<double> fraction_read() const override {
    return fetching_.fraction_read();
  }

  void stop() { fetching_.stop(); }

 private:
  static std::size_t bytes_of_row(const Item& row) { return limits::kibibyte + row.bytes(); }

  void take(FetchStage::Arrival arrival) {
    Item& item = arrival.item;
    Site* site = item.site.get();
    if (!arrival.download && (source_->is_visiting(site) || fetching_.is_drawing(site))) {
      backlog_->bytes += bytes_of_row(item);
      waiting_[site].push_back(std::move(item));
    } else if (auto request = arrival.download ? source_->go_on(*site, std::move(*arrival.download))
                                               : std::nullopt) {
      fetching_.fetch_further(std::move(item), {.request = std::move(*request)});
    } else {
      ready_.push_back(std::move(item));
      release_rows_of(site);
    }
  }

  void release_rows_of(const Site* site) {
    const auto rows = waiting_.extract(site);
    if (!rows) return;
    for (Item& row : rows.mapped()) {
      backlog_->bytes -= bytes_of_row(row);
      ready_.push_back(std::move(row));
    }
  }

  std::shared_ptr<SiteSource> source_;
  std::shared_ptr<Backlog> backlog_;
  FetchStage fetching_;
  /// The later rows of the sites that are being visited.
  std::map<const Site*, std::vector<Item>> waiting_;
  std::deque<Item> ready_;
};

RunInput input_of_rows(std::unique_ptr<SiteRows> rows, const SiteTask& task,
                       const std::shared_ptr<const PageSupply>& supply,
                       SiteSource::Options options) {
  auto source = std::make_unique<SiteSource>(std::move(rows), task, supply, std::move(options));
  if (!supply) return {std::move(source)};
  const auto backlog = std::make_shared<Backlog>();
  auto sites = std::make_unique<VisitedSites>(std::move(source), supply->downloader(), backlog);
  Supervision supervision{.release = [visited = sites.get()] { visited->stop(); }};
  return {std::move(sites), supply->store() ? std::make_unique<SiteSink>(supply->store()) : nullptr,
          backlog, std::move(supervision)};
}

}  // namespace

RunInput open_sites(const SiteTask& task, const InputOptions& input,
                    std::shared_ptr<SiteTally> tally) {
  if (input.earlier_sites.value_or(false) && input.store.empty())
    throw UsageError(with_options("`earlier_sites` needs a `store`"));
  auto rows = std::make_unique<RowsOfInput>(task, input);
  return input_of_rows(std::move(rows), task,
                       std::make_shared<const PageSupply>(input.store, input.fetching, true),
                       {!input.keep.empty(), input.earlier_sites, std::move(tally)});
}

RunInput open_sites(const SiteTask& task, std::vector<Item> items,
                    const std::shared_ptr<const PageSupply>& supply) {
  const RowOrigin origin =
      supply ? origin_of_given(supply->downloader()->options()) : RowOrigin::listed;
  return input_of_rows(std::make_unique<RowsInMemory>(std::move(items), origin), task, supply,
                       {.gives_each_row = true});
}

}  // namespace webkind
