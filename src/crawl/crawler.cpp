#include "crawl/crawler.h"

#include <ostream>
#include <semaphore>
#include <utility>

#include "base/channel.h"
#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/threads.h"
#include "crawl/download_processor.h"
#include "fetch/web_images.h"
#include "output/record_writer.h"
#include "store/archive_journal.h"
#include "store/store_claim.h"
#include "store/store_source.h"
#include "web/credentials.h"
#include "webkind/error.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto time_between_commits = 250ms;
/// This many workers can wait for images while the cores stay busy.
constexpr std::size_t spare_workers = 8;

using Cores = std::counting_semaphore<>;

/// Holds a core, or lends out one that is held, for as long as it lives.
using CoreLoan = std::unique_ptr<Cores, void (*)(Cores*)>;

/// Lets another worker have the core while an image is on its way, which a slow host can drag out.
class PatientImages final : public ImageSource {
 public:
  PatientImages(std::shared_ptr<const ImageSource> images, Cores& cores)
      : images_(std::move(images)), cores_(&cores) {}

  [[nodiscard]] std::optional<std::string> find(const Url& address) const override {
    cores_->release();
    const CoreLoan lent(cores_, [](Cores* cores) { cores->acquire(); });
    return images_->find(address);
  }

 private:
  std::shared_ptr<const ImageSource> images_;
  Cores* cores_;
};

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
  for (const Request& seed : seeds) setting += ' ' + seed.address.text();
  return setting;
}

std::optional<LinkRanker> ranker_for(const CrawlOptions& options, const Task& pages,
                                     const Task& forms) {
  if (options.focus.empty() && !options.find_forms) {
    if (options.order == CrawlOrder::best_first)
      throw UsageError(with_options("`order` best needs `focus` or `find_forms`"));
    return std::nullopt;
  }
  return LinkRanker(options.focus, pages.models(), forms.models());
}

/// One thread keeps the frontier and the store, the downloader's thread fetches, and workers
/// examine.
class Crawl {
 public:
  Crawl(const std::vector<std::string>& seeds, CrawlOptions options, const Task& pages,
        const Task& forms, const OutputOptions& output, std::ostream& out)
      : options_(std::move(options)),
        seeds_(requests_of(seeds)),
        ranker_(ranker_for(options_, pages, forms)),
        scope_(options_.scope),
        prints_forms_(options_.find_forms || (ranker_ && ranker_->seeks_forms())),
        writer_(prints_forms_ ? forms : pages, output, out),
        downloader_(std::make_shared<Downloader>(options_.fetching)),
        claim_(options_.store, options_.fetching, scope_setting(options_, seeds_)),
        store_(claim_.store()),
        frontier_(*store_, options_),
        sifter_(options_, scope_, ranker_ ? &*ranker_ : nullptr),
        gate_(frontier_),
        cores_(static_cast<std::ptrdiff_t>(thread_count(pages.options().threads))) {
    if (!options_.order)
      options_.order = ranker_ ? CrawlOrder::best_first : CrawlOrder::breadth_first;
    downloader_->obey(claim_.pauses());
    Hosts named;
    for (const Request& seed : seeds_) named.emplace(seed.address.host());
    named_ = std::make_shared<const Hosts>(std::move(named));
    if (!options_.warc.empty()) {
      journal_.emplace(*store_, options_.warc).add(warc_.emplace(options_.warc).info_record());
    }
    auto images =
        std::make_shared<WebImages>(downloader_, std::make_shared<StoredImages>(store_), named_);
    processor_ = {&options_,
                  &pages,
                  &forms,
                  &scope_,
                  std::make_shared<PatientImages>(std::move(images), cores_),
                  &sifter_,
                  warc_ ? &*warc_ : nullptr,
                  downloader_->product_token()};
  }

  Crawl(const Crawl&) = delete;
  Crawl& operator=(const Crawl&) = delete;
  ~Crawl() {
    downloads_->close();
    downloader_->abandon();
  }

  CrawlProgress run() {
    // They start only now, so that the destructor is sure to release them before they are waited
    // for.
    workers_.emplace(thread_count(processor_.pages->options().threads) + spare_workers,
                     [this] { work(); });
    writer_.start({});
    store_->begin();
    plant_seeds();
    for (auto last_commit = Clock::now(); !is_told_to_stop();) {
      while (may_start() && start_next()) {
      }
      if (in_flight_ == 0) break;
      if (auto result = results_.take_within(time_between_commits)) record(std::move(*result));
      if (Clock::now() - last_commit < time_between_commits) continue;
      commit();
      store_->begin();
      last_commit = Clock::now();
    }
    commit();
    // The journal of the last commit has been appended, and is cleared.
    store_->begin();
    commit();
    return progress_;
  }

 private:
  void plant_seeds() {
    for (const Request& seed : seeds_) {
      scope_.add_seed(seed.address);
      const Url stored = seed.address.with_target(without_credentials(seed.address.target()));
      frontier_.add({.address = stored, .priority = sifter_.priority_at(0)});
      seed_of_.emplace(stored.text(), &seed);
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
    auto url = frontier_.take();
    if (!url) return false;
    const auto seed = seed_of_.find(url->address.text());
    Request request{
        .address = seed == seed_of_.end() ? url->address : seed->second->address,
        .named = named_,
        .wants_html = !url->is_sitemap,
        // Frames are links, and each becomes a page of its own.
        .follows_frames = false,
        .most_bytes = url->is_sitemap ? std::optional(limits::sitemap_bytes) : std::nullopt,
        .may_fall_back = seed != seed_of_.end() && seed->second->may_fall_back};
    if (url->depth > 0) {
      request.is_in_scope = [this, host = std::string(url->address.host())](const Url& address) {
        return address.host() == host || scope_.holds(address);
      };
    }
    ++in_flight_;
    downloader_->fetch(std::move(request),
                       [downloads = downloads_, url = std::move(*url)](Download download) {
                         downloads->put({url, std::move(download)});
                       });
    return true;
  }

  void work() {
    while (auto next = downloads_->take()) {
      cores_.acquire();
      const CoreLoan held(&cores_, [](Cores* cores) { cores->release(); });
      try {
        results_.put(processor_.process(std::move(next->first), std::move(next->second)));
      } catch (...) {
        // The thread that keeps the store throws it.
        results_.put({.download = {.failure = std::current_exception()}});
      }
    }
  }

  void save(Visit& visit) {
    if (const auto twin = store_->twin_of(visit)) {
      visit.record = {.input = visit.record.input,
                      .status = Status::empty,
                      .reason = std::string(reason::duplicate)};
      visit.content_hash.reset();
      visit.parts = {};
      visit.forms.clear();
    }
    store_->save(visit);
    if (visit.record.status == Status::error) ++progress_.failed;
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

  void record(ProcessedDownload result) {
    if (result.download.failure) std::rethrow_exception(result.download.failure);
    --in_flight_;
    if (result.visit) save(*result.visit);
    gate_.admit(result.url, std::move(result.links),
                result.visit && result.visit->record.reason == reason::duplicate);
    const auto& fault = result.download.fault;
    frontier_.settle(
        result.url, result.download,
        !fault || (fault->reason != reason::robots && fault->reason != reason::private_address));
    if (journal_ && !result.download.is_passing_failure())
      journal_->add(std::move(result.warc_record));
  }

  /// A record is printed only when its page is committed.
  void commit() {
    if (journal_) journal_->write_ahead();
    store_->commit();
    if (journal_) journal_->append();
    writer_.write(std::exchange(unprinted_, {}));
    progress_.pages = frontier_.pages_requested();
    progress_.waiting = frontier_.waiting() + in_flight_;
    progress_.left_out = gate_.left_out();
    if (options_.on_progress) options_.on_progress(progress_);
  }

  CrawlOptions options_;
  std::vector<Request> seeds_;
  std::optional<LinkRanker> ranker_;
  Scope scope_;
  bool prints_forms_;
  RecordWriter writer_;
  std::shared_ptr<Downloader> downloader_;
  StoreClaim claim_;
  std::shared_ptr<Store> store_;
  Frontier frontier_;
  LinkSifter sifter_;
  LinkGate gate_;
  Cores cores_;
  std::shared_ptr<const Hosts> named_;
  /// The seeds as they were given, by their text in the frontier.
  std::map<std::string, const Request*> seed_of_;
  std::optional<WarcWriter> warc_;
  std::optional<ArchiveJournal> journal_;
  DownloadProcessor processor_;
  std::set<std::size_t> printed_forms_;
  std::string unprinted_;
  CrawlProgress progress_;
  Clock::time_point start_ = Clock::now();
  std::size_t in_flight_ = 0;
  std::shared_ptr<Channel<std::pair<FrontierUrl, Download>>> downloads_ =
      std::make_shared<Channel<std::pair<FrontierUrl, Download>>>();
  Channel<ProcessedDownload> results_;
  std::optional<BorrowedThreads> workers_;
};

}  // namespace

CrawlProgress run_crawl(const std::vector<std::string>& seeds, const CrawlOptions& options,
                        const Task& pages, const Task& forms, const OutputOptions& output,
                        std::ostream& out) {
  if (options.store.empty()) throw UsageError(with_options("a crawl needs `store` FILE"));
  if (std::error_code ignored;
      !options.warc.empty() && weakly_canonical(absolute(options.warc), ignored) ==
                                   weakly_canonical(absolute(options.store), ignored))
    throw UsageError(with_options("`warc` names the store itself"));
  return Crawl(seeds, options, pages, forms, output, out).run();
}

}  // namespace webkind
