#include "train/network_task.h"

#include <dlfcn.h>

#include <string>

#include "base/files.h"
#include "webkind/error.h"

namespace webkind {
namespace {

auto* load_module() {
  const auto path = library_folder() / "libwebkind_torch.so";
  void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = module == nullptr ? nullptr : dlsym(module, "webkind_new_network_learner");
  if (entry == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
    const std::string cause = dlerror();
    throw Error("training a network needs the libtorch module, which `scripts/run train` builds (" +
                cause + ")");
  }
  return reinterpret_cast<decltype(&webkind_new_network_learner)>(entry);
}

}  // namespace

std::unique_ptr<Learner> make_network_learner(const NetworkTask& task) {
  static auto* const new_learner = load_module();
  return std::unique_ptr<Learner>(new_learner(task));
}

}  // namespace webkind
