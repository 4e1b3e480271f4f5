#include "run/warc_items.h"

#include <mutex>
#include <unordered_map>

#include "base/limits.h"
#include "base/strings.h"
#include "web/addresses/url.h"
#include "web/html/charset.h"

namespace webkind {
namespace {

/// Where an archive's images are. It reads the archive once more, when the first is asked for.
class ImageIndex final : public ImageSource {
 public:
  explicit ImageIndex(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] std::optional<std::string> find(const Url& address) const override {
    std::call_once(is_read_, [&] { read(); });
    const auto found = positions_.find(key_of(address.text()));
    WarcRecord record;
    if (found == positions_.end() || !WarcReader(path_, found->second).next(record))
      return std::nullopt;
    auto image = record.take_response().value_or(HttpResponse()).decoded(limits::document_bytes);
    auto* whole = std::get_if<PageBytes>(&image);
    return whole == nullptr ? std::nullopt : std::optional(std::move(whole->bytes));
  }

 private:
  static std::size_t key_of(std::string_view text) {
    const auto address = parse_address(text);
    return std::hash<std::string_view>()(address ? address->text() : text);
  }

  void read() const {
    WarcReader reader(path_);
    std::unordered_map<std::size_t, WarcPosition> by_digest;
    for (WarcRecord record; reader.next(record);) {
      const std::size_t digest = std::hash<std::string_view>()(record.field("WARC-Payload-Digest"));
      const auto response = record.take_response();
      if (record.field("WARC-Type") == "revisit") {
        const auto earlier = positions_.find(key_of(record.address("WARC-Refers-To-Target-URI")));
        if (earlier != positions_.end())
          positions_.emplace(key_of(record.address()), earlier->second);
        if (by_digest.contains(digest))
          positions_.emplace(key_of(record.address()), by_digest[digest]);
      }
      // Deep in one long frame, each look-up would decompress all that precedes it.
      if (!response || !starts_ignoring_case(response->field("Content-Type"), "image/") ||
          record.position.skipped > limits::document_bytes)
        continue;
      positions_.emplace(key_of(record.address()), record.position);
      if (!record.field("WARC-Payload-Digest").empty()) by_digest.emplace(digest, record.position);
    }
  }

  std::filesystem::path path_;
  mutable std::once_flag is_read_;
  mutable std::unordered_map<std::size_t, WarcPosition> positions_;
};

}  // namespace

WarcItems::WarcItems(const std::filesystem::path& path, bool has_images, std::size_t threads)
    : path_(path),
      reader_(path),
      images_(has_images ? std::make_shared<ImageIndex>(path) : nullptr) {
  reader_.inflate_on(threads);
}

bool WarcItems::next_record(WarcRecord& record) {
  if (!ahead_) return reader_.next(record);
  record = std::move(*ahead_);
  ahead_.reset();
  return true;
}

std::string WarcItems::charset_in_metadata_of(const WarcRecord& response) {
  WarcRecord next;
  if (!reader_.next(next)) return {};
  const bool is_about_it = next.field("WARC-Type") == "metadata" &&
                           next.field("WARC-Concurrent-To") == response.field("WARC-Record-ID");
  auto charset =
      is_about_it ? charset_of_label(field_of(next.block, "charset-detected")) : std::nullopt;
  ahead_ = std::move(next);
  return std::move(charset).value_or("");
}

bool WarcItems::take_content(WarcRecord& record, Item& item) {
  if (record.field("WARC-Type") == "conversion" &&
      starts_ignoring_case(record.field("Content-Type"), "text/plain")) {
    item.warnings.is_truncated = record.is_truncated;
    const std::string charset = record.charset();
    std::string buffer;
    item.content = PlainText{std::string(
        decode(record.block, charset.empty() ? "UTF-8" : charset, buffer, item.warnings))};
    if (trim(item.text()).empty()) item.fault = Fault::empty(reason::blank);
    return true;
  }
  auto response = record.take_response();
  const std::string_view identified_type = record.field("WARC-Identified-Payload-Type");
  if (!response) return false;
  if (!response->is_html() && !is_html_type(identified_type)) {
    ++skipped_;
    return false;
  }
  if (const int kind = response->status() / 100; kind >= 3)
    item.fault = Fault::empty(kind == 3 ? reason::redirect : reason::error_page);
  // Other archives have no such metadata, and a pipe's next record is not waited for in vain.
  if (!identified_type.empty() && response->archived_charset.empty())
    response->archived_charset = charset_in_metadata_of(record);
  item.content =
      std::make_shared<const WebPage>(WebPage{.body = std::move(*response), .images = images_});
  return true;
}

bool WarcItems::next(Item& item) {
  for (WarcRecord record; next_record(record);) {
    item = {};
    if (!has_warned_of_wat_ && record.field("WARC-Type") == "metadata" &&
        contains(record.block, "\"Envelope\"") &&
        starts_ignoring_case(record.field("Content-Type"), "application/json")) {
      has_warned_of_wat_ = true;
      record.damage =
          path_.string() +
          ": a WAT file holds only metadata; give the WARC or WET file of the same crawl";
    }
    if (!record.damage.empty()) {
      item.name = path_.string();
      item.fault = Fault::error(reason::unreadable, std::move(record.damage));
    } else if (!take_content(record, item)) {
      continue;
    }
    if (record.is_too_large) item.fault = Fault::error(reason::too_large, "larger than 32 MiB");
    item.url = record.address();
    item.source = {.file = path_.string(),
                   .offset = record.position.offset,
                   .record_id = std::string(record.field("WARC-Record-ID")),
                   .date = std::string(record.field("WARC-Date"))};
    return true;
  }
  return false;
}

}  // namespace webkind
