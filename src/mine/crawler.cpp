#include "mine/crawler.h"

#include <ostream>
#include <utility>

#include "base/channel.h"
#include "base/threads.h"
#include "classify/record_writer.h"
#include "mine/page_supply.h"
#include "mine/scout.h"
#include "mine/traps.h"
#include "webkind/error.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto time_between_commits = 250ms;

std::vector<Request> requests_of(const std::vector<std::string>& seeds) {
  if (seeds.empty()) throw UsageError("name a URL to start from");
  std::vector<Request> requests;
  for (const std::string& seed : seeds) {
    auto request = Request::of_user(seed);
    if (!request) throw UsageError("the seed '" + seed + "' is not an http or https URL");
    requests.push_back(std::move(*request));
  }
  return requests;
}

std::optional<LinkRanker> ranker_for(const CrawlOptions& options, const Pipeline& pages,
                                     const Pipeline& forms) {
  if (options.focus.empty() && !options.find_forms) {
    if (options.order == CrawlOrder::best_first)
      throw UsageError("--order best needs --focus or --find-forms");
    return std::nullopt;
  }
  return LinkRanker(options.focus, pages.models(), forms.models());
}

/// One thread keeps the frontier and the store, the downloader's thread fetches, and workers
/// examine.
class Crawl {
 public:
  Crawl(const std::vector<std::string>& seeds, CrawlOptions options, const Pipeline& pages,
        const Pipeline& forms, const OutputOptions& output, std::ostream& out)
      : options_(std::move(options)),
        seeds_(requests_of(seeds)),
        ranker_(ranker_for(options_, pages, forms)),
        scope_(options_.scope),
        prints_forms_(options_.find_forms || (ranker_ && ranker_->seeks_forms())),
        shows_components_(pages.options().components),
        writer_(prints_forms_ ? forms : pages, output, out),
        downloader_(std::make_shared<Downloader>(options_.fetching)),
        store_(std::make_shared<Store>(options_.store, true)),
        frontier_(*store_, options_) {
    if (!options_.order)
      options_.order = ranker_ ? CrawlOrder::best_first : CrawlOrder::breadth_first;
    Hosts named;
    for (const Request& seed : seeds_) named.insert(seed.address.host);
    named_ = std::make_shared<const Hosts>(std::move(named));
    if (!options_.warc.empty()) open_archive();
    scout_ = {&options_,
              &pages,
              &forms,
              &scope_,
              fetching_finder(downloader_, store_, named_),
              ranker_ ? &*ranker_ : nullptr,
              warc_ ? &*warc_ : nullptr};
    for (std::size_t i = 0; i < thread_count(pages.options().threads); ++i)
      workers_.emplace_back([this] { work(); });
  }

  Crawl(const Crawl&) = delete;
  Crawl& operator=(const Crawl&) = delete;
  ~Crawl() {
    downloads_->close();
    downloader_->abandon();
  }

  CrawlProgress run() {
    writer_.write_header({});
    store_->begin();
    plant_seeds();
    for (auto last_commit = Clock::now(); !is_told_to_stop();) {
      while (may_start() && start_next()) {
      }
      if (in_flight_ == 0) break;
      if (auto finding = findings_.take_within(time_between_commits)) record(finding->get());
      if (Clock::now() - last_commit < time_between_commits) continue;
      commit();
      store_->begin();
      last_commit = Clock::now();
    }
    commit();
    return progress_;
  }

 private:
  void open_archive() {
    const std::string path = absolute(options_.warc).lexically_normal();
    WarcWriter& warc = warc_.emplace(
        options_.warc,
        Store::Lock(*store_)->number("SELECT bytes FROM archives WHERE path = ?", path));
    save_archive_size();
    warc.file().append(warc.info_record());
  }

  void save_archive_size() {
    if (!warc_) return;
    const std::string path = absolute(options_.warc).lexically_normal();
    Store::Lock(*store_)->run("REPLACE INTO archives VALUES (?, ?)", path, warc_->file().size());
  }

  void plant_seeds() {
    for (const Request& seed : seeds_) {
      scope_.add_seed(seed.address);
      frontier_.add({.address = seed.address, .priority = scout_.first_priority(0)});
      if (seed.may_fall_back) without_scheme_.insert(seed.address.text());
    }
    const Store::Lock database(*store_);
    for (auto rows = database->select(
             "SELECT final_url FROM pages WHERE depth = 0 AND content_hash IS NOT NULL");
         rows.next();) {
      if (const auto reached = parse_address(rows.text(0))) scope_.add_seed(*reached);
    }
  }

  bool is_told_to_stop() {
    progress_.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    progress_.was_interrupted = options_.should_stop && options_.should_stop();
    return progress_.was_interrupted ||
           progress_.seconds >= options_.max_seconds.value_or(INFINITY);
  }

  [[nodiscard]] bool may_start() const {
    return in_flight_ < options_.fetching.connections &&
           frontier_.pages_requested() + in_flight_ < options_.max_pages.value_or(SIZE_MAX);
  }

  bool start_next() {
    auto lead = frontier_.take();
    if (!lead) return false;
    Request request{.address = lead->address,
                    .named = named_,
                    .wants_html = !lead->is_sitemap,
                    .may_fall_back = without_scheme_.contains(lead->address.text())};
    if (lead->depth > 0)
      request.is_in_scope = [this](const WebAddress& address) { return scope_.holds(address); };
    ++in_flight_;
    downloader_->fetch(std::move(request),
                       [downloads = downloads_, lead = std::move(*lead)](Download download) {
                         downloads->put({lead, std::move(download)});
                       });
    return true;
  }

  void work() {
    while (auto next = downloads_->take()) {
      // The future carries any exception to the thread that keeps the store.
      std::packaged_task<Finding()> task(
          [&] { return scout_.examine(std::move(next->first), std::move(next->second)); });
      task();
      findings_.put(task.get_future());
    }
  }

  void add_sitemaps(const Finding& finding) {
    const Download& download = finding.download;
    if (!options_.sitemaps || !download.robots || !scope_.holds(download.address)) return;
    std::vector<std::string> named = download.robots->sitemaps();
    if (named.empty() && finding.lead.depth == 0) named = {"/sitemap.xml"};
    const std::size_t depth = finding.lead.depth + 1;
    for (const std::string& text :
         std::span(named).first(std::min<std::size_t>(named.size(), 50))) {
      if (const auto address = resolve(download.address, text); address && scope_.holds(*address))
        frontier_.add({*address, true, depth, scout_.first_priority(depth)});
    }
  }

  void save(Visit& visit, std::vector<Lead>& leads) {
    if (const auto twin = store_->twin_of(visit)) {
      visit.record = {.input = visit.record.input,
                      .status = Status::empty,
                      .reason = std::string(reason::duplicate)};
      visit.content_hash.reset();
      visit.forms.clear();
      leads.clear();
    }
    store_->save(visit);
    if (visit.record.status == Status::error) ++progress_.failed;
    if (!shows_components_) visit.record.components.clear();
    for (const Record& record : prints_forms_ ? visit.forms : std::span(&visit.record, 1)) {
      const bool is_found = ranker_ && ranker_->is_found(record);
      const bool is_wanted = is_found || !ranker_ || !ranker_->seeks_forms();
      if (prints_forms_ && (!record.form || !is_wanted || !is_new_form(record))) continue;
      if (is_found) ++progress_.found;
      writer_.append(unprinted_, record);
    }
  }

  bool is_new_form(const Record& record) {
    return printed_forms_.insert(form_key(record, record.input)).second;
  }

  void record(Finding finding) {
    --in_flight_;
    if (finding.visit) save(*finding.visit, finding.leads);
    for (const Lead& lead : finding.leads) {
      if (queries_.spend(lead.address)) frontier_.add(lead);
    }
    if (finding.visit) add_sitemaps(finding);
    const auto& fault = finding.download.fault;
    frontier_.settle(
        finding.lead, finding.download,
        !fault || (fault->reason != reason::robots && fault->reason != reason::private_address));
    if (warc_) warc_->file().append(finding.warc_record);
  }

  /// A record is printed only when its page is safe.
  void commit() {
    save_archive_size();
    store_->commit();
    writer_.write(std::exchange(unprinted_, {}));
    progress_.pages = frontier_.pages_requested();
    progress_.waiting = frontier_.waiting() + in_flight_;
    if (options_.on_progress) options_.on_progress(progress_);
  }

  CrawlOptions options_;
  std::vector<Request> seeds_;
  std::optional<LinkRanker> ranker_;
  Scope scope_;
  bool prints_forms_;
  bool shows_components_;
  RecordWriter writer_;
  std::shared_ptr<Downloader> downloader_;
  std::shared_ptr<Store> store_;
  Frontier frontier_;
  std::shared_ptr<const Hosts> named_;
  std::set<std::string> without_scheme_;
  std::optional<WarcWriter> warc_;
  Scout scout_;
  QueryBudget queries_;
  std::set<std::size_t> printed_forms_;
  std::string unprinted_;
  CrawlProgress progress_;
  Clock::time_point start_ = Clock::now();
  std::size_t in_flight_ = 0;
  std::shared_ptr<Channel<std::pair<Lead, Download>>> downloads_ =
      std::make_shared<Channel<std::pair<Lead, Download>>>();
  Channel<std::future<Finding>> findings_;
  std::vector<std::jthread> workers_;
};

}  // namespace

CrawlProgress run_crawl(const std::vector<std::string>& seeds, const CrawlOptions& options,
                        const Pipeline& pages, const Pipeline& forms, const OutputOptions& output,
                        std::ostream& out) {
  if (options.store.empty()) throw UsageError("a crawl needs --store FILE");
  return Crawl(seeds, options, pages, forms, output, out).run();
}

}  // namespace webkind
