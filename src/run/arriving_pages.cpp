#include "run/arriving_pages.h"

#include "base/limits.h"
#include "webkind/error.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;

/// The second download waits in the downloader, so that its host is never idle.
constexpr std::size_t started_for_each_host = 2;
constexpr std::size_t started_for_each_connection = 4;

std::size_t bytes_of(const Item& item) {
  return limits::kibibyte + (2 * item.url.size()) + webkind::bytes_of(item.columns);
}

}  // namespace

bool ArrivingPages::next(Item& item) {
  while (ready_.empty()) {
    if (has_ended_ && hosts_.empty()) {
      if (failure_) std::rethrow_exception(failure_);
      return false;
    }
    advance(20ms);
  }
  item = std::move(ready_.front());
  ready_.pop_front();
  ++items_given_;
  advance(0ms);
  return true;
}

std::optional<double> ArrivingPages::fraction_read() const {
  const auto read = has_ended_ ? 1 : items_->fraction_read();
  if (!read || items_read_ == 0) return std::nullopt;
  return *read * static_cast<double>(items_given_) / static_cast<double>(items_read_);
}

bool ArrivingPages::has_room() const {
  return started_.size() < started_for_each_connection * supply_->options().connections;
}

void ArrivingPages::advance(std::chrono::milliseconds patience) {
  while (ready_.empty()) {
    start_downloads();
    // A pipe's writer is waited for only where nothing else can happen meanwhile.
    const bool may_read = !has_ended_ && has_room() && waiting_bytes_ < limits::read_ahead_bytes &&
                          backlog_->bytes < limits::read_ahead_bytes &&
                          (items_->is_ready() || (hosts_.empty() && patience > 0ms));
    if (const auto arrival = arrivals_->take_within(may_read ? 0ms : patience)) {
      take(arrival->first, arrival->second);
    } else if (may_read) {
      read_one();
    } else {
      return;
    }
  }
}

void ArrivingPages::read_one() {
  Item item;
  std::optional<WantedPage> page;
  try {
    has_ended_ = !items_->next_page(item, page);
  } catch (const Error&) {
    failure_ = std::current_exception();
    has_ended_ = true;
  }
  if (has_ended_) return;
  item.place = items_read_++;
  if (item.place == 0) backlog_->first_columns = item.columns;
  if (!page) {
    ready_.push_back(std::move(item));
    return;
  }
  const std::string name(page->request.address.host());
  waiting_bytes_ += bytes_of(item);
  hosts_[name].waiting.push_back({std::move(item), std::move(*page)});
  offer(name);
}

void ArrivingPages::offer(const std::string& name) {
  const Host& host = hosts_[name];
  if (!host.waiting.empty() && host.started < started_for_each_host)
    offers_[host.waiting.front().item.place] = name;
  if (host.waiting.empty() && host.started == 0) hosts_.erase(name);
}

void ArrivingPages::start_downloads() {
  // With a full backlog, only the pages that will soon be written are worth their memory.
  const auto is_due = [&](std::size_t place) {
    return backlog_->bytes < limits::read_ahead_bytes ||
           place < backlog_->next_place + supply_->options().connections;
  };
  while (!offers_.empty() && has_room() && is_due(offers_.begin()->first)) {
    const auto first = offers_.extract(offers_.begin());
    const std::size_t place = first.key();
    Host& host = hosts_[first.mapped()];
    const Job& job = started_[place] = std::move(host.waiting.front());
    host.waiting.pop_front();
    ++host.started;
    waiting_bytes_ -= bytes_of(job.item);
    supply_->start(job.page, [arrivals = arrivals_, place](Download download) {
      arrivals->put({place, std::move(download)});
    });
    offer(first.mapped());
  }
}

void ArrivingPages::take(std::size_t place, const Download& download) {
  Job job = std::move(started_.extract(place).mapped());
  const std::string name(job.page.request.address.host());
  --hosts_[name].started;
  offer(name);
  supply_->complete(job.page, download, job.item);
  ready_.push_back(std::move(job.item));
}

}  // namespace webkind
