#pragma once

#include <memory>

#include "features/reader.h"

namespace webkind {

/// Reads the clues of a field, and those in other languages by their glosses too.
class FieldReader final : public Reader {
 public:
  using Reader::Reader;

  void read_into(const Document& document, std::unique_ptr<Tokens>& slot) const override;
};

}  // namespace webkind
