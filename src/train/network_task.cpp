#include "train/network_task.h"

#include "base/module.h"

namespace webkind {

const TorchModule& torch_module() {
  static const auto& module = load_module<TorchModule>("torch", "training a network");
  return module;
}

std::unique_ptr<Learner> make_network_learner(const NetworkTask& task) {
  return torch_module().make_network_learner(task);
}

}  // namespace webkind
