#pragma once

namespace webkind {

/// The `webkind_module` of libwebkind_NAME.so, which lies beside the library. Heavy dependencies
/// stand behind modules, so that only the work that needs one pays for its start.
/// Throws Error, saying that `purpose` needs it, where it cannot be loaded.
const void* find_module(const char* name, const char* purpose);

template <class Interface>
const Interface& load_module(const char* name, const char* purpose) {
  return *static_cast<const Interface*>(find_module(name, purpose));
}

}  // namespace webkind
