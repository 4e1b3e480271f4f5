#include "train/learners/network_task.h"

#include "train/learners/average_learner.h"
#include "train/learners/pooled_learner.h"

namespace webkind {

const TorchModule& torch_module() { return *load_module<TorchModule>(); }

std::unique_ptr<Learner> make_network_learner(const NetworkTask& task) {
  if (trains_on_libtorch(task.settings.type)) return torch_module().make_network_learner(task);
  return task.settings.type == NetworkType::average ? make_average_learner(task)
                                                    : make_pooled_learner(task);
}

}  // namespace webkind
