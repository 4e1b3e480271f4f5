#include "nn/merge_network.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "nn/kernels.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Every word makes a caption less likely, so without this length bonus the shortest would always
/// win.
constexpr float reward_of_word = 1;

struct Continuation {
  float log_probability = 0;
  std::size_t beam = 0;
  std::uint32_t word = 0;
};

/// Keeps `best` sorted, and at most `count` long.
void offer(Continuation continuation, std::size_t count, std::vector<Continuation>& best) {
  best.insert(std::ranges::upper_bound(best, continuation.log_probability, std::greater(),
                                       &Continuation::log_probability),
              continuation);
  if (best.size() > count) best.pop_back();
}

}  // namespace

MergeNetwork::MergeNetwork(const Tensors& tensors, std::size_t rows)
    : gates_of_words_(tensors, "network.table", rows),
      width_(gates_of_words_.width() / 4),
      gate_bias_(require<float>(tensors, "network.table.bias", {4 * padded(width_)})),
      gates_of_state_(tensors, "network.lstm", padded(width_), 4 * width_),
      from_image_(tensors, "network.image", any_size, any_size),
      from_state_(tensors, "network.state", width_, from_image_.outputs()),
      output_(tensors, "network.output", from_image_.outputs(), rows) {
  if (width_ != padded(width_) || rows <= unknown + 1) throw Error("the captioner is malformed");
}

Matrix MergeNetwork::project(std::span<const float> features) const {
  Matrix image(1, from_image_.inputs());
  set_row(image, 0, features);
  return from_image_.apply(image);
}

Matrix MergeNetwork::advance(std::span<Beam> beams, const Matrix& image) const {
  Matrix states(beams.size(), width_);
  for (std::size_t i = 0; i < beams.size(); ++i) set_row(states, i, beams[i].lstm[0]);
  const Matrix of_states = gates_of_state_.apply(states);
  for (std::size_t i = 0; i < beams.size(); ++i) {
    auto& [words, unused, lstm] = beams[i];
    std::vector<float> of_word(gate_bias_.values<float>().begin(),
                               gate_bias_.values<float>().end());
    gates_of_words_.add_rows(std::array{WeightedRow{words.empty() ? boundary : words.back()}},
                             of_word.data());
    kernels::lstm_step(of_word.data(), of_states.data(i), width_, lstm.data(1), lstm.data(0));
    set_row(states, i, lstm[0]);
  }
  Matrix merged = from_state_.apply(states);
  for (std::size_t i = 0; i < beams.size(); ++i)
    std::ranges::transform(merged[i], image[0], merged.data(i), std::multiplies());
  kernels::relu(merged.data(), merged.rows() * merged.stride());
  Matrix next = output_.apply(merged);
  for (std::size_t i = 0; i < beams.size(); ++i) kernels::softmax(next.data(i), next.width());
  return next;
}

std::vector<std::uint32_t> MergeNetwork::search(std::span<const float> features,
                                                std::size_t beams) const {
  const Matrix image = project(features);
  std::vector<Beam> running{{.lstm = Matrix(2, width_)}};
  Beam finished{.log_probability = -INFINITY};
  for (std::size_t length = 0; length < longest_caption && !running.empty(); ++length) {
    const Matrix next = advance(running, image);
    std::vector<Continuation> best;
    for (std::size_t beam = 0; beam < running.size(); ++beam) {
      const float so_far = running[beam].log_probability + reward_of_word;
      for (std::uint32_t word = length == 0 ? unknown : boundary; word < next.width(); ++word) {
        const float total = so_far + std::log(next[beam][word]);
        if (word != unknown && (best.size() < beams || total > best.back().log_probability))
          offer({total, beam, word}, beams, best);
      }
    }
    std::vector<Beam> continued;
    for (const auto& [total, beam, word] : best) {
      if (word != boundary) {
        continued.push_back({running[beam].words, total, running[beam].lstm});
        continued.back().words.push_back(word);
      } else if (total > finished.log_probability) {
        finished = {running[beam].words, total, {}};
      }
    }
    beams = continued.size();
    running = std::move(continued);
  }
  return finished.words.empty() ? running.front().words : finished.words;
}

float MergeNetwork::log_probability(std::span<const float> features,
                                    std::span<const std::uint32_t> words) const {
  const Matrix image = project(features);
  Beam beam{.lstm = Matrix(2, width_)};
  for (std::size_t i = 0; i <= words.size(); ++i) {
    const std::uint32_t word = i < words.size() ? words[i] : boundary;
    beam.log_probability += std::log(advance({&beam, 1}, image)[0][word]);
    beam.words.push_back(word);
  }
  return beam.log_probability;
}

}  // namespace webkind
