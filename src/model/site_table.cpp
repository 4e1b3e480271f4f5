#include "model/site_table.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/limits.h"
#include "formats/json/json.h"
#include "formats/streams/decompressors.h"
#include "model/site_labels.h"
#include "webkind/error.h"

namespace webkind {
namespace {

// Sixteen bits of a name's hash choose its bucket, and the next 24 are its fingerprint.
constexpr std::size_t site_buckets = 1U << 16U;
constexpr std::size_t fingerprint_bytes = 3;
constexpr std::size_t entry_bytes = fingerprint_bytes + sizeof(std::uint16_t);
constexpr std::size_t most_name_bytes = 256 * limits::mebibyte;

std::size_t bucket_of_key(std::uint64_t key) { return key >> (8 * fingerprint_bytes); }

template <class Number>
Number number_at(const char* bytes) {
  Number number = 0;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

void append_bytes(std::string& out, const void* bytes, std::size_t count) {
  out.append(static_cast<const char*>(bytes), count);
}

}  // namespace

std::uint64_t SiteTable::key_of(std::string_view name, bool is_suffix) {
  return XXH3_64bits_withSeed(name.data(), name.size(), is_suffix ? 1 : 0) >> 24U;
}

SiteTable::SiteTable(const Archive& archive)
    : starts_(require<std::uint8_t>(archive.tensors, "starts",
                                    {(site_buckets + 1) * sizeof(std::uint32_t)})),
      entries_(require<std::uint8_t>(archive.tensors, "entries", {any_size})),
      profiles_(require<std::uint8_t>(archive.tensors, "profiles", {any_size})),
      names_(require<std::uint8_t>(archive.tensors, "names", {any_size})),
      sources_(parse_json_array(archive.entry("sources")).value_or(std::vector<std::string>())),
      card_(archive.entry("card")) {
  for (const SiteProfile& profile : profiles_.values<SiteProfile>()) {
    if (std::ranges::max(profile.labels) >= table_labels().size())
      throw Error("it has an unknown label");
  }
  if (sources_.size() > 8 * sizeof(SiteProfile::sources)) throw Error("it has too many sources");
}

Archive SiteTable::pack(const std::map<std::string, SiteProfile>& sites,
                        const std::vector<std::string>& sources) {
  std::map<SiteProfile, std::uint16_t> numbers;
  std::map<std::uint64_t, std::uint16_t> by_key;
  std::string profiles;
  std::string names;
  for (const auto& [name, profile] : sites) {
    if (numbers.size() > UINT16_MAX) throw Error("the sites have too many different scores");
    const auto [index, is_new] = numbers.try_emplace(profile, numbers.size());
    if (is_new) append_bytes(profiles, &profile, sizeof profile);
    const bool is_suffix = name.starts_with('.');
    if (by_key.try_emplace(key_of(name.substr(is_suffix ? 1 : 0), is_suffix), index->second).second)
      names += name + '\n';
  }
  std::string starts;
  std::string entries;
  auto next = by_key.begin();
  for (std::size_t bucket = 0; bucket <= site_buckets; ++bucket) {
    const auto start = static_cast<std::uint32_t>(entries.size() / entry_bytes);
    append_bytes(starts, &start, sizeof start);
    for (; next != by_key.end() && bucket_of_key(next->first) == bucket; ++next) {
      append_bytes(entries, &next->first, fingerprint_bytes);
      append_bytes(entries, &next->second, sizeof next->second);
    }
  }
  return {.metadata = {{"kind", std::string(kind)}, {"sources", json_array(sources)}},
          .tensors = {{"starts", Tensor::of_text(starts)},
                      {"entries", Tensor::of_text(entries)},
                      {"profiles", Tensor::of_text(profiles)},
                      {"names", Tensor::of_text(compress_tightly(names))}}};
}

void SiteTable::prefetch(std::uint64_t key) const {
  const auto first =
      number_at<std::uint32_t>(starts_.bytes.data() + (bucket_of_key(key) * sizeof(std::uint32_t)));
  __builtin_prefetch(entries_.bytes.data() + std::min(first * entry_bytes, entries_.bytes.size()));
}

const SiteProfile* SiteTable::find(std::uint64_t key) const {
  constexpr std::uint32_t fingerprint_mask = (1U << (8 * fingerprint_bytes)) - 1;
  const char* bounds = starts_.bytes.data() + (bucket_of_key(key) * sizeof(std::uint32_t));
  const std::size_t end =
      std::min<std::size_t>(number_at<std::uint32_t>(bounds + sizeof(std::uint32_t)),
                            entries_.bytes.size() / entry_bytes);
  for (std::size_t i = number_at<std::uint32_t>(bounds); i < end; ++i) {
    const char* entry = entries_.bytes.data() + (i * entry_bytes);
    if (((number_at<std::uint32_t>(entry) ^ key) & fingerprint_mask) != 0) continue;
    const auto profiles = profiles_.values<SiteProfile>();
    const auto number = number_at<std::uint16_t>(entry + fingerprint_bytes);
    return number < profiles.size() ? &profiles[number] : nullptr;
  }
  return nullptr;
}

std::string SiteTable::names() const {
  return decompress(Compression::zstd, names_.bytes, most_name_bytes).bytes;
}

}  // namespace webkind
