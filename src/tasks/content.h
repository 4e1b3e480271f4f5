#pragma once

#include <string>
#include <string_view>

#include "tasks/item.h"
#include "web/url.h"
#include "webkind/options.h"

namespace webkind {

/// The bytes of an item, wherever they came from, with what is needed to read them.
class ItemBytes {
 public:
  /// Of a page that is saved as MHTML, it gives the HTML. The item must have bytes, and both
  /// arguments must outlive the result.
  static OrFault<ItemBytes> of(const Item& item, const ClassifierOptions& options);

  [[nodiscard]] std::string_view bytes() const { return given_.empty() ? owned_ : given_; }
  /// Gives the charset to read them in, or nothing for the one that they declare themselves.
  [[nodiscard]] std::string_view encoding() const { return encoding_; }
  /// Gives the address after any redirects.
  [[nodiscard]] std::string_view url() const { return url_; }
  [[nodiscard]] Warnings& warnings() { return warnings_; }

 private:
  std::optional<Fault> read(const std::filesystem::path& path);

  Warnings warnings_;
  std::string owned_;
  std::string_view given_;
  std::string encoding_;
  std::string url_;
};

/// Gives what `parse` makes of the item's bytes. An error in a file names that file. What is
/// amiss with the bytes is left in `warnings`.
template <class Parse>
auto parse_bytes(const Item& item, const ClassifierOptions& options, Parse parse,
                 Warnings* warnings = nullptr) -> std::invoke_result_t<Parse, ItemBytes&> {
  auto bytes = ItemBytes::of(item, options);
  if (auto* fault = std::get_if<Fault>(&bytes)) return std::move(*fault);
  auto parsed = parse(std::get<ItemBytes>(bytes));
  if (warnings != nullptr) *warnings = std::get<ItemBytes>(bytes).warnings();
  auto* fault = std::get_if<Fault>(&parsed);
  if (fault != nullptr && !fault->message.empty() && item.path() != nullptr)
    fault->message = item.path()->string() + ": " + fault->message;
  return parsed;
}

/// Says what to read a page as: the options' encoding, or else that of its header. It is empty for
/// what the page declares itself.
std::string_view encoding_of(std::string_view bytes, std::string_view header_charset,
                             const ClassifierOptions& options);

/// Gives nothing for what is no URL.
std::optional<Url> usable_url(std::string_view text);

/// Says why a text is none to classify, if it is blank or too large.
std::optional<Fault> fault_of_text(std::string_view text);

/// Gives the fault of an item that should be a page, and has only an address.
Fault not_fetched();

}  // namespace webkind
