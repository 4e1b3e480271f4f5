#include "store/store_source.h"

namespace webkind {

bool StoreSource::next(Item& item) {
  auto found = store_->page_after(number_);
  if (!found) return false;
  number_ = found->first;
  WebPage page = store_->load(number_);
  page.images = images_;
  item = {.url = std::move(found->second),
          .content = std::make_shared<const WebPage>(std::move(page)),
          .source = Source{store_->path().string(), static_cast<std::size_t>(number_)}};
  return true;
}

}  // namespace webkind
