#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/safetensors.h"

namespace webkind {

/// What a table says of a site. Many sites share one, and the file stores it as it stands here.
struct SiteProfile {
  /// The labels are indices in `table_labels`, the best first. An unused one has the score 0.
  std::array<std::uint8_t, 3> labels{};
  std::array<std::uint8_t, 3> percents{};
  /// The bits say which of the table's sources agree.
  std::array<std::uint8_t, 8> sources{};

  auto operator<=>(const SiteProfile&) const = default;
};

/// One file of known sites. It is searched without unpacking, so that opening it costs next to
/// nothing. An entry is a host, or a suffix with a dot before it.
class SiteTable {
 public:
  static constexpr std::string_view kind = "sites";

  /// Throws Error, with the cause alone, where the archive is no whole table.
  explicit SiteTable(const Archive& archive);

  /// Makes the tensors and metadata of a table.
  static Archive pack(const std::map<std::string, SiteProfile>& sites,
                      const std::vector<std::string>& sources);

  /// Gives the key by which all tables know an entry.
  static std::uint64_t key_of(std::string_view name, bool is_suffix);
  /// The false positive rate is two in a million for a table of two million entries.
  [[nodiscard]] const SiteProfile* find(std::uint64_t key) const;
  /// Calls `visit` with the name of each source that agrees with the profile.
  template <class Visit>
  void for_each_source(const SiteProfile& profile, Visit visit) const {
    for (auto bits = std::bit_cast<std::uint64_t>(profile.sources); bits != 0; bits &= bits - 1) {
      const auto source = static_cast<std::size_t>(std::countr_zero(bits));
      if (source < sources_.size()) visit(sources_[source]);
    }
  }

  /// Gives all entries, each on a line. They are unpacked for this alone.
  [[nodiscard]] std::string names() const;
  [[nodiscard]] const std::string& card() const { return card_; }

  /// Prefetches what a search for this key will read.
  void prefetch(std::uint64_t key) const;

 private:
  Tensor starts_;
  Tensor entries_;
  Tensor profiles_;
  Tensor names_;
  std::vector<std::string> sources_;
  std::string card_;
};

}  // namespace webkind
