#pragma once

#include <memory>

#include "features/reader.h"

namespace webkind {

/// Reads the clues of a field, and those in other languages by their glosses too.
class FieldReader final : public Reader {
 public:
  using Reader::Reader;

  [[nodiscard]] std::unique_ptr<Tokens> read(const Document& document) const override;
};

}  // namespace webkind
