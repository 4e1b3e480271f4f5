#pragma once

#include <functional>

#include "service.h"

namespace webkind::command {

/// Serves until SIGTERM or SIGINT, and then finishes the requests that are under way.
/// `on_listening` is told the server's address.
void serve(const ServeOptions& options, const std::vector<Model>& models,
           const ClassifierOptions& reading,
           const std::function<void(const std::string&)>& on_listening);

}  // namespace webkind::command
