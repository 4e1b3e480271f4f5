#include "report/digest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "annotate/counts.h"
#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "combine/deciding_components.h"
#include "formats/json/json.h"
#include "record/record_json.h"
#include "record/schema.h"
#include "report/json_fields.h"
#include "report/local_host.h"
#include "web/addresses/credentials.h"
#include "web/addresses/url.h"

namespace webkind {
namespace {

using simdjson::dom::element;

std::vector<Prediction> predictions_of(element holder) {
  std::vector<Prediction> predictions;
  simdjson::dom::object by_model;
  if (holder["predictions"].get(by_model) != simdjson::SUCCESS) return predictions;
  for (const auto [name, said] : by_model) {
    if (said.is_null()) continue;
    predictions.push_back(
        {.model = std::make_shared<const ModelInfo>(ModelInfo{.name = std::string(name)}),
         .label = text_of(said, "label"),
         .score = static_cast<float>(said["score"].get_double().value()),
         .sure = said["sure"].get_bool().value()});
  }
  return predictions;
}

std::vector<Component> components_of(element record) {
  std::vector<Component> components;
  simdjson::dom::array all;
  if (record["components"].get(all) != simdjson::SUCCESS) return components;
  for (const element each : all) {
    Component component{.text = text_of(each, "text"),
                        .weight = static_cast<float>(each["weight"].get_double().value()),
                        .is_outlier = each["outlier"].is_bool(),
                        .predictions = predictions_of(each),
                        .source = text_of(each, "src"),
                        .caption = text_of(each, "caption")};
    for (const ComponentType type :
         {ComponentType::title, ComponentType::description, ComponentType::image}) {
      if (text_of(each, "type") == name_of(type)) component.type = type;
    }
    components.push_back(std::move(component));
  }
  return components;
}

/// Gives the host of a record that is plainly about an address. Any other input, and any line that
/// could not be read, may name a person, and an IP address may be a client's.
std::string anonymous_input(element record) {
  const std::string input = text_of(record, "input");
  const bool is_of_a_url = text_of(record, "status") == "ok" && !record["language"].is_string() &&
                           !record["caption"].is_string() && !record["form_index"].is_number() &&
                           !contains(input, " ");
  const auto parsed = parse_url(is_web_address(input) || is_of_a_url ? input : "");
  const Url* url = std::get_if<Url>(&parsed);
  return url != nullptr && !url->host_is_ip_address() && !is_local(*url)
             ? std::string(url->unicode_host())
             : "(left out)";
}

/// Only what is named here gets into the row, so a new field of records cannot leak.
std::string anonymous_row(element record, std::vector<Prediction> predictions) {
  std::string row;
  append_json(row, {.input = anonymous_input(record),
                    .reason = text_of(record, "reason"),
                    .predictions = std::move(predictions),
                    .language = text_of(record, "language")});
  return row;
}

/// Kept columns hold addresses as the user wrote them.
// NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth
std::string json_without_credentials(element value, std::string_view left_out_key = {}) {
  if (value.is_string()) return json_string(without_credentials(value.get_string().value()));
  std::vector<std::string> parts;
  if (simdjson::dom::object object; value.get(object) == simdjson::SUCCESS) {
    for (const auto [key, each] : object) {
      if (left_out_key.empty() || key != left_out_key)
        parts.push_back(json_string(key) + ':' + json_without_credentials(each));
    }
    return '{' + join(parts, ",") + '}';
  }
  if (simdjson::dom::array array; value.get(array) == simdjson::SUCCESS) {
    for (const element each : array) parts.push_back(json_without_credentials(each, left_out_key));
    return '[' + join(parts, ",") + ']';
  }
  return simdjson::minify(value);
}

template <class Map, class Format>
std::string json_object(const Map& map, Format format) {
  std::vector<std::string> members;
  members.reserve(map.size());
  for (const auto& [key, value] : map) members.push_back(json_string(key) + ':' + format(value));
  return '{' + join(members, ",") + '}';
}

std::string number(std::size_t count) { return std::to_string(count); }

}  // namespace

std::string start_of_text(std::string_view text) {
  constexpr std::size_t shown_characters = 200;
  // A password that the cut would split must be gone before it.
  const std::string start =
      without_credentials(collapsed(first_characters(trim(text), 8 * shown_characters)));
  return std::string(first_characters(start, shown_characters));
}

// A rule is the user's own text, which an anonymous report has none of.
void Digest::add_dropped(const AnnotationSummary& counts) {
  if (!is_anonymous_) add_up(shards_, counts);
}

bool Digest::add(std::string_view json) try {
  const element result = parser_.parse(json.data(), json.size());
  if (result["model"].is_string() &&
      (result["confusion"].is_array() || result["bleu"].is_array())) {
    evaluations_.push_back(simdjson::minify(result));
    return true;
  }
  if (!result["input"].is_string() || !result["status"].is_string()) return false;
  if (!traffic_.add(result)) add_record(result);
  return true;
} catch (const simdjson::simdjson_error&) {
  return false;
}

void Digest::add_record(element record) {
  Record brief{.input = without_credentials(text_of(record, "input")),
               .predictions = predictions_of(record)};
  const std::vector<Component> components = components_of(record);
  ++records_;
  if (const std::string reason = text_of(record, "reason"); !reason.empty()) ++reasons_[reason];
  if (const std::string language = text_of(record, "language"); !language.empty())
    ++languages_[language];
  if (!std::ranges::all_of(brief.predictions, &Prediction::sure)) ++unsure_;
  for (const Prediction& prediction : brief.predictions) {
    auto& [all, sure] = shares_[prediction.model->name][prediction.label];
    ++all;
    sure += prediction.sure ? 1 : 0;
  }
  if (rows_.size() == limits::report_rows) return;
  if (is_anonymous_) {
    rows_.push_back(anonymous_row(record, std::move(brief.predictions)));
    return;
  }
  std::string& row = rows_.emplace_back();
  append_json(row, with_deciding_components(brief, components));
  row.pop_back();
  for (const char* key : {"reason", "error", "language", "caption", "form_index", "method",
                          "action", "fields", "query_url", "columns", "warnings"}) {
    // A report is passed around, and a field's value may be a session's token.
    const std::string_view left_out = std::string_view(key) == "fields" ? "value" : "";
    if (element value; record[key].get(value) == simdjson::SUCCESS)
      row += fmt::format(",\"{}\":{}", key, json_without_credentials(value, left_out));
  }
  if (const std::string text = text_of(record, "text"); !text.empty())
    row += ",\"text\":" + json_string(start_of_text(text));
  row += '}';
}

std::string Digest::json(const std::string& title) const {
  const auto of_model = [](const auto& labels) {
    return json_object(
        labels, [](auto counts) { return fmt::format("[{},{}]", counts.first, counts.second); });
  };
  std::vector<std::string> dropped;
  dropped.reserve(shards_.dropped.size());
  for (const auto& [rule, tally] : shards_.dropped)
    dropped.push_back(fmt::format("[{},{}]", json_string(rule), tally.documents));
  return fmt::format(
      R"({{"title":{},"records":{},"unsure":{},"reasons":{},"languages":{},"documents":{},"dropped":[{}],"shares":{},"traffic":{},"evaluations":[{}],"rows":[{}]}})",
      json_string(is_anonymous_ ? "Report" : title), records_, unsure_,
      json_object(reasons_, number), json_object(languages_, number), shards_.all.documents,
      fmt::join(dropped, ","), json_object(shares_, of_model), traffic_.json(),
      fmt::join(evaluations_, ","), fmt::join(rows_, ",\n"));
}

}  // namespace webkind
