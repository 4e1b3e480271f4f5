#include "train/learners/network_task.h"

namespace webkind {

const TorchModule& torch_module() { return *load_module<TorchModule>(); }

std::unique_ptr<Learner> make_network_learner(const NetworkTask& task) {
  return torch_module().make_network_learner(task);
}

}  // namespace webkind
