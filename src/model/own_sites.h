#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lists/site_list.h"
#include "lists/watched_list.h"
#include "web/addresses/site_index.h"
#include "webkind/options.h"
#include "webkind/record.h"

namespace webkind {

/// One value of ClassifierOptions::known.
struct KnownSource {
  std::filesystem::path path;
  /// The label of all entries, for a list. It is empty for a table or a folder.
  std::string label;

  /// Reads "LABEL=FILE", unless a file has all of that as its name.
  static KnownSource of(const std::filesystem::path& given);
};

/// The sites whose labels a user gives, in one table, one list or one folder of lists.
class OwnSites final : public ListVersion {
 public:
  struct Site {
    KnownEntry known;
    /// Indexes into `labels()`, in the user's order.
    std::vector<std::size_t> labels;
    /// Score of the first label. It is below 1 only for a site that a run has found.
    float score = 1;
  };

  /// Throws Error, naming the file and the row, for what cannot be read.
  OwnSites(const KnownSource& source, const std::string& encoding, const Warn& warn);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  /// Says whether they are the records of a run, and not entries that a person has chosen.
  [[nodiscard]] bool are_found() const { return are_found_; }
  /// Gives the hosts that are known as a whole, each on a line.
  [[nodiscard]] std::string hosts() const { return list_ ? list_->hosts() : hosts_; }
  [[nodiscard]] bool is_list() const { return list_.has_value(); }

  /// Finds the longest entry. It may be a public suffix, but reaches across none. A list covers
  /// what it would as a deny list.
  [[nodiscard]] std::optional<Site> find(const Url& url) const;

 private:
  struct Label {
    /// An index into `labels_`.
    std::uint32_t index = 0;
    /// It is 0 for an entry without any label, which only keeps a shorter one from covering a site.
    float score = 0;
  };

  /// Returns false for a table that is not the records of a run.
  bool read_found(InputFormat format, const std::string& encoding);
  void read_table(const std::string& encoding);
  void read_folder(const std::string& encoding);
  void add(std::string_view host, std::string_view path, const std::string& label, float score = 1);
  void add_entry(std::string_view host, std::string_view path, Label label);
  [[nodiscard]] std::optional<Site> find_in(const SiteList& list, const Url& url) const;
  [[nodiscard]] Site site_at(std::string_view host, std::string_view path) const;

  std::filesystem::path path_;
  std::vector<std::string> labels_;
  SiteIndex<Label> index_;
  std::string hosts_;
  bool are_found_ = false;
  std::optional<SiteList> list_;
};

}  // namespace webkind
