#include "base/module.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "base/files.h"
#include "webkind/error.h"

namespace webkind {

const void* find_module(const char* name, const char* purpose) {
  const auto path = library_folder() / fmt::format("libwebkind_{}.so", name);
  void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* entry = module == nullptr ? nullptr : dlsym(module, "webkind_module");
  if (entry != nullptr) return entry;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
  throw Error(fmt::format("{} needs webkind's {} module ({})", purpose, name, dlerror()));
}

}  // namespace webkind
