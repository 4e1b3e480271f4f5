#pragma once

#include <simdjson.h>

#include <map>
#include <set>
#include <string>

#include "report/local_time.h"
#include "webkind/options.h"

namespace webkind {

/// Counts the requests of a proxy's log by site, by hour and by person.
class Traffic {
 public:
  explicit Traffic(const ReportOptions& options)
      : clock_(options.timezone), is_anonymous_(options.anonymise) {}

  /// Returns false for a record that is not from a log.
  bool add(simdjson::dom::element record);

  /// Gives "null" where there was no request.
  [[nodiscard]] std::string json() const;

 private:
  /// A host with what was made of it. Its paths can differ in that, and then it is several sites.
  struct Site {
    std::string host;
    bool is_local = false;
    std::string label;
    /// Either "known" or "guessed".
    std::string basis;
    bool is_sure = false;
    /// Says whether the filter matches the site, and the list that decided, if one did.
    bool matches = false;
    std::string list;

    auto operator<=>(const Site&) const = default;
  };

  struct Counts {
    std::size_t requests = 0;
    std::size_t denied = 0;
  };

  struct Visits {
    Counts all;
    double score = 0;
    /// Counts by user id. Nobody is noted for an unsure guess.
    std::map<std::size_t, Counts> by_person;
  };

  struct Person {
    std::size_t number = 0;
    std::size_t requests = 0;
  };

  [[nodiscard]] std::string site_json(const Site& site, const Visits& visits) const;
  [[nodiscard]] std::string categories_json() const;
  [[nodiscard]] std::string people_json() const;

  LocalTime clock_;
  bool is_anonymous_;
  std::map<Site, Visits> sites_;
  std::map<std::string, Person> people_;
  std::set<std::string> clients_;
  std::map<std::string, std::size_t> by_hour_;
  std::string first_minute_;
  std::string last_minute_;
  std::size_t without_site_ = 0;
};

}  // namespace webkind
