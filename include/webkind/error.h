#pragma once

#include <stdexcept>

namespace webkind {

/// A run could not finish. The message names the file and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call itself is wrong: an unknown label, say, or a model of another kind.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace webkind
