#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "web/site_index.h"
#include "webkind/record.h"

namespace webkind {

/// The sites whose labels a user gives, in one table or one folder of lists.
class OwnSites {
 public:
  struct Site {
    KnownEntry known;
    /// These are places in `labels()`, in the user's order.
    std::vector<std::size_t> labels;
  };

  /// Throws Error, naming the file and the row, for what cannot be read.
  explicit OwnSites(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  /// Gives the hosts that are known as a whole, each on a line.
  [[nodiscard]] const std::string& hosts() const { return hosts_; }

  /// Finds the longest entry. It may be a public suffix, but reaches across none.
  [[nodiscard]] std::optional<Site> find(const Url& url) const;

 private:
  void read_table();
  void read_folder();
  void add(const Url& url, const std::string& label);

  std::filesystem::path path_;
  std::vector<std::string> labels_;
  SiteIndex index_;
  std::string hosts_;
};

}  // namespace webkind
