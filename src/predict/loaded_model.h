#pragma once

#include <memory>
#include <vector>

#include "webkind/record.h"

namespace webkind {

/// Whatever a model file holds, once it is loaded. It never changes, so threads share it.
struct LoadedModel {
  LoadedModel(const LoadedModel&) = delete;
  LoadedModel& operator=(const LoadedModel&) = delete;
  virtual ~LoadedModel() = default;

  [[nodiscard]] const std::shared_ptr<const ModelInfo>& info() const { return info_; }

 protected:
  explicit LoadedModel(std::shared_ptr<const ModelInfo> info) : info_(std::move(info)) {}

 private:
  std::shared_ptr<const ModelInfo> info_;
};

using LoadedModels = std::vector<std::shared_ptr<const LoadedModel>>;
using ModelInfos = std::vector<std::shared_ptr<const ModelInfo>>;

}  // namespace webkind
