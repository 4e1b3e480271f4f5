#pragma once

#include <string_view>
#include <vector>

#include "model/description.h"
#include "nn/ngram_network.h"
#include "predict/predictor.h"

namespace webkind {

/// Adds what a student reads of an address: "^host/path$", with the host and the path as its parts.
/// Returns false, and adds nothing, for an address without any letter.
bool add_url(const Url& url, bool reads_path, NgramTexts& texts);

/// A URL model that has learnt a trained one's scores on millions of addresses. It gets nearly the
/// same from their bytes, with no word splitter.
class UrlStudent final : public Predictor {
 public:
  static constexpr std::string_view architecture = "student";

  /// Throws Error, with the cause alone, where the archive is no whole student.
  UrlStudent(const Archive& archive, ModelInfo info);

  /// Stores all that a student has beside its network.
  static void store(const Predictor& teacher, bool reads_path, Archive& archive);

  void answer(DocumentBatch& documents, std::span<Answer> answers) const override;
  [[nodiscard]] std::vector<DecidingWord> explain(const Document& document,
                                                  std::size_t label) const override;
  [[nodiscard]] float prior(std::size_t label) const override {
    return priors_.values<float>()[label];
  }

 private:
  NgramNetwork network_;
  Tensor priors_;
  bool reads_path_;
};

}  // namespace webkind
