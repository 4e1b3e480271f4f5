#pragma once

#include "record/field.h"
#include "tasks/task.h"

namespace webkind {

/// Says which optional parts the records of a task have.
inline RecordShape shape_of(const Task& task) {
  const auto& options = task.options();
  const bool is_of_urls = task.kind().argument == Argument::address;
  return {.models = task.reported_models(),
          .tags = task.tag_names(),
          .warnings = task.kind().comes_as_html(),
          .forms = task.gives_forms(),
          .captions = task.gives_captions(),
          .decisions = is_of_urls && !options.filter.is_empty(),
          .components = options.components,
          .main_text = options.main_text,
          .words = options.explain,
          .top = options.top > 0,
          .new_classes = options.new_classes > 0};
}

}  // namespace webkind
