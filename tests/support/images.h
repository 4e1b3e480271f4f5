#pragma once

#include "support/support.h"
#include "vision/encoder.h"

namespace webkind {

/// For the tests that need DINOv2-small in the Hugging Face cache.
class WithEncoder : public testing::Test {
 protected:
  void SetUp() override {
    const std::string missing = error_of([&] { encoder = load_encoder({}); });
    if (!missing.empty()) GTEST_SKIP() << missing;
  }

  std::shared_ptr<const ImageEncoder> encoder;
};

}  // namespace webkind
