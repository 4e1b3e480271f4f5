#include "tasks/kinds.h"

#include <algorithm>
#include <array>

#include "model/catalogue.h"
#include "tasks/field_task.h"
#include "tasks/form_task.h"
#include "tasks/image_task.h"
#include "tasks/models.h"
#include "tasks/page_task.h"
#include "tasks/text_task.h"
#include "tasks/url_task.h"

namespace webkind {

const ItemKind& item_kind(Kind kind) {
  static const std::array all{&url_kind(),  &text_kind(),  &page_kind(),
                              &form_kind(), &field_kind(), &image_kind()};
  return **std::ranges::find(all, kind, &ItemKind::kind);
}

std::unique_ptr<const Task> make_task(Kind kind, LoadedModels models,
                                      const ClassifierOptions& options) {
  if (models.empty())
    models = load_models(default_model_names(kind, Purpose::general, options.use_url));
  return item_kind(kind).make_task(models, options);
}

}  // namespace webkind
