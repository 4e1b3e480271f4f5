#include "serve/label_models.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "load_models.h"
#include "serve/service.h"
#include "webkind/formatting.h"

namespace webkind::command {
namespace {

constexpr std::size_t kept_models = 8;
constexpr std::size_t most_categories = 2000;
/// Enough UTF-8 bytes for the 500 characters that a label may have.
constexpr std::size_t most_name_bytes = 2000;

Category category_of(simdjson::dom::element given) {
  if (given.is_string()) return {std::string(given.get_string().value())};
  Category category;
  const std::map<std::string_view, std::string*> parts{{"label", &category.label},
                                                       {"description", &category.description},
                                                       {"parent", &category.parent},
                                                       {"id", &category.id}};
  const auto refuse = [] {
    throw Refusal(400,
                  "a category is a name, or has the strings label, description, parent and id");
  };
  if (!given.is_object()) refuse();
  for (const auto [key, value] : simdjson::dom::object(given)) {
    if (!parts.contains(key) || !value.is_string()) refuse();
    *parts.at(key) = value.get_string().value();
  }
  return category;
}

std::vector<Category> categories_of(simdjson::dom::element labels) {
  if (std::string_view list; labels["list"].get(list) == simdjson::SUCCESS)
    return parse_categories(list);
  if (!labels.is_array()) throw Refusal(400, R"(labels must be a list of categories, or "iab")");
  std::vector<Category> categories;
  for (const auto each : simdjson::dom::array(labels)) {
    if (categories.size() == most_categories)
      throw Refusal(400, fmt::format("labels: there may be {} categories", most_categories));
    categories.push_back(category_of(each));
  }
  return categories;
}

/// A request never names a file of the server's.
Model make(simdjson::dom::element labels, const LabelOptions& options) try {
  if (labels.is_string() && labels.get_string().value() == "iab")
    return Model::from_labels("iab", options);
  const std::vector<Category> categories = categories_of(labels);
  for (const Category& each : categories) {
    if (std::max({each.label.size(), each.parent.size(), each.id.size()}) > most_name_bytes)
      throw Refusal(400, fmt::format("labels: a label, a parent or an id may have {} bytes",
                                     most_name_bytes));
  }
  return Model::from_labels("labels", categories, options);
} catch (const Error& error) {
  throw Refusal(400, std::string("labels: ") + error.what());
}

}  // namespace

Model LabelModels::model_of(simdjson::dom::element labels, Kind kind, bool use_other) {
  const LabelOptions options{kind_of_labels(kind), use_other};
  const std::string key =
      fmt::format("{} {} {}", static_cast<int>(options.kind), use_other, simdjson::minify(labels));
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find(latest_, key, &std::pair<std::string, Model>::first);
  if (known != latest_.end()) {
    latest_.splice(latest_.begin(), latest_, known);
  } else {
    latest_.emplace_front(key, make(labels, options));
    if (latest_.size() > kept_models) latest_.pop_back();
  }
  return latest_.front().second;
}

}  // namespace webkind::command
