#include "nn/tensor.h"

#include <algorithm>
#include <cmath>

#include "webkind/error.h"

namespace webkind {
namespace {

/// The loop has no early exit, so that the compiler vectorises it.
bool are_finite(std::span<const float> values) {
  unsigned others = 0;
  for (const float value : values) others |= std::isfinite(value) ? 0U : 1U;
  return others == 0;
}

}  // namespace

Tensor require_tensor(const Tensors& tensors, const std::string& name, std::string_view type,
                      const Shape& shape) {
  const auto found = tensors.find(name);
  if (found == tensors.end()) throw Error("the tensor '" + name + "' is missing");
  const Tensor& tensor = found->second;
  const auto fits = [](std::size_t size, std::size_t expected) {
    return expected == any_size ? size > 0 : size == expected;
  };
  if (tensor.type != type || !std::ranges::equal(tensor.shape, shape, fits)) {
    throw Error("the tensor '" + name + "' has the wrong type or shape");
  }
  if (type == type_name<float>() && !are_finite(tensor.values<float>())) {
    throw Error("the tensor '" + name + "' holds a number that is not finite");
  }
  return tensor;
}

}  // namespace webkind
