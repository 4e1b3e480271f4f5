#include "base/module.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fnmatch.h>

#include <fstream>

#include "base/files.h"
#include "webkind/error.h"

namespace webkind {

namespace {

/// Preloads a module's dependencies. The Python package installs them through its extras, and lists
/// where they are.
void load_needs(const std::filesystem::path& module) {
  std::ifstream patterns(module.string() + ".needs");
  for (std::string pattern; std::getline(patterns, pattern);) {
    const std::filesystem::path wanted = module.parent_path() / pattern;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(wanted.parent_path(), ignored)) {
      if (fnmatch(wanted.filename().c_str(), entry.path().filename().c_str(), 0) == 0)
        dlopen(entry.path().c_str(), RTLD_LAZY | RTLD_GLOBAL);
    }
  }
}

}  // namespace

const void* find_module(const ModuleName& name) {
  const auto path = library_folder() / fmt::format("libwebkind_{}.so", name.file);
  load_needs(path);
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* entry = module == nullptr ? nullptr : dlsym(module, "webkind_module");
  if (entry != nullptr) return entry;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
  const std::string cause = dlerror();
  if (name.package == nullptr || !std::filesystem::exists(path.string() + ".needs"))
    throw Error(fmt::format("{} needs webkind's {} module, which scripts/run builds ({})",
                            name.purpose, name.file, cause));
  const std::filesystem::path prefix = library_folder().parent_path();
  const std::string target = exists(prefix / "__init__.py")
                                 ? ""
                                 : fmt::format("--target '{}' ", (prefix / "extras").string());
  throw Error(fmt::format("{} needs an extra; get it with: pip install {}{}", name.purpose, target,
                          name.package));
}

}  // namespace webkind
