#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "webkind/export.h"

namespace webkind {

/// A run could not finish. The message names the file and the cause.
class WEBKIND_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call itself is wrong: an unknown label, say, or a model of another kind.
class WEBKIND_API UsageError : public Error {
 public:
  using Error::Error;
};

/// Messages call an option by its field's name, such as `max_bytes`. A program whose users know the
/// options by other names gives a function that spells those. The setting is process-wide.
WEBKIND_API void spell_options_with(std::string (*spell)(std::string_view field));

}  // namespace webkind
