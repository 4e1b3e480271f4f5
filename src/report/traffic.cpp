#include "report/traffic.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/strings.h"
#include "formats/json/json.h"
#include "model/site_labels.h"
#include "report/json_fields.h"
#include "report/local_host.h"
#include "web/addresses/url.h"

namespace webkind {
namespace {

using simdjson::dom::element;
using Found = simdjson::simdjson_result<element>;

template <class Value>
Value value_or(Found found, Value otherwise) {
  Value value = otherwise;
  return found.get(value) == simdjson::SUCCESS ? value : otherwise;
}

/// Gives the answer of site-categories, or else that of the first model.
Found answer_of(element record) {
  const Found categories = record["predictions"][site_categories_name];
  simdjson::dom::object all;
  if (categories.is_object() || record["predictions"].get(all) != simdjson::SUCCESS ||
      all.size() == 0)
    return categories;
  return all.at_key(all.begin().key());
}

/// A record without a decision gets that of the Squid helper's defaults.
bool matches(element record, Found answer) {
  if (record["decision"].is_object()) return value_or(record["decision"]["match"], false);
  double score = 0;
  for (const char* label : usual_match) score += value_or(answer["scores"][label], 0.0);
  return score >= FilterOptions().threshold;
}

}  // namespace

bool Traffic::add(element record) {
  const Found columns = record["columns"];
  if (!columns["time"].is_string() || !columns["client"].is_string()) return false;
  const auto minute = clock_.minute_of(text_of(columns, "time"));
  if (!minute) return false;
  if (first_minute_.empty() || *minute < first_minute_) first_minute_ = *minute;
  last_minute_ = std::max(last_minute_, *minute);
  ++by_hour_[minute->substr(0, minute->size() - 2) + "00"];
  const std::string user = text_of(columns, "user");
  Person& person =
      people_.try_emplace(user.empty() ? text_of(columns, "client") : user, people_.size())
          .first->second;
  ++person.requests;
  if (is_anonymous_) clients_.insert(to_lower(text_of(columns, "client")));

  const auto url = parse_url(text_of(record, "input"));
  if (!std::holds_alternative<Url>(url)) {
    ++without_site_;
    return true;
  }
  const Found answer = answer_of(record);
  const Site site{.host = std::string(std::get<Url>(url).unicode_host()),
                  .is_local = is_local(std::get<Url>(url)),
                  .label = text_of(answer, "label"),
                  .basis = answer["known"].is_object() ? "known" : "guessed",
                  .is_sure = value_or(answer["sure"], false),
                  .matches = matches(record, answer),
                  .list = std::filesystem::path(text_of(record["decision"], "file")).filename()};
  Visits& visits = sites_[site];
  visits.score = std::max(visits.score, value_or(answer["score"], 0.0));
  const auto count = [&](Counts& counts) {
    ++counts.requests;
    if (value_or(record["denied"], false)) ++counts.denied;
  };
  count(visits.all);
  if (site.is_sure || (site.matches && !site.list.empty())) count(visits.by_person[person.number]);
  return true;
}

std::string Traffic::site_json(const Site& site, const Visits& visits) const {
  std::vector<std::string> people;
  if (!is_anonymous_) {
    for (const auto& [person, counts] : visits.by_person)
      people.push_back(fmt::format("[{},{},{}]", person, counts.requests, counts.denied));
  }
  // A device can be asked for by its own address, and a list can be named after a person.
  const bool hides_host = is_anonymous_ && (clients_.contains(site.host) || site.is_local);
  const bool hides_list = is_anonymous_ && !site.list.empty();
  return fmt::format(
      R"({{"host":{},"label":{},"score":{},"basis":"{}","sure":{},"match":{},"list":{},)"
      R"("requests":{},"denied":{},"users":{},"people":[{}]}})",
      json_string(hides_host ? "(a local device)" : site.host), json_string(site.label),
      visits.score, site.basis, site.is_sure, site.matches,
      json_string(hides_list ? "one of your own" : site.list), visits.all.requests,
      visits.all.denied, visits.by_person.size(), fmt::join(people, ","));
}

std::string Traffic::categories_json() const {
  std::map<std::string, std::pair<std::size_t, std::set<std::size_t>>> categories;
  for (const auto& [site, visits] : sites_) {
    if (!site.is_sure) continue;
    auto& [requests, users] = categories[site.label];
    requests += visits.all.requests;
    for (const auto& [person, counts] : visits.by_person) users.insert(person);
  }
  std::vector<std::string> rows;
  rows.reserve(categories.size());
  for (const auto& [label, counts] : categories)
    rows.push_back(
        fmt::format("[{},{},{}]", json_string(label), counts.first, counts.second.size()));
  return fmt::format("[{}]", fmt::join(rows, ","));
}

std::string Traffic::people_json() const {
  if (is_anonymous_) return "[]";
  std::vector<std::string> rows(people_.size());
  for (const auto& [name, person] : people_)
    rows[person.number] =
        fmt::format(R"({{"name":{},"requests":{}}})", json_string(name), person.requests);
  return fmt::format("[{}]", fmt::join(rows, ","));
}

std::string Traffic::json() const {
  if (by_hour_.empty()) return "null";
  std::vector<std::string> sites;
  sites.reserve(sites_.size());
  for (const auto& [site, visits] : sites_) sites.push_back(site_json(site, visits));
  std::vector<std::string> hours;
  hours.reserve(by_hour_.size());
  for (const auto& [hour, requests] : by_hour_)
    hours.push_back(fmt::format(R"(["{}",{}])", hour, requests));
  return fmt::format(
      R"({{"zone":{},"from":"{}","to":"{}","users":{},"without_site":{},"hours":[{}],)"
      R"("labels":{},"categories":{},"people":{},"sites":[{}]}})",
      json_string(clock_.zone_name()), first_minute_, last_minute_, people_.size(), without_site_,
      fmt::join(hours, ","), json_array({site_labels().begin(), site_labels().end()}),
      categories_json(), people_json(), fmt::join(sites, ",\n"));
}

}  // namespace webkind
