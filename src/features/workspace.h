#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "features/document_tokens.h"
#include "features/passages.h"
#include "nn/input.h"
#include "webkind/record.h"

namespace webkind {

/// Keeps buffers that have been used, for whoever needs one next.
template <class Buffer>
class Spares {
 public:
  /// Gives the buffer that came back last, with whatever it held, or else a new one.
  Buffer take() {
    if (spares_.empty()) return {};
    Buffer buffer = std::move(spares_.back());
    spares_.pop_back();
    return buffer;
  }

  void give_back(Buffer buffer) {
    if (spares_.size() < most_spares) spares_.push_back(std::move(buffer));
  }

 private:
  /// Enough for a batch with a few models. The limit holds where more comes back than is taken.
  static constexpr std::size_t most_spares = 2048;

  std::vector<Buffer> spares_;
};

/// The memory that one thread uses again for batch after batch, so that an item allocates next to
/// nothing. What is taken and never given back, such as a record for the caller, is simply owned.
struct Workspace {
  static Workspace& of_thread();

  /// Copies a short text into a spare string.
  std::string copy_of(std::string_view text);
  /// Takes back the memory of records that have been written, and leaves none.
  void recycle(std::vector<Record>& records);

  Spares<TokenLists> token_lists;
  Spares<std::vector<Input>> encoded_words;
  Spares<Passages> passages;
  Spares<std::vector<float>> scores;
  /// The spare vectors of the next two members are empty.
  Spares<std::vector<Prediction>> predictions;
  Spares<std::vector<std::string>> string_lists;

  /// What a predictor is scoring: documents by index, their tokens and their inputs. `inputs` may
  /// be longer than the others.
  std::vector<std::size_t> indices;
  std::vector<const Tokens*> tokens;
  std::vector<Input> inputs;

 private:
  void give_back(std::string& text);
  void give_back(std::vector<std::string>& list);

  Spares<std::string> strings_;
};

}  // namespace webkind
