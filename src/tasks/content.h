#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/reused.h"
#include "tasks/item.h"
#include "tasks/task_options.h"
#include "web/addresses/url.h"
#include "web/html/html.h"
#include "webkind/options.h"

namespace webkind {

/// The bytes of an item, wherever they came from. As a page they are decoded and tokenised once,
/// however many read them. One thread uses it at a time.
class ItemBytes {
 public:
  /// Of a page that is saved as MHTML, it gives the HTML. The item must have bytes, and its content
  /// and the options must outlive the result.
  static OrFault<ItemBytes> of(const Item& item, const ReadingOptions& options);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  /// Gives the bytes as a page, in the options' encoding or else in their own.
  const OrFault<Html>& html();
  /// Gives the address after any redirects.
  [[nodiscard]] std::string_view url() const { return url_; }
  [[nodiscard]] Warnings& warnings() { return warnings_; }

 private:
  void own(std::string bytes) { bytes_ = *owned_ = std::move(bytes); }
  std::optional<Fault> read(const std::filesystem::path& path);
  std::optional<Fault> read(const WebPage& page);
  std::optional<Fault> unpack_mhtml();

  std::string_view bytes_;
  /// Holds the bytes, unless the item does.
  Reused<std::string> owned_;
  std::string_view forced_charset_;
  std::string header_charset_;
  std::string url_;
  Warnings warnings_;
  std::optional<OrFault<Html>> html_;
};

/// Opens the item's bytes for all tasks that then run on the item or on copies of it, and for the
/// caller. Gives null where they cannot be read, and each task then reports why.
std::shared_ptr<ItemBytes> share_bytes(Item& item, const ReadingOptions& options);

/// Starts the message of an error with the name of the item's file, if it has one.
void name_file(const Item& item, Fault& fault);

/// Gives what `parse` makes of the item's bytes. An error in a file names that file. What is
/// amiss with the bytes is left in `warnings`.
template <class Parse>
auto parse_bytes(const Item& item, const ReadingOptions& options, Parse parse,
                 Warnings* warnings = nullptr) -> std::invoke_result_t<Parse, ItemBytes&> {
  OrFault<ItemBytes> own = item.shared_bytes ? Fault() : ItemBytes::of(item, options);
  ItemBytes* bytes = item.shared_bytes ? item.shared_bytes.get() : std::get_if<ItemBytes>(&own);
  if (bytes == nullptr) return std::get<Fault>(std::move(own));
  auto parsed = parse(*bytes);
  if (warnings != nullptr) *warnings = bytes->warnings();
  if (auto* fault = std::get_if<Fault>(&parsed)) name_file(item, *fault);
  return parsed;
}

/// Gives nothing for what is no URL.
std::optional<Url> usable_url(std::string_view text);

/// Says why a text is none to classify, if it is blank or too large.
std::optional<Fault> fault_of_text(std::string_view text);

/// Gives the fault of an item that should be a page, and has only an address.
Fault not_fetched();

}  // namespace webkind
