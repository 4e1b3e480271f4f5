#pragma once

#include <simdjson.h>

#include <list>
#include <mutex>
#include <string>

#include "webkind/webkind.h"

namespace webkind::command {

/// Makes models from the labels that requests bring, and keeps the latest. Threads share it.
class LabelModels {
 public:
  /// `labels` is "iab", or an array of names or of objects. Throws Refusal for anything else.
  Model model_of(simdjson::dom::element labels, Kind kind, bool use_other);

 private:
  /// Models are made one at a time, so that such requests cannot take all cores from the others.
  std::mutex mutex_;
  std::list<std::pair<std::string, Model>> latest_;
};

}  // namespace webkind::command
