#pragma once

#include <filesystem>
#include <iosfwd>
#include <map>
#include <string>
#include <unordered_set>
#include <utility>

#include "crawl/found_links.h"
#include "formats/archives/warc_writer.h"
#include "output/record_writer.h"
#include "store/archive_journal.h"

/// The sinks of a crawl besides the store. Each takes batches of a CrawledPage.
namespace webkind {

/// Keeps the final responses for an archive, which gets them when the store commits.
class ArchiveSink final : public Sink {
 public:
  ArchiveSink(Store& store, const std::filesystem::path& path)
      : writer_(path), journal_(store, path) {
    journal_.add(writer_.info_record());
  }

  Delivery prepare(const Batch& batch) override;
  [[nodiscard]] ArchiveJournal& journal() { return journal_; }

 private:
  WarcWriter writer_;
  ArchiveJournal journal_;
};

/// Tells the frontier what came of each url, and gives it the links that were found there.
class LinkSink final : public Sink {
 public:
  LinkSink(Frontier& frontier, LinkSifter sifter, std::string product_token)
      : frontier_(&frontier),
        sifter_(sifter),
        gate_(frontier),
        product_token_(std::move(product_token)) {}

  Delivery prepare(const Batch& batch) override;
  [[nodiscard]] std::map<std::string, std::size_t> left_out() const { return gate_.left_out(); }

 private:
  [[nodiscard]] PageLinks links_in(const Item& item, const Download& download) const;

  Frontier* frontier_;
  LinkSifter sifter_;
  LinkGate gate_;
  std::string product_token_;
};

/// Holds back the records of pages, or of the forms that a crawl hunts for, until they are
/// committed.
class CrawlPrinter final : public Sink {
 public:
  /// `ranker` may be null. Throws UsageError for options that do not fit the task.
  CrawlPrinter(const Task& pages, const Task& forms, bool finds_forms, const LinkRanker* ranker,
               const OutputOptions& output, std::ostream& out)
      : ranker_(ranker),
        prints_forms_(ranker != nullptr && (finds_forms || ranker->seeks_forms())),
        writer_(prints_forms_ ? forms : pages, output, out) {}

  void print_header() { writer_.start({}); }
  Delivery prepare(const Batch& batch) override;
  /// Prints what has been delivered so far.
  void flush() { writer_.write(std::exchange(unprinted_, {})); }

  [[nodiscard]] std::size_t failed() const { return failed_; }
  [[nodiscard]] std::size_t found() const { return found_; }
  /// Counts the pages that need a browser and have had none.
  [[nodiscard]] std::size_t shells() const { return shells_; }

 private:
  const LinkRanker* ranker_;
  bool prints_forms_;
  RecordWriter writer_;
  std::unordered_set<std::size_t> printed_forms_;
  std::string unprinted_;
  std::size_t failed_ = 0;
  std::size_t found_ = 0;
  std::size_t shells_ = 0;
};

}  // namespace webkind
