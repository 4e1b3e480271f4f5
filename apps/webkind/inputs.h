#pragma once

#include <functional>

#include "webkind/options.h"

namespace webkind::command {

/// A shell turns "--input *.csv" into one input and many arguments. This makes inputs of those that
/// are files, and without --input warns where one is taken for a text or a URL.
void sort_inputs(InputOptions& input, bool takes_files,
                 const std::function<void(const std::string&)>& warn);

}  // namespace webkind::command
