#pragma once

#include <arrow/io/interfaces.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "formats/tables/parquet/footer.h"

// Arrow writes the row groups of a file one after the other. So each is written as a file of its
// own, on any thread, and these are joined here. The numbers of fields are those of parquet.thrift.

namespace webkind::parquet_module {

/// Copies Thrift's bytes, with some values replaced.
class ThriftEditor : public ThriftReader {
 public:
  ThriftEditor(std::string_view bytes, std::string& out)
      : ThriftReader(bytes), copied_(bytes.data()), out_(&out) {}

  /// Each of these two deals with all that has been read since either was called.
  void keep() {
    const char* const start = std::exchange(copied_, position());
    out_->append(start, copied_);
  }
  void drop() { copied_ = position(); }

  /// Replaces the next value, a whole number, with what `change` gives for it. That must not be
  /// negative.
  template <class Change>
  void edit_number(Change change) {
    keep();
    append_varint(change(long_varint() / 2) * 2);
    drop();
  }

  void append_varint(std::uint64_t value) {
    for (; value >= 128; value >>= 7U) *out_ += static_cast<char>((value & 127U) | 128U);
    *out_ += static_cast<char>(value);
  }

 private:
  const char* copied_;
  std::string* out_;
};

/// Writes one Parquet file with the row groups of several. They must have one schema, and neither
/// page indexes nor Bloom filters.
class JoinedFile {
 public:
  explicit JoinedFile(std::shared_ptr<arrow::io::OutputStream> out) : out_(std::move(out)) {
    write(magic);
  }

  void append(std::string_view file) {
    const std::string_view footer = footer_of(file);
    ThriftEditor thrift(footer, groups_);
    thrift.read_struct([&](int id, ThriftReader::Type /*type*/) {
      if (id == rows_field) rows_ += thrift.long_varint() / 2;
      if (id == groups_field) {
        for (auto count = thrift.list_head().first; count > 0; --count) move_group(thrift);
      }
      return id == rows_field || id == groups_field;
    });
    write(std::string_view(file.begin() + magic.size(), footer.begin()));
  }

  /// The rest of the footer comes from a file without rows.
  void finish(std::string_view empty_file) {
    std::string footer;
    ThriftEditor thrift(footer_of(empty_file), footer);
    thrift.read_struct([&](int id, ThriftReader::Type /*type*/) {
      if (id == rows_field) thrift.edit_number([&](std::uint64_t /*none*/) { return rows_; });
      if (id == groups_field) insert_groups(thrift, footer);
      return id == rows_field || id == groups_field;
    });
    thrift.keep();
    const auto size = static_cast<std::uint32_t>(footer.size());
    write(footer.append(reinterpret_cast<const char*>(&size), sizeof size).append(magic));
    check(out_->Close());
  }

 private:
  static constexpr std::string_view magic = "PAR1";
  static constexpr int rows_field = 3;
  static constexpr int groups_field = 4;

  static std::string_view footer_of(std::string_view file) {
    std::uint32_t size = 0;
    file.remove_suffix(magic.size() + sizeof size);
    std::memcpy(&size, file.data() + file.size(), sizeof size);
    return file.substr(file.size() - size);
  }

  void write(std::string_view bytes) {
    check(out_->Write(bytes.data(), std::ssize(bytes)));
    written_ += bytes.size();
  }

  /// An offset of 0 stands for none. Always returns true.
  bool move_offset(ThriftEditor& thrift) const {
    thrift.edit_number(
        [&](std::uint64_t offset) { return offset == 0 ? 0 : offset - magic.size() + written_; });
    return true;
  }

  void move_column(ThriftEditor& thrift) const {
    constexpr int offset_field = 2;
    constexpr int metadata_field = 3;
    // Those of its first data page, index page and dictionary page.
    const auto move_pages = [&](int id, ThriftReader::Type /*type*/) {
      return id >= 9 && id <= 11 && move_offset(thrift);
    };
    thrift.read_struct([&](int id, ThriftReader::Type /*type*/) {
      if (id == metadata_field) thrift.read_struct(move_pages);
      return id == metadata_field || (id == offset_field && move_offset(thrift));
    });
  }

  void move_group(ThriftEditor& thrift) {
    constexpr int columns_field = 1;
    constexpr int offset_field = 5;
    constexpr int ordinal_field = 7;
    const std::uint64_t ordinal = std::min<std::uint64_t>(group_count_++, INT16_MAX);
    thrift.drop();
    thrift.read_struct([&](int id, ThriftReader::Type /*type*/) {
      if (id == columns_field) {
        for (auto count = thrift.list_head().first; count > 0; --count) move_column(thrift);
      }
      if (id == ordinal_field) thrift.edit_number([&](std::uint64_t /*old*/) { return ordinal; });
      return id == columns_field || id == ordinal_field ||
             (id == offset_field && move_offset(thrift));
    });
    thrift.keep();
  }

  void insert_groups(ThriftEditor& thrift, std::string& footer) const {
    // A list's head has its size, or else 15 and then the size.
    constexpr std::uint64_t long_list = 15;
    thrift.keep();
    thrift.list_head();
    thrift.drop();
    footer +=
        static_cast<char>((std::min(group_count_, long_list) << 4U) | ThriftReader::structure);
    if (group_count_ >= long_list) thrift.append_varint(group_count_);
    footer += groups_;
  }

  std::shared_ptr<arrow::io::OutputStream> out_;
  std::uint64_t written_ = 0;
  std::uint64_t rows_ = 0;
  /// The footer's entries for the row groups so far.
  std::string groups_;
  std::uint64_t group_count_ = 0;
};

}  // namespace webkind::parquet_module
