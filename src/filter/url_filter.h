#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "filter/policy.h"
#include "filter/site_lists.h"
#include "tasks/batch.h"
#include "tasks/task.h"
#include "web/addresses/wrappers.h"

namespace webkind {

/// Decides which URLs a web filter matches: by the user's lists, and else by the models.
class UrlFilter {
 public:
  /// Throws UsageError for an unknown label, and Error for a list that cannot be read.
  /// `task` must outlive it.
  UrlFilter(const Task& task, const ClassifierOptions& options);

  /// Gives a decision to the record of each item that is a URL, and of each that is refused as one
  /// but would match.
  void decide(Batch& batch) const;
  /// Gives the names that an item's `policy` may have.
  [[nodiscard]] std::vector<std::string> policy_names() const;
  [[nodiscard]] std::vector<std::shared_ptr<const SiteList>> lists() const {
    return lists_.current().lists();
  }

 private:
  [[nodiscard]] const Policy& policy_for(const Item& item) const;
  [[nodiscard]] std::optional<Decision> decision_on(const Item& item, const Record& record,
                                                    const SiteLists::Snapshot& lists) const;
  [[nodiscard]] std::optional<Decision> decision_on_refused(const Item& item,
                                                            const SiteLists::Snapshot& lists) const;
  [[nodiscard]] std::optional<Decision> match_beside_target(const Item& item,
                                                            const Unwrapped& unwrapped,
                                                            const SiteLists::Snapshot& lists) const;

  const Task* task_;
  std::vector<Policy> policies_;
  SiteLists lists_;
};

}  // namespace webkind
