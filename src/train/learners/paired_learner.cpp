#include "train/learners/paired_learner.h"

#include <future>
#include <stop_token>
#include <utility>

#include "webkind/error.h"

namespace webkind {
namespace {

class PairedLearner final : public Learner {
 public:
  PairedLearner(std::unique_ptr<Learner> validated,
                std::function<std::unique_ptr<Learner>()> make_final)
      : validated_(std::move(validated)), make_final_(std::move(make_final)) {}

  // Progress is reported on the caller's thread, where it may throw to end the training.
  void train_epoch(const std::function<void(double)>& on_fraction) override {
    std::stop_source stop;
    auto other = std::async(std::launch::async, [&] {
      if (!final_) final_ = make_final_();
      final_->train_epoch([&](double /*fraction*/) {
        if (stop.stop_requested()) throw Error("training was stopped");
      });
    });
    try {
      validated_->train_epoch(on_fraction);
    } catch (...) {
      stop.request_stop();
      throw;
    }
    other.get();
  }

  Matrix logits(const Selection& examples) override { return validated_->logits(examples); }
  void store(Tensors& tensors) override { final_->store(tensors); }

 private:
  std::unique_ptr<Learner> validated_;
  std::function<std::unique_ptr<Learner>()> make_final_;
  std::unique_ptr<Learner> final_;
};

}  // namespace

std::unique_ptr<Learner> make_paired_learner(std::unique_ptr<Learner> validated,
                                             std::function<std::unique_ptr<Learner>()> make_final) {
  return std::make_unique<PairedLearner>(std::move(validated), std::move(make_final));
}

}  // namespace webkind
