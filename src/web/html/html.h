#pragma once

#include <string>
#include <string_view>

#include "base/fault.h"
#include "base/reused.h"
#include "web/html/outline.h"

namespace webkind {

/// A page's bytes as text, with the outline that all its readers share. A page is decoded here and
/// nowhere else.
class Html {
 public:
  /// The labels of the charsets that come with a page. Either may be empty.
  struct Charsets {
    /// The charset that the user forces, which overrides all others.
    std::string_view forced;
    /// Charset from the HTTP header, which yields only to a byte order mark.
    std::string_view of_header;
  };

  /// Without any charset from outside or from the page, it is UTF-8. `bytes` must outlive the
  /// result.
  static OrFault<Html> of(std::string_view bytes, Charsets charsets, Warnings& warnings);

  [[nodiscard]] const Outline& outline() const { return outline_; }
  /// ICU's name of the charset that the bytes were read in.
  [[nodiscard]] const std::string& charset() const { return charset_; }
  /// Says whether the bytes were anything but sound UTF-8 or plain ASCII.
  [[nodiscard]] bool was_converted() const { return !converted_->empty(); }

 private:
  explicit Html(std::string_view bytes) : outline_(bytes) {}

  Reused<std::string> converted_;
  Outline outline_;
  std::string charset_;
};

}  // namespace webkind
