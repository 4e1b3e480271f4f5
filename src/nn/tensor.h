#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace webkind {

using Shape = std::vector<std::size_t>;

/// In an expected shape, a size that may be anything but 0.
inline constexpr std::size_t any_size = SIZE_MAX;

/// The safetensors name of an element type.
template <class Element>
constexpr std::string_view type_name() {
  if constexpr (std::is_same_v<Element, float>) return "F32";
  return std::is_same_v<Element, std::int8_t> ? "I8" : "U8";
}

/// Immutable numbers in row-major order. Copies share them.
struct Tensor {
  std::string type;
  Shape shape;
  std::string_view bytes;
  /// Keeps `bytes` alive: a loaded file or a vector.
  std::shared_ptr<const void> owner;

  template <class Element>
  static Tensor of(std::vector<Element> values, Shape shape = {}) {
    if (shape.empty()) shape = {values.size()};
    auto held = std::make_shared<const std::vector<Element>>(std::move(values));
    const std::string_view view(reinterpret_cast<const char*>(held->data()),
                                held->size() * sizeof(Element));
    return {std::string(type_name<Element>()), std::move(shape), view, std::move(held)};
  }

  static Tensor of_text(std::string_view text) {
    return of(std::vector<std::uint8_t>(text.begin(), text.end()));
  }

  template <class Element>
  [[nodiscard]] std::span<const Element> values() const {
    return {reinterpret_cast<const Element*>(bytes.data()), bytes.size() / sizeof(Element)};
  }
};

using Tensors = std::map<std::string, Tensor>;

/// Throws Error unless `tensors` has `name` with this type and shape, and only finite numbers.
Tensor require_tensor(const Tensors& tensors, const std::string& name, std::string_view type,
                      const Shape& shape);

template <class Element>
Tensor require(const Tensors& tensors, const std::string& name, const Shape& shape) {
  return require_tensor(tensors, name, type_name<Element>(), shape);
}

}  // namespace webkind
