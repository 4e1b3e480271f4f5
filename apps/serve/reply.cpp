#include "reply.h"

#include <fmt/format.h>

#include <algorithm>

namespace webkind::command {

Reply::Reply(const ServeOptions& options, std::atomic<std::size_t>& bytes_of_all)
    : limit_(4 * std::clamp(options.max_body_bytes, ServeOptions().max_body_bytes, SIZE_MAX / 8)),
      bytes_of_all_(&bytes_of_all) {}

void Reply::require_room(std::size_t bytes) const {
  if (text_.size() + bytes > limit_)
    throw Refusal(
        413, fmt::format("the reply would have more than {} bytes; ask for less at once", limit_));
}

void Reply::add(const Record& record) {
  // Each component repeats all labels, so one record's JSON can be far larger than the record.
  std::size_t component_bytes = 0;
  for (const Component& component : record.components) {
    component_bytes += to_json(Record{.predictions = component.predictions}).size();
    require_room(component_bytes);
  }
  const std::string json = to_json(record);
  require_room(json.size());
  text_.append(records_++ == 0 ? "" : ",").append(json);
  counted_bytes_ += json.size();
  const std::size_t of_all = *bytes_of_all_ += json.size();
  if (of_all > 2 * limit_ && !is_small())
    throw Refusal(503, "too many large replies are under way; try again");
}

}  // namespace webkind::command
