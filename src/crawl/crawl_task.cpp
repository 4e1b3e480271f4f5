#include "crawl/crawl_task.h"

#include <utility>

namespace webkind {
namespace {

class CrawlTask final : public Task {
 public:
  CrawlTask(const Task& pages, const Task& forms)
      : Task(pages.kind(), pages.options()), pages_(&pages), forms_(&forms) {
    report(pages.reported_models(), pages.shape());
  }

  [[nodiscard]] std::size_t batch_size() const override { return pages_->batch_size(); }

  void run(Batch& batch) const override {
    for (std::size_t i = 0; i < batch.items.size(); ++i) {
      if (!batch.items[i].shared_bytes || batch.items[i].fault) continue;
      Batch page{.items = {batch.items[i]}};
      forms_->run(page);
      for (Record& form : page.records) drop_credentials(form);
      batch.page_parts[i].forms = std::move(page.records);
    }
    if (!batch.items.empty()) pages_->run(batch);
  }

 private:
  const Task* pages_;
  const Task* forms_;
};

}  // namespace

std::unique_ptr<const Task> make_crawl_task(const Task& pages, const Task& forms) {
  return std::make_unique<const CrawlTask>(pages, forms);
}

}  // namespace webkind
