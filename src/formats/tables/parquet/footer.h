#pragma once

#include <arrow/io/interfaces.h>
#include <fmt/format.h>

#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "formats/tables/parquet/arrow_status.h"

// Arrow builds a file's schema by recursion and without limits, so a deep one overflows the stack.
// Arrow cannot check the depth first, so the footer's Thrift is walked here.

// NOLINTBEGIN(misc-no-recursion): `skip` limits the depth

namespace webkind::parquet_module {

/// Walks through values in Thrift's compact protocol.
class ThriftReader {
 public:
  enum Type : std::uint8_t {
    stop,
    yes,
    no,
    i8,
    i16,
    i32,
    i64,
    real,
    binary,
    list,
    set,
    map,
    structure,
    uuid
  };

  explicit ThriftReader(std::string_view bytes) : unread_(bytes) {}

  /// Calls `read(id, type)` for each field of a struct. Where that returns false, the field is
  /// skipped.
  template <class Read>
  void read_struct(Read read, std::size_t depth = 0) {
    std::int16_t id = 0;
    for (unsigned head = byte(); (head & 15U) != stop; head = byte()) {
      id = static_cast<std::int16_t>(head > 15 ? id + static_cast<int>(head >> 4U) : integer());
      const auto type = static_cast<Type>(head & 15U);
      if (type != yes && type != no && !read(id, type)) skip(type, depth + 1);
    }
  }

  /// Gives the number and the type of the elements that follow.
  std::pair<std::uint32_t, Type> list_head() {
    const unsigned head = byte();
    return {head >> 4U == 15 ? varint() : head >> 4U, static_cast<Type>(head & 15U)};
  }

  std::int32_t integer() {
    const std::uint32_t zigzag = varint();
    return static_cast<std::int32_t>((zigzag >> 1U) ^ (0 - (zigzag & 1U)));
  }

  std::string_view string() { return bytes(varint()); }

  std::uint64_t long_varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t next = byte();
      value |= (next & 127U) << shift;
      if (next < 128) return value;
    }
    fail();
  }

  [[nodiscard]] const char* position() const { return unread_.data(); }

 private:
  [[noreturn]] static void fail() { throw Error("its footer is damaged"); }

  std::string_view bytes(std::size_t count) {
    if (count > unread_.size()) fail();
    const std::string_view taken = unread_.substr(0, count);
    unread_.remove_prefix(count);
    return taken;
  }

  unsigned byte() { return static_cast<unsigned char>(bytes(1).front()); }

  /// Gives the low 32 bits.
  std::uint32_t varint() { return static_cast<std::uint32_t>(long_varint()); }

  void skip(Type type, std::size_t depth) {
    if (depth > 64) fail();
    switch (type) {
      case yes:
      case no:
      case i8:
        byte();
        return;
      case i16:
      case i32:
      case i64:
        varint();
        return;
      case real:
        bytes(8);
        return;
      case uuid:
        bytes(16);
        return;
      case binary:
        string();
        return;
      case structure:
        read_struct([](int, Type) { return false; }, depth);
        return;
      case list:
      case set:
        for (auto [count, element] = list_head(); count > 0; --count) skip(element, depth + 1);
        return;
      default:
        fail();  // Parquet uses no map.
    }
  }

  std::string_view unread_;
};

struct SchemaNode {
  std::int32_t children_left = 0;
  std::size_t path_bytes = 0;
};

inline SchemaNode read_schema_node(ThriftReader& thrift, std::size_t parent_path_bytes) {
  SchemaNode node{.path_bytes = parent_path_bytes};
  thrift.read_struct([&](int id, ThriftReader::Type type) {
    const bool is_name = id == 4 && type == ThriftReader::binary;
    const bool is_child_count = id == 5 && type == ThriftReader::i32;
    if (is_name) node.path_bytes += thrift.string().size();
    if (is_child_count) node.children_left = thrift.integer();
    return is_name || is_child_count;
  });
  return node;
}

/// Reads the list of SchemaElements, which is a tree in depth-first order.
inline void check_schema(ThriftReader& thrift) {
  std::vector<SchemaNode> open;
  std::size_t columns = 0;
  std::size_t all_path_bytes = 0;
  for (auto count = thrift.list_head().first; count > 0; --count) {
    while (!open.empty() && open.back().children_left == 0) open.pop_back();
    const SchemaNode node = read_schema_node(thrift, open.empty() ? 0 : open.back().path_bytes);
    if (!open.empty()) --open.back().children_left;
    all_path_bytes += node.path_bytes;
    if (node.children_left > 0) open.push_back(node);
    if (open.size() > limits::schema_depth)
      throw Error(fmt::format("its schema is more than {} levels deep", limits::schema_depth));
    if (node.children_left <= 0 && ++columns > limits::columns)
      throw Error(fmt::format("more than {} columns", limits::columns));
    if (all_path_bytes > limits::row_bytes) throw Error("the names of its columns are too long");
  }
}

/// Throws Error for a schema past the limits. What is no Parquet file at all is left to Arrow.
inline void check_footer(arrow::io::RandomAccessFile& file) {
  constexpr std::int64_t tail_bytes = 8;
  const std::int64_t tail_start = take(file.GetSize()) - tail_bytes;
  if (tail_start < 0) return;
  const std::string tail = take(file.ReadAt(tail_start, tail_bytes))->ToString();
  std::uint32_t size = 0;
  if (!tail.ends_with("PAR1")) return;
  std::memcpy(&size, tail.data(), sizeof size);
  if (std::cmp_greater(size, tail_start)) return;
  const auto footer = take(file.ReadAt(tail_start - size, size));
  ThriftReader thrift{std::string_view(*footer)};
  thrift.read_struct([&](int id, ThriftReader::Type type) {
    const bool is_schema = id == 2 && type == ThriftReader::list;
    if (is_schema) check_schema(thrift);
    return is_schema;
  });
}

}  // namespace webkind::parquet_module

// NOLINTEND(misc-no-recursion)
