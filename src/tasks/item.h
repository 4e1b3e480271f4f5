#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/fault.h"
#include "tasks/web_page.h"
#include "web/addresses/url.h"

namespace webkind {

class ItemBytes;
struct Batch;
struct FieldKey;
struct Site;

struct PlainText {
  std::string text;
};

struct LocalFile {
  std::filesystem::path path;
};

/// The bytes of a page or an image that the caller holds, and keeps alive.
struct GivenBytes {
  std::string_view bytes;
  /// Charset from the HTTP header, if any.
  std::string charset;
};

/// What an item holds besides its address.
using Content =
    std::variant<std::monostate, PlainText, LocalFile, GivenBytes, std::shared_ptr<const WebPage>>;

/// One thing to classify or to learn from, as a source gives it. It is plain data: decoding and
/// parsing are left to a task, on a worker's thread.
struct Item {
  std::string url;
  Content content;
  /// Name of the item's file as the user wrote it.
  std::string name;
  /// Where an item gives several records, as a page does for its forms, this picks one.
  std::optional<std::size_t> part;

  std::optional<Source> source;
  std::vector<Column> columns;
  std::optional<Fault> fault;
  /// Says whether a proxy's log has the request as denied.
  bool was_denied = false;
  /// A source that gives items out of order numbers them from 0, in the order of the input.
  std::size_t index = 0;
  /// Selects one field of the form that `part` selects.
  std::shared_ptr<const FieldKey> field;
  /// A source notes here what it has seen, and the task adds what shows in decoding.
  Warnings warnings;
  /// The labels that the user has given the row, where the run looks for them.
  std::vector<std::string> labels;
  /// Says whether a labelled row belongs to a random sample of the sheet that it was picked from.
  bool is_random_pick = false;
  /// Set by `share_bytes`, where several tasks read the item.
  std::shared_ptr<ItemBytes> shared_bytes;
  /// `url` as the task for URLs has parsed it, for the filter and the sinks. A source that has
  /// parsed it already may set it.
  std::optional<Url> address;
  /// Name of the filter's policy that decides on it, which the caller keeps alive. Empty for the
  /// default.
  std::string_view policy;
  /// Set where the item stands for a whole site. All rows of that site share it.
  std::shared_ptr<Site> site;
  /// For a site, its task leaves here the title of the first page that was read.
  std::string title;

  /// Each of these is empty or null where the content is something else.
  [[nodiscard]] std::string_view text() const {
    const auto* plain = std::get_if<PlainText>(&content);
    return plain == nullptr ? std::string_view() : plain->text;
  }
  [[nodiscard]] const std::filesystem::path* path() const {
    const auto* file = std::get_if<LocalFile>(&content);
    return file == nullptr ? nullptr : &file->path;
  }
  [[nodiscard]] const WebPage* web_page() const {
    const auto* page = std::get_if<std::shared_ptr<const WebPage>>(&content);
    return page == nullptr ? nullptr : page->get();
  }

  [[nodiscard]] bool is_rendered() const {
    return web_page() != nullptr && web_page()->is_rendered;
  }

  /// Estimates the memory that it takes once its file, if any, has been read.
  [[nodiscard]] std::size_t bytes() const;

  /// Says whether its content is a file or bytes, which have yet to be decoded.
  [[nodiscard]] bool has_bytes() const {
    return !std::holds_alternative<std::monostate>(content) &&
           !std::holds_alternative<PlainText>(content);
  }
};

/// Gives items one by one. A failure that ends them throws Error.
class ItemSource {
 public:
  ItemSource() = default;
  ItemSource(const ItemSource&) = delete;
  ItemSource& operator=(const ItemSource&) = delete;
  virtual ~ItemSource() = default;

  virtual bool next(Item& item) = 0;
  /// Sets the `raw` input of an empty batch to the next items, and returns their number. Returns 0
  /// where they or the end must come through `next`, as the first item always does.
  virtual std::size_t next_raw(Batch& /*batch*/, std::size_t /*most_items*/) { return 0; }
  /// Says whether the next item is at hand without waiting for a pipe's writer or a download.
  [[nodiscard]] virtual bool is_ready() const { return true; }

  /// Gives the share of the input that it has read, where it can tell.
  [[nodiscard]] virtual std::optional<double> fraction_read() const { return std::nullopt; }
  /// Counts an archive's responses so far that were no items, such as images and PDF files.
  [[nodiscard]] virtual std::size_t skipped_responses() const { return 0; }
};

}  // namespace webkind
