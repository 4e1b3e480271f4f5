#pragma once

#include <memory>

#include "run/pipeline.h"
#include "site/site_input.h"

namespace webkind {

/// Opens the input of any classifier. Only one of sites fills in the tally.
inline RunInput open_input(
    const Pipeline& pipeline, const InputOptions& input,
    const std::shared_ptr<SiteTally>& tally = std::make_shared<SiteTally>()) {
  const auto* of_sites = dynamic_cast<const SiteTask*>(&pipeline.task());
  return of_sites == nullptr ? pipeline.open(input) : open_sites(*of_sites, input, tally);
}

}  // namespace webkind
