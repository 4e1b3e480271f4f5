#include "combine/url_help.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "model/catalogue.h"
#include "model/kind_traits.h"

namespace webkind {
namespace {

// Exponents below 1, because an address and its page repeat each other's words.
constexpr float text_exponent = 0.6F;
constexpr float url_exponent = 0.4F;
constexpr float least_probability = 1e-6F;

}  // namespace

UrlHelp::UrlHelp(const Predictor& text_model, const Predictor& url_model) {
  const auto& text_labels = text_model.info()->labels;
  const auto& url_labels = url_model.info()->labels;
  for (std::size_t in_text = 0; in_text < text_labels.size(); ++in_text) {
    const auto found = std::ranges::find(url_labels, text_labels[in_text]);
    if (found == url_labels.end()) continue;
    const auto in_url = static_cast<std::size_t>(found - url_labels.begin());
    shared_.push_back({in_text, in_url, std::max(url_model.prior(in_url), least_probability)});
  }
}

bool UrlHelp::is_possible(const Predictor& text_model, const Predictor& url_model) {
  const ModelInfo& text = *text_model.info();
  const ModelInfo& url = *url_model.info();
  const auto is_shared = [&](const std::string& label) { return is_among(label, url.labels); };
  return traits_of(text.kind).is_prose && url.kind == Kind::url && !text_model.reads_main_text() &&
         role_of(url) != ModelRole::site_categories && role_of(text) != ModelRole::reads_address &&
         std::ranges::count_if(text.labels, is_shared) >= 2;
}

float UrlHelp::url_share() { return url_exponent / (url_exponent + text_exponent); }

void UrlHelp::apply(const Scores& of_url, Scores& of_text) const {
  float before = 0;
  float after = 0;
  for (const SharedLabel& label : shared_) {
    float& score = of_text[label.in_text];
    before += score;
    // How common a label was among the training URLs says nothing of this page.
    const float lift = std::max(of_url[label.in_url], least_probability) / label.url_share;
    score =
        std::pow(std::max(score, least_probability), text_exponent) * std::pow(lift, url_exponent);
    after += score;
  }
  for (const SharedLabel& label : shared_) of_text[label.in_text] *= before / after;
}

}  // namespace webkind
