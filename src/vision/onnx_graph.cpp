#include "vision/onnx_graph.h"

#include <cstdint>

#include "webkind/error.h"

namespace webkind {
namespace {

// Field numbers, from onnx.proto.
constexpr std::uint64_t graph_of_model = 7;
constexpr std::uint64_t node_of_graph = 1;
constexpr std::uint64_t output_of_graph = 12;
constexpr std::uint64_t name_of_value = 1;
constexpr std::uint64_t input_of_node = 1;
constexpr std::uint64_t output_of_node = 2;
constexpr std::uint64_t operation_of_node = 4;

// Wire types of Protocol Buffers.
constexpr std::uint64_t varint = 0;
constexpr std::uint64_t eight_bytes = 1;
constexpr std::uint64_t with_length = 2;

std::string_view take(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) throw Error("not an ONNX model, or cut off");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(take(bytes, 1)[0]);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

/// The strings or messages that a message holds under this number.
std::vector<std::string_view> fields_of(std::string_view message, std::uint64_t number) {
  std::vector<std::string_view> fields;
  while (!message.empty()) {
    const std::uint64_t key = take_varint(message);
    if (key % 8 == varint) {
      take_varint(message);
    } else if (key % 8 != with_length) {
      take(message, key % 8 == eight_bytes ? 8 : 4);
    } else if (const auto field = take(message, take_varint(message)); key / 8 == number) {
      fields.push_back(field);
    }
  }
  return fields;
}

std::string as_field(std::uint64_t number, std::string_view value) {
  std::string field(1, static_cast<char>((number * 8) + with_length));
  std::size_t length = value.size();
  for (; length >= 0x80; length >>= 7U) field += static_cast<char>(length | 0x80U);
  return (field += static_cast<char>(length)).append(value);
}

}  // namespace

std::vector<OnnxNode> nodes_of(std::string_view model) {
  std::vector<OnnxNode> nodes;
  for (const std::string_view graph : fields_of(model, graph_of_model)) {
    for (const std::string_view node : fields_of(graph, node_of_graph)) {
      for (const std::string_view operation : fields_of(node, operation_of_node))
        nodes.push_back(
            {operation, fields_of(node, input_of_node), fields_of(node, output_of_node)});
    }
  }
  return nodes;
}

void expose_value(std::string& model, std::string_view name) {
  // A parser merges a second graph into the first, so nothing needs to be written anew.
  model += as_field(graph_of_model, as_field(output_of_graph, as_field(name_of_value, name)));
}

}  // namespace webkind
