// The native half of the Python package. Records cross as the JSON that the command prints.

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <mutex>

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

/// A lone surrogate makes a bad item, not a failed batch.
std::string bytes_of(nb::handle item) {
  const auto bytes =
      nb::isinstance<nb::str>(item)
          ? nb::steal<nb::bytes>(PyUnicode_AsEncodedString(item.ptr(), "utf-8", "replace"))
          : nb::cast<nb::bytes>(item);
  return {bytes.c_str(), bytes.size()};
}

template <class OfKind>
std::string classify_strings(const OfKind& classifier, const nb::list& items) {
  Strings strings;
  for (const nb::handle item : items) strings.push_back(bytes_of(item));
  const nb::gil_scoped_release release;
  return json_of(classifier.classify(strings));
}

/// A str has been decoded already, whatever charset it declares.
template <class OfKind>
std::string classify_pages(const OfKind& classifier, const nb::list& pages, const nb::list& urls) {
  std::vector<HtmlPage> items;
  items.reserve(pages.size());
  for (std::size_t i = 0; i < pages.size(); ++i)
    items.push_back(
        {bytes_of(pages[i]), bytes_of(urls[i]), nb::isinstance<nb::str>(pages[i]) ? "utf-8" : ""});
  const nb::gil_scoped_release release;
  return json_of(classifier.classify(items));
}

template <class OfKind>
nb::class_<OfKind, Classifier> add_classifier(nb::module_& module, const char* name) {
  const auto make = [](OfKind* place, const Strings& names, const ClassifierOptions& options) {
    std::vector<Model> models;
    models.reserve(names.size());
    for (const std::string& each : names) models.push_back(Model::load(each));
    new (place) OfKind(models, options);
  };
  return nb::class_<OfKind, Classifier>(module, name).def("__init__", make, WithoutGil());
}

void add_options(nb::module_& module) {
  nb::enum_<ImageUse>(module, "ImageUse")
      .value("auto", ImageUse::automatic)
      .value("always", ImageUse::always)
      .value("never", ImageUse::never);
  nb::class_<ClassifierOptions>(module, "Options")
      .def(nb::init<>())
      .def_rw("threads", &ClassifierOptions::threads)
      .def_rw("use_url", &ClassifierOptions::use_url)
      .def_rw("encoding", &ClassifierOptions::encoding)
      .def_rw("explain", &ClassifierOptions::explain)
      .def_rw("top", &ClassifierOptions::top)
      .def_rw("components", &ClassifierOptions::components)
      .def_rw("images", &ClassifierOptions::images)
      .def_rw("encoder", &ClassifierOptions::encoder)
      .def_rw("tags", &ClassifierOptions::tags)
      .def_rw("use_known", &ClassifierOptions::use_known)
      .def_rw("known", &ClassifierOptions::known);
}

void add_all(nb::module_& module) {
  const nb::exception<Error> error(module, "Error");
  const nb::exception<UsageError> usage_error(module, "UsageError", error);
  module.attr("version") = version();
  add_options(module);
  nb::class_<RecordReader>(module, "RecordReader")
      .def("next", [](RecordReader& reader) { return json_of(reader.next()); }, WithoutGil());
  nb::class_<Classifier>(module, "Classifier")
      .def("model_names", &Classifier::model_names)
      .def("read", [](const Classifier& classifier, const std::filesystem::path& path) {
        return classifier.read({.arguments = {path}});
      });
  add_classifier<UrlClassifier>(module, "UrlClassifier")
      .def("classify", classify_strings<UrlClassifier>);
  add_classifier<TextClassifier>(module, "TextClassifier")
      .def("classify", classify_strings<TextClassifier>);
  add_classifier<ImageClassifier>(module, "ImageClassifier")
      .def("classify", classify_strings<ImageClassifier>);
  add_classifier<PageClassifier>(module, "PageClassifier")
      .def("classify", classify_pages<PageClassifier>);
  add_classifier<FormClassifier>(module, "FormClassifier")
      .def("classify", classify_pages<FormClassifier>);
}

}  // namespace
}  // namespace webkind::python

// NOLINTNEXTLINE(performance-unnecessary-value-param,modernize-avoid-c-arrays): inside nanobind's
// macro
NB_MODULE(_core, module) { webkind::python::add_all(module); }
