#pragma once

#include <span>
#include <string>
#include <vector>

namespace webkind {

struct CaptionOutcome {
  std::string caption;
  std::vector<std::string> references;
};

/// BLEU-1 to BLEU-4 over all outcomes together (Papineni et al.), as the COCO scorer has them:
/// without smoothing, and with the length of each caption held against its closest reference.
std::vector<double> bleu(std::span<const CaptionOutcome> outcomes);

}  // namespace webkind
