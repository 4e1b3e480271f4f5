#pragma once

#include <optional>
#include <span>
#include <vector>

#include "crawl/frontier.h"
#include "crawl/left_out.h"
#include "crawl/link_ranker.h"
#include "crawl/scope.h"
#include "crawl/traps.h"

namespace webkind {

/// The links of one page or sitemap, as far as they can be judged without knowing the others.
struct FoundLinks {
  struct Candidate {
    FrontierUrl url;
    /// Why the link is left out, unless the crawl has it from elsewhere.
    std::optional<Omission> objection;
  };

  struct Refused {
    std::uint64_t hash = 0;
    Omission cause = Omission::out_of_scope;
  };

  std::vector<Candidate> candidates;
  std::vector<Refused> refused;
  std::size_t unread = 0;
  /// Unset for a sitemap.
  std::optional<PageSignature> signature;
};

/// Sorts and ranks links. Threads share it.
class LinkSifter {
 public:
  /// `ranker` may be null. All must outlive it, and the options must name an order.
  LinkSifter(const CrawlOptions& options, const Scope& scope, const LinkRanker* ranker)
      : options_(&options), scope_(&scope), ranker_(ranker) {}

  /// `reached` is where any redirects from `from` led.
  [[nodiscard]] FoundLinks of_page(const FrontierUrl& from, const Url& reached, PageLinks links,
                                   const Record& record, const PageParts& parts) const;
  [[nodiscard]] FoundLinks of_sitemap(const FrontierUrl& from, std::string_view bytes) const;
  /// Adds the sitemaps that a page's robots.txt names, or else the usual one of a seed.
  void add_sitemaps(const FrontierUrl& from, const Download& download, FoundLinks& found) const;

 private:
  void sift(std::vector<Link> links, std::size_t depth, std::span<const Record> records,
            FoundLinks& found) const;

  const CrawlOptions* options_;
  const Scope* scope_;
  const LinkRanker* ranker_;
};

/// Lets links into the frontier unless they lead into a trap, and counts all that are left out.
class LinkGate {
 public:
  explicit LinkGate(Frontier& frontier) : frontier_(&frontier) {}

  void admit(const FrontierUrl& from, FoundLinks found, bool is_duplicate);
  [[nodiscard]] std::map<std::string, std::size_t> left_out() const { return left_out_.counts(); }

 private:
  void admit(const FrontierUrl& url, std::optional<Omission> objection);

  Frontier* frontier_;
  TrapDetector traps_;
  LeftOutLinks left_out_;
};

}  // namespace webkind
