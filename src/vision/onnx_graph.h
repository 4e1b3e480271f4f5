#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace webkind {

struct OnnxNode {
  std::string_view operation;
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
};

/// The nodes of an ONNX model's graph, which point into `model`. Throws Error if it is malformed.
std::vector<OnnxNode> nodes_of(std::string_view model);

/// Makes the value of this name one more output of the graph.
void expose_value(std::string& model, std::string_view name);

}  // namespace webkind
