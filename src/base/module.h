#pragma once

#include "webkind/export.h"

namespace webkind {

struct ModuleName {
  /// The module is libwebkind_FILE.so, which lies beside the library.
  const char* file = nullptr;
  /// A message names the work that needs the module, and the package that pip installs for it.
  const char* purpose = nullptr;
  const char* package = nullptr;
};

/// The module's `webkind_module`. Heavy dependencies stand behind modules, so that only the work
/// that needs one pays for its start. Throws Error, with what to install, where it cannot be
/// loaded.
const void* find_module(const ModuleName& name);

template <class Interface>
const Interface* load_module() {
  static const void* const module = find_module(Interface::name);
  return static_cast<const Interface*>(module);
}

}  // namespace webkind
