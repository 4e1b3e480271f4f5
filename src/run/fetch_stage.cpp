#include "run/fetch_stage.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "webkind/error.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;

/// The second download waits in the downloader, so that its host is never idle.
constexpr std::size_t started_for_each_host = 2;
constexpr std::size_t started_for_each_connection = 4;
/// The pages that wait for a browser are whole in memory.
constexpr std::size_t most_drawings = 32;

std::size_t bytes_of(const Item& item) {
  return limits::kibibyte + (2 * item.url.size()) + webkind::bytes_of(item.columns);
}

}  // namespace

std::optional<FetchStage::Arrival> FetchStage::next_arrival() {
  while (ready_.empty()) {
    if (is_stopped_) return std::nullopt;
    if (has_ended_ && hosts_.empty()) {
      if (failure_) std::rethrow_exception(failure_);
      return std::nullopt;
    }
    advance(20ms);
  }
  Arrival arrival = std::move(ready_.front());
  ready_.pop_front();
  ++items_given_;
  advance(0ms);
  return arrival;
}

bool FetchStage::next(Item& item) {
  auto arrival = next_arrival();
  if (!arrival) return false;
  item = std::move(arrival->item);
  if (auto& download = arrival->download) {
    WebPage page{.final_url = download->address.text(),
                 .limit = downloader_->options().max_bytes,
                 .images = std::move(arrival->wanted.images),
                 .fetched = download->report(std::move(arrival->wanted.request.address))};
    if (download->fault) {
      page.body = std::move(*download->fault);
    } else if (download->drawn) {
      page.body = std::move(download->drawn->body);
      page.is_rendered = true;
    } else {
      page.body = std::move(download->response);
    }
    item.content = std::make_shared<const WebPage>(std::move(page));
  }
  return true;
}

std::optional<double> FetchStage::fraction_read() const {
  const auto read = has_ended_ ? 1 : items_->fraction_read();
  if (!read || items_read_ == 0) return std::nullopt;
  return *read * static_cast<double>(items_given_) / static_cast<double>(items_read_);
}

bool FetchStage::has_room() const {
  return drawings_ < most_drawings &&
         started_.size() < started_for_each_connection * downloader_->options().connections;
}

bool FetchStage::may_read(bool may_block) const {
  // A source that is not ready is waited for only where nothing else can happen meanwhile.
  return !has_ended_ && has_room() && waiting_bytes_ < limits::read_ahead_bytes &&
         backlog_->bytes < limits::read_ahead_bytes &&
         (items_->is_ready() || (may_block && hosts_.empty()));
}

// Reading and arrivals take turns, so that new downloads start while pages keep arriving.
void FetchStage::advance(std::chrono::milliseconds patience) {
  const bool may_block = patience > 0ms;
  while (ready_.empty() && !is_stopped_) {
    for (std::size_t read = 0;
         read < downloader_->options().connections && ready_.empty() && may_read(may_block); ++read)
      read_one();
    start_downloads();
    const bool has_more_to_read = may_read(may_block);
    const bool has_time = ready_.empty() && !has_more_to_read && !(has_ended_ && hosts_.empty());
    auto news = news_->take_within(has_time ? patience : 0ms);
    if (!news && !has_more_to_read) return;
    if (news && *news)
      std::visit([&](auto& what) { take((*news)->first, std::move(what)); }, (*news)->second);
  }
}

void FetchStage::read_one() {
  Item item;
  std::optional<WantedPage> page;
  try {
    has_ended_ = !items_->next_page(item, page);
  } catch (const Error&) {
    failure_ = std::current_exception();
    has_ended_ = true;
  }
  if (has_ended_ || items_->has_passed_over()) return;
  item.index = items_read_++;
  if (item.index == 0) backlog_->first_columns = item.columns;
  if (page) {
    queue(std::move(item), std::move(*page));
  } else if (auto plain =
                 PlainPage::to_draw(items_->saved_page_of(item),
                                    downloader_->options().rendering.when, items_->encoding())) {
    const std::size_t index = item.index;
    ++hosts_[""].started;
    started_[index] = {.item = std::move(item)};
    start_drawing(index, std::move(*plain));
  } else {
    ready_.push_back({.item = std::move(item)});
  }
}

void FetchStage::fetch_further(Item item, WantedPage page) {
  --items_given_;
  queue(std::move(item), std::move(page));
}

void FetchStage::queue(Item item, WantedPage page) {
  const std::string name(page.request.address.host());
  std::deque<Arrival>& waiting = hosts_[name].waiting;
  if (!waiting.empty()) offers_.erase(waiting.front().item.index);
  waiting_bytes_ += bytes_of(item);
  const auto later = std::ranges::upper_bound(waiting, item.index, {},
                                              [](const Arrival& each) { return each.item.index; });
  waiting.insert(later, {.item = std::move(item), .wanted = std::move(page)});
  offer(name);
}

void FetchStage::offer(const std::string& name) {
  const Host& host = hosts_[name];
  if (!host.waiting.empty() && host.started < started_for_each_host)
    offers_[host.waiting.front().item.index] = name;
  if (host.waiting.empty() && host.started == 0) hosts_.erase(name);
}

void FetchStage::start_downloads() {
  // With a full backlog, only the pages that will soon be written are worth their memory.
  const auto is_due = [&](std::size_t index) {
    return backlog_->bytes < limits::read_ahead_bytes ||
           index < backlog_->next_index + downloader_->options().connections;
  };
  while (!offers_.empty() && has_room() && is_due(offers_.begin()->first)) {
    const auto first = offers_.extract(offers_.begin());
    const std::size_t index = first.key();
    Host& host = hosts_[first.mapped()];
    const Arrival& job = started_[index] = std::move(host.waiting.front());
    host.waiting.pop_front();
    ++host.started;
    waiting_bytes_ -= bytes_of(job.item);
    downloader_->fetch(job.wanted.request, [news = news_, index](Download download) {
      news->put(std::pair(index, std::move(download)));
    });
    offer(first.mapped());
  }
}

void FetchStage::take(std::size_t index, Download download) {
  if (download.failure) std::rethrow_exception(download.failure);
  Arrival& arrival = started_.at(index);
  auto plain = PlainPage::to_draw(download, arrival.wanted.request, downloader_->options(),
                                  items_->encoding());
  arrival.download = std::move(download);
  if (plain) {
    start_drawing(index, std::move(*plain));
  } else {
    finish(index);
  }
}

void FetchStage::start_drawing(std::size_t index, PlainPage page) {
  ++drawings_;
  renderer_.draw(std::move(page), [news = news_, index](Drawing drawing) {
    news->put(std::pair(index, std::move(drawing)));
  });
}

void FetchStage::take(std::size_t index, Drawing drawing) {
  if (drawing.failure) std::rethrow_exception(drawing.failure);
  --drawings_;
  if (Arrival& arrival = started_.at(index); arrival.download) {
    std::move(drawing).replace(*arrival.download);
  } else {
    std::move(drawing).replace(items_->saved_page_of(arrival.item));
  }
  finish(index);
}

bool FetchStage::is_drawing(const Site* site) const {
  return site != nullptr && drawings_ > 0 && std::ranges::any_of(started_, [&](const auto& each) {
           return each.second.item.site.get() == site;
         });
}

void FetchStage::finish(std::size_t index) {
  Arrival arrival = std::move(started_.extract(index).mapped());
  const std::string name(arrival.wanted.request.address.host());
  --hosts_[name].started;
  offer(name);
  ready_.push_back(std::move(arrival));
}

}  // namespace webkind
