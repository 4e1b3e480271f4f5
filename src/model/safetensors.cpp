#include "model/safetensors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/limits.h"
#include "formats/json/json.h"
#include "webkind/error.h"

namespace webkind {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors are little-endian");

constexpr std::size_t length_bytes = sizeof(std::uint64_t);
constexpr std::size_t data_alignment = 64;
constexpr std::string_view metadata_key = "__metadata__";

std::string_view header_of(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  if (bytes.size() <= length_bytes) throw Error("the file is cut off, or not a model file");
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), length_bytes);
  if (length > limits::model_header_bytes || bytes[length_bytes] != '{') {
    throw Error("not a model file: it has no safetensors header");
  }
  if (length > bytes.size() - length_bytes) throw Error("the file is cut off");
  return bytes.substr(length_bytes, length);
}

/// Calls `visit` with the header as a JSON object.
template <class Visit>
void read_header(std::string_view header, Visit visit) {
  try {
    simdjson::dom::parser parser;
    visit(parser.parse(header.data(), header.size()).get_object().value());
  } catch (const simdjson::simdjson_error&) {
    throw Error("the file is damaged: its header is malformed");
  }
}

Tensor parse_tensor(simdjson::dom::element entry, std::string_view data) {
  Tensor tensor;
  tensor.type = entry["dtype"].get_string().value();
  const std::uint64_t begin = entry["data_offsets"].at(0).get_uint64();
  const std::uint64_t end = entry["data_offsets"].at(1).get_uint64();
  if (end > data.size()) throw Error("the file is cut off");

  const std::size_t element_bytes = tensor.type == type_name<float>() ? sizeof(float) : 1;
  std::size_t size = element_bytes;
  bool overflows = false;
  const simdjson::dom::array shape = entry["shape"];
  for (const auto dimension : shape) {
    tensor.shape.push_back(dimension.get_uint64());
    overflows = __builtin_mul_overflow(size, tensor.shape.back(), &size) || overflows;
  }
  if (overflows || begin > end || end - begin != size ||
      std::bit_cast<std::uintptr_t>(data.data() + begin) % element_bytes != 0) {
    throw Error("the file is damaged: a tensor does not fit its place");
  }
  tensor.bytes = data.substr(begin, size);
  return tensor;
}

}  // namespace

const std::string& Archive::entry(const std::string& key) const {
  const auto found = metadata.find(key);
  if (found == metadata.end()) throw Error("the metadata lacks '" + key + "'");
  return found->second;
}

std::map<std::string, std::string> parse_safetensors_metadata(std::string_view bytes) {
  std::map<std::string, std::string> metadata;
  read_header(header_of(bytes), [&](simdjson::dom::object header) {
    simdjson::dom::object entries;
    if (header[metadata_key].get(entries) != simdjson::SUCCESS) return;
    for (const auto [key, value] : entries) metadata.emplace(key, value.get_string().value());
  });
  return metadata;
}

Archive parse_safetensors(std::string_view bytes, const std::shared_ptr<const void>& owner) {
  Archive archive{.metadata = parse_safetensors_metadata(bytes)};
  const std::string_view header = header_of(bytes);
  read_header(header, [&](simdjson::dom::object entries) {
    for (const auto [name, entry] : entries) {
      if (name == metadata_key) continue;
      Tensor& tensor = archive.tensors[std::string(name)];
      tensor = parse_tensor(entry, bytes.substr(length_bytes + header.size()));
      tensor.owner = owner;
    }
  });
  return archive;
}

std::string serialize_safetensors(const Archive& archive) {
  std::vector<std::string> entries;
  entries.reserve(archive.metadata.size());
  for (const auto& [key, value] : archive.metadata) {
    entries.push_back(json_string(key) + ':' + json_string(value));
  }
  std::string header = fmt::format("{{\"{}\":{{{}}}", metadata_key, fmt::join(entries, ","));

  // The format allows no gaps, so tensors are aligned by putting the roundest sizes first.
  std::vector<std::pair<std::string, Tensor>> tensors(archive.tensors.begin(),
                                                      archive.tensors.end());
  std::ranges::stable_sort(tensors, std::greater(), [](const auto& named) {
    return std::countr_zero(named.second.bytes.size() | data_alignment);
  });
  std::size_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    header += fmt::format(R"(,{}:{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})",
                          json_string(name), tensor.type, fmt::join(tensor.shape, ","), offset,
                          offset + tensor.bytes.size());
    offset += tensor.bytes.size();
  }
  header += '}';
  while ((length_bytes + header.size()) % data_alignment != 0) header += ' ';

  const auto length = std::bit_cast<std::array<char, length_bytes>>(std::uint64_t{header.size()});
  std::string bytes(length.begin(), length.end());
  bytes.reserve(length_bytes + header.size() + offset);
  bytes += header;
  for (const auto& [name, tensor] : tensors) bytes += tensor.bytes;
  return bytes;
}

}  // namespace webkind
