#include "web/html/outline.h"

#include <utility>

namespace webkind {
namespace {

/// A reader that stops early leaves half of these unread, on average.
constexpr std::size_t tokens_at_once = 128;
/// Tokens take up to 16 times the room of their bytes. Past this many of them and their attributes,
/// which few real pages have, the list holds only the latest, and each reader tokenises anew.
constexpr std::size_t most_kept_tokens = 200000;

}  // namespace

void Outline::rewind() const {
  if (!std::exchange(has_dropped_tokens_, false)) return;
  list_->clear();
  end_ = 0;
}

bool Outline::extend(std::size_t& index) const {
  HtmlTokens& list = *list_;
  if (end_ == html_.size()) return false;
  if (list.token_count + list.attribute_count > most_kept_tokens) {
    // The arena stays, since the reader may hold views into it.
    list.token_count = list.attribute_count = 0;
    has_dropped_tokens_ = true;
    index = 0;
  }
  const std::size_t start = end_;
  end_ = tokenize_html(html_, start, index + tokens_at_once, list);
  tokenized_bytes_ += end_ - start;
  return index < list.token_count;
}

}  // namespace webkind
