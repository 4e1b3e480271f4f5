// The native half of the Python package. Records cross as the JSON that the command prints, or as
// Arrow arrays.

#include <arrow/c/abi.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <memory>

#include "options/option.h"
#include "webkind/webkind.h"

namespace webkind::python {
namespace {

namespace nb = nanobind;
using Strings = std::vector<std::string>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

std::string json_of(const Record& record) { return to_json(record); }

template <class Element>
std::string json_of(const std::vector<Element>& elements) {
  std::string json = "[";
  for (const Element& element : elements)
    json.append(json.size() > 1 ? "," : "").append(json_of(element));
  return json += ']';
}

template <class Node>
nb::capsule capsule_of(const char* name) {
  return nb::capsule(new Node{}, name, [](void* pointer) noexcept {
    const std::unique_ptr<Node> node(static_cast<Node*>(pointer));
    if (node->release != nullptr) node->release(node.get());
  });
}

/// The two capsules of Arrow's PyCapsule interface.
nb::tuple arrow_of(const Classifier& classifier, const std::vector<Record>& records) {
  const nb::capsule schema = capsule_of<ArrowSchema>("arrow_schema");
  const nb::capsule array = capsule_of<ArrowArray>("arrow_array");
  classifier.export_arrow(records, *static_cast<ArrowSchema*>(schema.data()),
                          *static_cast<ArrowArray*>(array.data()));
  return nb::make_tuple(schema, array);
}

std::vector<Record> next_records(RecordReader& reader) {
  const nb::gil_scoped_release release;
  return reader.next();
}

/// A lone surrogate becomes bytes that do not decode, so it marks its item and fails no batch.
std::string bytes_of(nb::handle item) {
  const auto bytes =
      nb::isinstance<nb::str>(item)
          ? nb::steal<nb::bytes>(PyUnicode_AsEncodedString(item.ptr(), "utf-8", "surrogatepass"))
          : nb::cast<nb::bytes>(item);
  return {bytes.c_str(), bytes.size()};
}

Strings strings_of(const nb::list& items) {
  Strings strings;
  for (const nb::handle item : items) strings.push_back(bytes_of(item));
  return strings;
}

/// A str has been decoded already, whatever charset it declares.
std::vector<HtmlPage> pages_of(const nb::list& items, const nb::list& urls) {
  std::vector<HtmlPage> pages;
  pages.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i)
    pages.push_back(
        {bytes_of(items[i]), bytes_of(urls[i]), nb::isinstance<nb::str>(items[i]) ? "utf-8" : ""});
  return pages;
}

template <class OfKind>
auto classify(const OfKind& classifier, const nb::list& items, const nb::list& urls) {
  if constexpr (std::is_same_v<OfKind, PageClassifier> || std::is_same_v<OfKind, FormClassifier>) {
    const std::vector<HtmlPage> pages = pages_of(items, urls);
    const nb::gil_scoped_release release;
    return classifier.classify(pages);
  } else if constexpr (std::is_same_v<OfKind, TextClassifier>) {
    const Strings texts = strings_of(items);
    const Strings addresses = strings_of(urls);
    const nb::gil_scoped_release release;
    return classifier.classify(texts, addresses);
  } else {
    const Strings strings = strings_of(items);
    const nb::gil_scoped_release release;
    return classifier.classify(strings);
  }
}

/// Each call has a fetcher of its own, so that a store is held only meanwhile. A column of hosts
/// may come from a log, so none of them is trusted.
std::string classify_sites(const SiteClassifier& classifier, const nb::list& pages,
                           const nb::list& urls, const UserSettings& settings, bool fetches) {
  const std::vector<HtmlPage> sites = pages_of(pages, urls);
  const nb::gil_scoped_release release;
  if (!fetches) return json_of(classifier.classify(sites));
  FetchOptions fetching = settings.input.fetching;
  fetching.trust_given_hosts = false;
  return json_of(classifier.classify(sites, Fetcher(fetching, settings.input.store)));
}

/// Labels are a file or "iab", or else each category's label, description, parent and id.
using Labels = std::optional<std::variant<std::string, std::vector<Strings>>>;

Model model_of(const Labels::value_type& labels, const LabelOptions& options) {
  if (const auto* file = std::get_if<std::string>(&labels))
    return Model::from_labels(*file, options);
  std::vector<Category> categories;
  for (const Strings& each : std::get<1>(labels))
    categories.push_back({each.at(0), each.at(1), each.at(2), each.at(3)});
  return Model::from_labels("labels", categories, options);
}

template <class OfKind>
nb::class_<OfKind, Classifier> add_type(nb::module_& module, const char* name) {
  const auto make = [](OfKind* storage, const Strings& names, const UserSettings& settings,
                       const Labels& labels) {
    const ClassifierOptions& options = settings.classifier;
    std::vector<Model> models;
    models.reserve(names.size() + 1);
    for (const std::string& each : names) models.push_back(Model::load(each));
    Kind kind = std::is_same_v<OfKind, UrlClassifier> ? Kind::url : Kind::text;
    if (std::is_same_v<OfKind, FormClassifier>) kind = Kind::form;
    if (labels) models.push_back(model_of(*labels, {kind, options.use_other, options.encoding}));
    new (storage) OfKind(models, options);
  };
  nb::class_<OfKind, Classifier> type(module, name);
  type.def("__init__", make, nb::arg(), nb::arg(), nb::arg().none(), WithoutGil());
  return type;
}

template <class OfKind>
void add_classifier(nb::module_& module, const char* name) {
  auto type = add_type<OfKind>(module, name);
  type.def("classify", [](const OfKind& classifier, const nb::list& items, const nb::list& urls) {
    const auto records = classify(classifier, items, urls);
    const nb::gil_scoped_release release;
    return json_of(records);
  });
  if constexpr (!std::is_same_v<OfKind, FormClassifier>) {
    type.def("classify_where",
             [](const OfKind& classifier, const nb::list& items, const nb::list& urls,
                const std::string& where, const Strings& only) {
               const RecordRule rule(classifier, {.only = only, .where = where});
               const std::vector<Record> records = classify(classifier, items, urls);
               const nb::gil_scoped_release release;
               std::vector<bool> verdicts;
               verdicts.reserve(records.size());
               for (const Record& record : records) verdicts.push_back(rule.holds(record));
               return std::pair(json_of(records), verdicts);
             });
    type.def("classify_arrow",
             [](const OfKind& classifier, const nb::list& items, const nb::list& urls) {
               return arrow_of(classifier, classify(classifier, items, urls));
             });
  }
}

/// Gives the options of the verb site that say how it fetches and where it stores.
std::vector<Option> fetching_options(UserSettings& settings) {
  std::vector<Option> options = options_of("site", settings);
  std::erase_if(options, [&](const Option& option) {
    return option.group != "Fetching" || option.binding.variable == &settings.input.earlier_sites;
  });
  return options;
}

/// Sets one field from words, and gives them back with paths made absolute, since a pickle may be
/// opened in another folder.
Strings set_option(UserSettings& settings, const std::string& name, Strings words, bool may_fetch) {
  std::vector<Option> options = classifier_options(settings);
  if (may_fetch) std::ranges::move(fetching_options(settings), std::back_inserter(options));
  const auto option = std::ranges::find(options, name, &Option::name);
  if (option == options.end()) {
    Strings names;
    for (const Option& each : options) names.emplace_back(each.name);
    throw nb::type_error(
        ("there is no option '" + name + "'" + suggestion_for(name, names)).c_str());
  }
  if (option->binding.arity != Binding::Arity::several && words.size() != 1)
    throw nb::type_error((name + " takes one value").c_str());
  for (std::string& word : words) {
    if (option->binding.is_path && !word.empty()) word = std::filesystem::absolute(word);
  }
  try {
    option->binding.parse(words);
  } catch (const UsageError& error) {
    throw UsageError(name + ": " + error.what());
  }
  return words;
}

void add_all(nb::module_& module) {
  const nb::exception<Error> error(module, "Error");
  const nb::exception<UsageError> usage_error(module, "UsageError", error);
  module.attr("version") = version();
  module.attr("corpus_models") = Model::defaults(Kind::text, Purpose::corpus);
  module.attr("record_schema") = record_schema();
  nb::class_<UserSettings>(module, "UserSettings").def(nb::init<>()).def("set", set_option);
  nb::class_<RecordReader>(module, "RecordReader")
      .def("next", [](RecordReader& reader) { return json_of(reader.next()); }, WithoutGil());
  nb::class_<Classifier>(module, "Classifier")
      .def("model_names", &Classifier::model_names)
      .def("blank_record", &Classifier::blank_record)
      .def("next_arrow",
           [](const Classifier& classifier, RecordReader& reader) {
             return arrow_of(classifier, next_records(reader));
           })
      .def("read", [](const Classifier& classifier, const std::filesystem::path& path) {
        return classifier.read({.arguments = {path}});
      });
  add_classifier<UrlClassifier>(module, "UrlClassifier");
  add_classifier<TextClassifier>(module, "TextClassifier");
  add_classifier<ImageClassifier>(module, "ImageClassifier");
  add_classifier<PageClassifier>(module, "PageClassifier");
  add_classifier<FormClassifier>(module, "FormClassifier");
  add_type<SiteClassifier>(module, "SiteClassifier").def("classify_sites", classify_sites);
}

}  // namespace
}  // namespace webkind::python

// Both findings are inside nanobind's macro.
// NOLINTNEXTLINE(performance-unnecessary-value-param,modernize-avoid-c-arrays)
NB_MODULE(_core, module) { webkind::python::add_all(module); }
