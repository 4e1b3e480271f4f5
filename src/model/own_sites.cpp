#include "model/own_sites.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/files.h"
#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "formats/entries/entries.h"
#include "formats/entries/table_formats.h"
#include "formats/streams/folder_walk.h"
#include "formats/streams/line_reader.h"
#include "lists/list_file.h"
#include "model/found_sites.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Says whether a file of text has any line that is not blank. Throws Error for a web page.
bool has_table_text(const std::filesystem::path& path, const std::string& encoding) {
  LineReader lines(path, encoding);
  for (Line line; lines.next(line);) {
    if (trim(line.text).empty()) continue;
    if (starts_document(line.text))
      fail_in(path, "it is HTML, XML or JSON, as a failed download leaves, and no table");
    return true;
  }
  return false;
}

}  // namespace

KnownSource KnownSource::of(const std::filesystem::path& given) {
  const std::string& text = given.native();
  const std::size_t sign = text.find('=');
  if (std::error_code ignored; sign >= text.find('/') || exists(given, ignored)) return {given};
  KnownSource source{text.substr(sign + 1), std::string(trim(text.substr(0, sign)))};
  if (source.label.empty() || source.path.empty() || contains(source.label, ","))
    throw UsageError(
        with_options("`known` takes a file, or one label and a list, as in "
                     "Malware=feed.txt"));
  return source;
}

OwnSites::OwnSites(const KnownSource& source, const std::string& encoding, const Warn& warn)
    : path_(source.path) {
  if (!source.label.empty()) {
    labels_.push_back(source.label);
    tally_of(path_) = list_.emplace(path_, true, encoding, warn).files().at(path_);
  } else if (is_folder(path_)) {
    read_folder(encoding);
  } else {
    read_table(encoding);
  }
  index_.sort();
}

bool OwnSites::read_found(InputFormat format, const std::string& encoding) {
  ListTally& tally = tally_of(path_);
  std::vector<Url> doubtful;
  const bool is_of_run = read_found_sites(path_, format, encoding, [&](FoundSite site) {
    if (site.labels.empty()) {
      doubtful.push_back(std::move(site.address));
      return;
    }
    for (const std::string& label : site.labels)
      add(site.address.unicode_host(), site.address.decoded_target(), label, site.score);
    ++tally.entries;
  });
  // A site with a row of its own does not take its parent's, even where its own does not count.
  index_.sort();
  std::erase_if(doubtful, [&](const Url& site) { return !find(site); });
  for (const Url& site : doubtful) add_entry(site.unicode_host(), site.decoded_target(), {});
  return is_of_run;
}

void OwnSites::read_table(const std::string& encoding) {
  ListTally& tally = tally_of(path_);
  InputFormat format = format_of(path_);
  if (format == InputFormat::list) format = InputFormat::csv;
  // A pipe cannot be looked into first.
  const bool is_file = FileStamp::of(path_) != FileStamp();
  if (is_file && FileStamp::of(path_).size == 0) return;
  if (is_file && (format == InputFormat::csv || format == InputFormat::tsv) &&
      !has_table_text(path_, encoding))
    return;
  are_found_ = is_file && read_found(format, encoding);
  if (are_found_) return;
  EntryReader rows(path_, {.roles = {{"url"}, {}},
                           .format = format,
                           .needs_labels = true,
                           .label_separator = ",",
                           .encoding = encoding});
  for (Entry row; rows.next(row);) {
    if (row.fault) throw Error(row.fault->message);
    if (row.labels.empty()) continue;
    const auto parsed = parse_url(row.url);
    const auto* url = std::get_if<Url>(&parsed);
    if (url == nullptr)
      fail_in(path_, fmt::format("row {} has no host or URL", row.source.value_or(Source()).row));
    for (const std::string& label : row.labels)
      add(url->unicode_host(), url->decoded_target(), label);
    if (url->host_is_ip_address() || !entry_path(url->decoded_target()).empty())
      tally.count_non_host("row", row.source.value_or(Source()).row);
    ++tally.entries;
  }
}

// UT1 has a folder for each category, with the files "domains" and "urls".
void OwnSites::read_folder(const std::string& encoding) {
  std::vector<std::filesystem::path> folders = list_folder(path_);
  folders.push_back(canonical(path_));
  for (const auto& folder : folders) {
    if (!is_folder(folder)) continue;
    const std::string label = folder.filename();
    for (const auto& file : list_folder(folder)) {
      if (file.stem() != "domains" && file.stem() != "urls") continue;
      ListTally& tally = tally_of(file);
      read_list(file, encoding, tally, [&](const ListEntry& entry) {
        if (entry.host.empty() || entry.has_wildcard() || !blocks(entry.effect)) return;
        add(entry.host, entry.path, label);
        ++tally.entries;
      });
    }
  }
  if (files().empty()) fail_in(path_, "no folder in it has a list named domains or urls");
}

void OwnSites::add(std::string_view host, std::string_view path, const std::string& label,
                   float score) {
  auto found = std::ranges::find(labels_, label);
  if (found == labels_.end()) found = labels_.insert(found, label);
  if (labels_.size() > limits::labels)
    fail_in(path_, fmt::format("it has more than {} labels", limits::labels));
  add_entry(host, path, {static_cast<std::uint32_t>(found - labels_.begin()), score});
}

void OwnSites::add_entry(std::string_view host, std::string_view path, Label label) {
  index_.add(listed_host(host), entry_path(path), label);
  if (path.empty()) hosts_.append(listed_host(host)) += '\n';
}

OwnSites::Site OwnSites::site_at(std::string_view host, std::string_view path) const {
  return {{fmt::format("{}{}{}", host, path.empty() ? "" : "/", path), {path_.string()}}};
}

std::optional<OwnSites::Site> OwnSites::find_in(const SiteList& list, const Url& url) const {
  for (const std::string& path :
       list.has_paths() ? path_readings(url) : std::vector{std::string()}) {
    if (const auto match = list.find(url, path))
      return Site{site_at(match->host, path.substr(0, match->rank.path)).known, {0}};
  }
  return std::nullopt;
}

std::optional<OwnSites::Site> OwnSites::find(const Url& url) const {
  if (list_) return find_in(*list_, url);
  std::optional<Site> site;
  // The last reading of a path is the one in which no escape hides a step.
  const std::string reading = index_.has_paths() ? path_readings(url).back() : "";
  index_.find(url, reading, [&](std::string_view host, std::string_view path, auto entries) {
    if (host.size() < url.domain().size() && !is_public_suffix(host)) return false;
    // Entries without a label are added last.
    if (entries.front().value.score == 0) return false;
    site = site_at(host, path);
    site->score = entries.front().value.score;
    for (const auto& entry : entries) {
      if (entry.value.score > 0) site->labels.push_back(entry.value.index);
    }
    return false;
  });
  return site;
}

}  // namespace webkind
