#include "model/own_sites.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/limits.h"
#include "base/strings.h"
#include "formats/entries.h"
#include "formats/folder_walk.h"
#include "formats/line_reader.h"
#include "formats/list_syntax.h"
#include "formats/table_formats.h"

namespace webkind {

OwnSites::OwnSites(const std::filesystem::path& path) : path_(path) {
  if (is_folder(path)) {
    read_folder();
  } else {
    read_table();
  }
  index_.sort();
}

void OwnSites::read_table() {
  const InputFormat format = format_of(path_);
  EntryReader rows(path_, {.roles = {{"url"}, {}},
                           .format = format == InputFormat::list ? InputFormat::csv : format,
                           .needs_labels = true,
                           .label_separator = ","});
  for (Entry row; rows.next(row);) {
    if (row.fault) throw Error(row.fault->message);
    if (row.labels.empty()) continue;
    const auto url = parse_url(row.url);
    if (!std::holds_alternative<Url>(url))
      fail_in(path_, fmt::format("row {} has no host or URL", row.source.value_or(Source()).row));
    for (const std::string& label : row.labels) add(std::get<Url>(url), label);
  }
}

// UT1 has a folder for each category, with the files "domains" and "urls".
void OwnSites::read_folder() {
  std::vector<std::filesystem::path> folders = list_folder(path_);
  folders.push_back(canonical(path_));
  bool has_lists = false;
  for (const auto& folder : folders) {
    if (!is_folder(folder)) continue;
    const std::string label = folder.filename();
    for (const auto& file : list_folder(folder)) {
      if (file.stem() != "domains" && file.stem() != "urls") continue;
      has_lists = true;
      LineReader lines(file);
      ListSyntax syntax;
      for (Line line; lines.next(line);) {
        for (const Url& url : syntax.read(line.text).sites) add(url, label);
      }
    }
  }
  if (!has_lists) fail_in(path_, "no folder in it has a list named domains or urls");
}

void OwnSites::add(const Url& url, const std::string& label) {
  auto place = std::ranges::find(labels_, label);
  if (place == labels_.end()) place = labels_.insert(place, label);
  if (labels_.size() > limits::labels)
    fail_in(path_, fmt::format("it has more than {} labels", limits::labels));
  index_.add(url, static_cast<std::uint32_t>(place - labels_.begin()));
  if (url.path.empty()) hosts_.append(url.host) += '\n';
}

std::optional<OwnSites::Site> OwnSites::find(const Url& url) const {
  const std::string_view domain =
      std::string_view(url.host).substr(url.host.size() - domain_size_of(url));
  auto match = index_.find(url);
  if (!match) return std::nullopt;
  if (match->host.size() < domain.size() && !is_public_suffix(match->host)) return std::nullopt;
  Site site{{match->host + (match->path.empty() ? "" : "/") + match->path, {path_.string()}}};
  for (const SiteIndex::Entry& entry : match->entries) site.labels.push_back(entry.value);
  return site;
}

}  // namespace webkind
