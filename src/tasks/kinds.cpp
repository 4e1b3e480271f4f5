#include "tasks/kinds.h"

#include <algorithm>

#include "tasks/field_task.h"
#include "tasks/form_task.h"
#include "tasks/image_task.h"
#include "tasks/models.h"
#include "tasks/page_task.h"
#include "tasks/text_task.h"
#include "tasks/url_task.h"

namespace webkind {
namespace {

struct Registration {
  const ItemKind& (*kind)();
  std::vector<std::string> default_models;
  /// These are defaults too, unless the options withhold the address.
  std::vector<std::string> address_models;
  /// These have joined the defaults later, and so come last.
  std::vector<std::string> newer_models;
};

const Registration& registration_of(Kind kind) {
  static const std::vector<Registration> all{
      {url_kind, {"url-topics", "url-kids"}, {}, {"site-categories"}},
      {text_kind, {"text-topics"}},
      {page_kind, {"text-topics"}, {"url-topics"}, {"page-type"}},
      {form_kind, {"form-type", "form-domain"}, {}, {"field-role"}},
      {field_kind, {"field-role"}},
      {image_kind, {"captioner"}},
  };
  return *std::ranges::find(all, kind, [](const Registration& each) { return each.kind().kind; });
}

}  // namespace

const ItemKind& item_kind(Kind kind) { return registration_of(kind).kind(); }

std::vector<std::string> default_model_names(Kind kind, const ClassifierOptions& options) {
  const Registration& registration = registration_of(kind);
  std::vector<std::string> names = registration.default_models;
  if (options.use_url) std::ranges::copy(registration.address_models, std::back_inserter(names));
  std::ranges::copy(registration.newer_models, std::back_inserter(names));
  return names;
}

std::unique_ptr<const Task> make_task(Kind kind, LoadedModels models,
                                      const ClassifierOptions& options) {
  if (models.empty()) models = load_models(default_model_names(kind, options));
  return item_kind(kind).make_task(models, options);
}

}  // namespace webkind
