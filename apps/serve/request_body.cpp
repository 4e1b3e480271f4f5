#include "request_body.h"

#include <fmt/format.h>

#include <array>
#include <span>

namespace webkind::command {

RequestBody::RequestBody(const ServeOptions& options, std::atomic<std::size_t>& bytes_in_flight,
                         const std::string& encoding)
    : options_(&options),
      bytes_in_flight_(&bytes_in_flight),
      is_gzip_(encoding == "gzip" || encoding == "x-gzip") {
  if (!is_gzip_ && !encoding.empty() && encoding != "identity")
    refuse(415, "a body must be plain or in gzip");
  constexpr int with_gzip_header = MAX_WBITS + 16;
  if (is_gzip_ && zng_inflateInit2(&gzip_, with_gzip_header) != Z_OK) throw std::bad_alloc();
}

RequestBody::~RequestBody() {
  *bytes_in_flight_ -= text_.size();
  if (is_gzip_) zng_inflateEnd(&gzip_);
}

void RequestBody::add(std::string_view bytes) {
  if (!is_gzip_) {
    keep(bytes);
    return;
  }
  gzip_.next_in = reinterpret_cast<const std::uint8_t*>(std::span(bytes).data());
  gzip_.avail_in = static_cast<std::uint32_t>(bytes.size());
  std::array<char, 16384> plain{};
  for (int status = Z_OK; !refusal_ && status != Z_BUF_ERROR;) {
    gzip_.next_out = reinterpret_cast<std::uint8_t*>(plain.data());
    gzip_.avail_out = plain.size();
    status = zng_inflate(&gzip_, Z_NO_FLUSH);
    keep({plain.data(), plain.size() - gzip_.avail_out});
    if (status != Z_BUF_ERROR) is_whole_ = status == Z_STREAM_END;
    if (status == Z_STREAM_END) zng_inflateReset(&gzip_);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      refuse(400, "the body is not valid gzip");
  }
}

void RequestBody::keep(std::string_view bytes) {
  if (refusal_) return;
  text_ += bytes;
  const std::size_t in_flight = *bytes_in_flight_ += bytes.size();
  // A body up to this size is accepted even while large ones use up the bytes in flight.
  constexpr std::size_t small_body = 16UL * 1024;
  if (text_.size() > options_->max_body_bytes) {
    refuse(413, fmt::format("a body may have {} bytes", options_->max_body_bytes));
  } else if (text_.size() > small_body &&
             in_flight > std::max(options_->max_bytes_in_flight, 2 * options_->max_body_bytes)) {
    refuse(503, "too many large requests are under way; try again");
  }
}

void RequestBody::refuse(int status, const std::string& message) {
  refusal_.emplace(status, message);
  *bytes_in_flight_ -= text_.size();
  std::string().swap(text_);
}

const std::string& RequestBody::text() const {
  if (refusal_) throw Refusal(*refusal_);
  if (!is_whole_) throw Refusal(400, "the body's gzip is cut off");
  return text_;
}

}  // namespace webkind::command
