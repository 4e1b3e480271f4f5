#include "crawl/crawler.h"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "base/option_names.h"
#include "base/strings.h"
#include "crawl/crawl_sinks.h"
#include "crawl/crawl_task.h"
#include "crawl/crawled_page.h"
#include "run/pipeline.h"
#include "run/sinks.h"
#include "store/store_claim.h"
#include "store/store_sink.h"
#include "store/store_source.h"
#include "web/addresses/credentials.h"
#include "web/addresses/fragment.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::chrono::milliseconds time_between_commits{250};

/// Validates the options that need no model, and fills in the default order.
CrawlOptions settled(CrawlOptions options) {
  if (options.store.empty()) throw UsageError(with_options("a crawl needs `store` FILE"));
  const auto real = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return weakly_canonical(absolute(path), ignored);
  };
  if (!options.warc.empty() && real(options.warc) == real(options.store))
    throw UsageError(with_options("`warc` names the store itself"));
  const bool has_goal = !options.focus.empty() || options.find_forms;
  if (!has_goal && options.order == CrawlOrder::best_first)
    throw UsageError(with_options("`order` best needs `focus` or `find_forms`"));
  if (!options.order) options.order = has_goal ? CrawlOrder::best_first : CrawlOrder::breadth_first;
  return options;
}

std::vector<Request> requests_of(const std::vector<std::string>& seeds) {
  if (seeds.empty()) throw UsageError("name a URL to start from");
  std::vector<Request> requests;
  for (const std::string& seed : seeds) {
    auto request = Request::of_user(seed);
    if (!request)
      throw UsageError("the seed '" + without_credentials(seed) + "' is not an http or https URL");
    requests.push_back(std::move(*request));
  }
  return requests;
}

/// Gives a text that differs whenever the scope does.
std::string scope_setting(const CrawlOptions& options, const std::vector<Request>& seeds) {
  std::string setting = join(options.scope, " ");
  for (const Request& seed : seeds) setting += ' ' + without_credentials(seed.address.text());
  return setting;
}

std::unique_ptr<const LinkRanker> ranker_for(const CrawlOptions& options, const Task& pages,
                                             const Task& forms) {
  if (options.focus.empty() && !options.find_forms) return nullptr;
  return std::make_unique<const LinkRanker>(options.focus, options.find_forms, pages.models(),
                                            forms.models());
}

/// Joins a frontier, the fetch stage and the sinks to a pipeline, and commits what that delivers.
class Crawl {
 public:
  Crawl(const std::vector<std::string>& seeds, const CrawlOptions& options, const Task& pages,
        const Task& forms, const OutputOptions& output, std::ostream& out)
      : options_(settled(options)),
        seeds_(requests_of(seeds)),
        ranker_(ranker_for(options_, pages, forms)),
        scope_(options_.scope),
        pipeline_(make_crawl_task(pages, forms)),
        printer_(pages, forms, options_.find_forms, ranker_.get(), output, out),
        downloader_(std::make_shared<Downloader>(options_.fetching)),
        claim_(options_.store, options_.fetching, scope_setting(options_, seeds_)),
        store_(claim_.store()),
        frontier_(*store_, options_),
        source_(std::make_shared<FrontierSource>(seeds_, options_, scope_, frontier_, downloader_,
                                                 std::make_shared<StoredImages>(store_),
                                                 pages.options().reading.encoding)),
        fetching_(source_, downloader_),
        links_(frontier_, {options_, scope_, ranker_.get()}, downloader_->product_token()) {
    downloader_->obey(claim_.pauses());
    if (!options_.warc.empty()) archive_.emplace(*store_, options_.warc);
  }

  CrawlProgress run() {
    printer_.print_header();
    store_->begin();
    plant_seeds();
    CrawledPages pages(*source_, fetching_,
                       {&options_, &pipeline_.task().options().reading, &scope_, store_.get()});
    StoreSink stored(store_);
    Sinks others({archive_ ? &*archive_ : nullptr, &links_, &printer_});
    const Supervision supervision{.goes_on = [this] { return goes_on(); },
                                  .release = [this] { release(); }};
    pipeline_.run(pages, &stored, others, &supervision);
    commit();
    // The journal of the last commit has been appended, and is cleared.
    store_->begin();
    commit();
    if (const std::size_t shells = printer_.shells(); shells > 0)
      warn(fmt::format("{} {} a browser{}", shells, shells == 1 ? "page needs" : "pages need",
                       with_options("; run this again with `render` auto")));
    return progress_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void warn(const std::string& message) const { pipeline_.task().options().warn(message); }

  void plant_seeds() {
    for (const Request& seed : seeds_) {
      if (is_route(seed.fragment))
        warn("a crawl follows no routes after #, and starts at " +
             without_credentials(seed.address.text()));
      scope_.add_seed(seed.address);
      const Url stored = seed.address.with_target(without_credentials(seed.address.target()));
      frontier_.add({.address = stored, .priority = priority_at(0, options_)});
    }
    const Store::Lock database(*store_);
    for (auto rows = database->select(
             "SELECT final_url FROM pages WHERE depth = 0 AND content_hash IS NOT NULL");
         rows.next();) {
      if (const auto reached = parse_address(rows.text(0))) scope_.add_seed(*reached);
    }
  }

  bool goes_on() {
    progress_.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    progress_.was_interrupted = options_.should_stop && options_.should_stop();
    if (progress_.was_interrupted || progress_.seconds >= options_.max_seconds.value_or(INFINITY))
      return false;
    if (source_->refill()) fetching_.wake();
    if (Clock::now() - last_commit_ >= time_between_commits) {
      commit();
      store_->begin();
    }
    return true;
  }

  void release() {
    source_->close();
    fetching_.stop();
    downloader_->abandon();
  }

  /// A record is printed only when its page is committed.
  void commit() {
    if (archive_) archive_->journal().write_ahead();
    store_->commit();
    if (archive_) archive_->journal().append();
    printer_.flush();
    progress_.pages = frontier_.pages_requested();
    progress_.waiting = frontier_.waiting() + frontier_.under_way();
    progress_.failed = printer_.failed();
    progress_.found = printer_.found();
    progress_.left_out = links_.left_out();
    if (options_.on_progress) options_.on_progress(progress_);
    last_commit_ = Clock::now();
  }

  CrawlOptions options_;
  std::vector<Request> seeds_;
  std::unique_ptr<const LinkRanker> ranker_;
  Scope scope_;
  Pipeline pipeline_;
  CrawlPrinter printer_;
  std::shared_ptr<Downloader> downloader_;
  StoreClaim claim_;
  std::shared_ptr<Store> store_;
  Frontier frontier_;
  std::shared_ptr<FrontierSource> source_;
  FetchStage fetching_;
  LinkSink links_;
  std::optional<ArchiveSink> archive_;
  CrawlProgress progress_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_commit_ = start_;
};

}  // namespace

CrawlProgress run_crawl(const std::vector<std::string>& seeds, const CrawlOptions& options,
                        const Task& pages, const Task& forms, const OutputOptions& output,
                        std::ostream& out) {
  return Crawl(seeds, options, pages, forms, output, out).run();
}

}  // namespace webkind
