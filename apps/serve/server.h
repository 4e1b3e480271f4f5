#pragma once

#include <functional>

#include "load_models.h"
#include "service.h"

namespace webkind::command {

/// Serves until SIGTERM or SIGINT, and then gives the requests that are under way their grace time.
/// SIGHUP loads the models again. The server's address and each reload go to `reading.on_warning`.
void serve(ServeOptions options, const ModelSources& sources, const ClassifierOptions& reading);

}  // namespace webkind::command
