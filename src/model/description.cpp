#include "model/description.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "formats/json/json.h"
#include "model/kind_traits.h"
#include "webkind/error.h"

namespace webkind {
namespace {

// The names are in the order of their enumerations.
constexpr auto network_names =
    std::to_array<std::string_view>({"none", "features", "average", "pooled", "cnn", "gru", "bigru",
                                     "cnn-bigru", "bilstm-attention", "bilstm-mean", "bilstm-max"});
constexpr auto smoothing_names =
    std::to_array<std::string_view>({"add-one", "good-turing", "interpolation", "kneser-ney"});

/// Finds the row of `table` that the metadata names under `key`.
template <class Table, class Name = std::identity>
auto find_named(const Archive& archive, const std::string& key, const Table& table,
                Name name = {}) {
  const auto found = std::ranges::find(table, archive.entry(key), name);
  if (found == table.end()) {
    throw Error(fmt::format("its {} is '{}', which this webkind cannot classify with", key,
                            archive.entry(key)));
  }
  return found;
}

Preprocessing read_preprocessing(simdjson::dom::element json) {
  const auto size = [&](const char* key, std::size_t most) {
    const std::uint64_t value = json[key];
    if (value > most) throw Error(fmt::format("its {} is out of range", key));
    return value;
  };
  // A file that lacks one of these keys does without that step.
  const auto has = [&](const char* key) { return json[key].error() != simdjson::NO_SUCH_FIELD; };
  const auto is_on = [&](const char* key) { return has(key) && json[key].get_bool().value(); };
  return {.steps = {.split_words = json["split_words"],
                    .drop_stop_words = json["drop_stop_words"],
                    .lemmatise = is_on("lemmatise"),
                    .stem = json["stem"],
                    .correct_spelling = json["correct_spelling"]},
          .max_words = size("max_words", max_words_limit),
          .hash_bits = size("hash_bits", max_hash_bits),
          .shortest_ngram = size("shortest_ngram", max_ngram_length),
          .longest_ngram = size("longest_ngram", max_ngram_length),
          .character_rows = size("character_rows", std::size_t{1} << max_hash_bits),
          .extension_rounds =
              has("extension_rounds") ? size("extension_rounds", max_extension_rounds) : 0,
          .markup = is_on("markup"),
          .page_title = is_on("page_title"),
          .address = is_on("address"),
          .style = is_on("style"),
          .verbatim = is_on("verbatim"),
          .sampled = is_on("sampled"),
          .multilingual = is_on("multilingual")};
}

void read_label_space(const Archive& archive, ModelInfo& info) {
  info.is_tree = archive.metadata.contains("tree");
  info.has_other = archive.metadata.contains("other");
  if (archive.metadata.contains("ids")) {
    info.ids = parse_json_array(archive.entry("ids")).value_or(std::vector<std::string>());
    if (info.ids.size() != info.labels.size()) throw Error("its ids are malformed");
  }
  if (!archive.tensors.contains("label_thresholds")) return;
  const auto thresholds =
      require<float>(archive.tensors, "label_thresholds", {info.labels.size()}).values<float>();
  info.label_thresholds.assign(thresholds.begin(), thresholds.end());
  info.is_multi_label = true;
}

void write_label_space(const ModelInfo& info, Archive& archive) {
  archive.metadata["labels"] = json_array(info.labels);
  if (info.is_tree) archive.metadata["tree"] = "true";
  if (info.has_other) archive.metadata["other"] = "true";
  if (!info.ids.empty()) archive.metadata["ids"] = json_array(info.ids);
  if (!info.label_thresholds.empty())
    archive.tensors["label_thresholds"] = Tensor::of(info.label_thresholds);
}

/// Gives the earliest version whose readers would overlook nothing in the model.
int format_version_of(const Description& model, const Tensors& tensors) {
  const Preprocessing& preprocessing = model.preprocessing;
  if (model.info.kind == Kind::form && preprocessing.address && !preprocessing.markup) return 5;
  if (preprocessing.verbatim || model.is_sharpened || tensors.contains("own_labels")) return 4;
  if (preprocessing.address || preprocessing.style || tensors.contains("prior_shift") ||
      model.info.architecture == labels_architecture)
    return 3;
  return std::max(traits_of(model.info.kind).first_format_version,
                  preprocessing.multilingual ? 2 : 1);
}

}  // namespace

ModelInfo read_info(const Archive& archive) {
  const Kind kind = find_named(archive, "kind", all_kind_traits(), &KindTraits::name)->kind;
  return {.name = archive.entry("name"),
          .kind = kind,
          .architecture = archive.entry("architecture"),
          .card = archive.entry("card"),
          .checksum = archive.metadata.contains("checksum") ? archive.entry("checksum") : ""};
}

void write_info(const ModelInfo& info, Archive& archive) {
  archive.metadata["kind"] = name_of(info.kind);
  archive.metadata["name"] = info.name;
  archive.metadata["architecture"] = info.architecture;
  archive.metadata["card"] = info.card;
}

ModelInfo read_classifier_info(const Archive& archive) {
  ModelInfo info = read_info(archive);
  if (archive.metadata.contains("form_type")) info.form_type = archive.entry("form_type");
  info.labels = parse_json_array(archive.entry("labels")).value_or(std::vector<std::string>());
  if (info.labels.size() < 2 || info.labels.size() > limits::labels) {
    throw Error("its labels are malformed");
  }
  read_label_space(archive, info);
  double sure = 0;
  simdjson::dom::parser parser;
  if (parser.parse(archive.entry("thresholds"))["sure"].get(sure) != simdjson::SUCCESS)
    throw Error("its thresholds are malformed");
  info.sure_threshold = static_cast<float>(sure);
  return info;
}

void write_classifier_info(const ModelInfo& info, Archive& archive) {
  write_info(info, archive);
  if (!info.form_type.empty()) archive.metadata["form_type"] = info.form_type;
  write_label_space(info, archive);
  archive.metadata["thresholds"] = fmt::format(R"({{"sure":{}}})", info.sure_threshold);
}

Description Description::read(const Archive& archive) {
  Description description{.info = read_classifier_info(archive)};
  const ModelInfo& info = description.info;
  description.network = network_named(*find_named(archive, "network", network_names));
  description.is_sharpened = info.is_tree && archive.metadata.contains("sharpened");
  try {
    simdjson::dom::parser parser;
    description.preprocessing = read_preprocessing(parser.parse(archive.entry("preprocessing")));
  } catch (const simdjson::simdjson_error&) {
    throw Error("its preprocessing is malformed");
  }
  Preprocessing& preprocessing = description.preprocessing;
  if (preprocessing.multilingual)
    preprocessing.own_languages =
        parse_json_array(archive.entry("own_languages")).value_or(std::vector<std::string>());
  const bool has_pixels = traits_of(info.kind).has_pixels;
  if (has_pixels != (description.network == NetworkType::features))
    throw Error("its network does not fit its kind");
  if (has_pixels) {
    preprocessing.encoder = archive.entry("encoder");
  } else if ((description.network == NetworkType::none && preprocessing.hash_bits == 0) ||
             preprocessing.max_words == 0) {
    throw Error("it reads nothing");
  }
  return description;
}

void Description::write(Archive& archive) const {
  const WordSteps& steps = preprocessing.steps;
  const int version = format_version_of(*this, archive.tensors);
  write_classifier_info(info, archive);
  archive.metadata["network"] = name_of(network);
  if (traits_of(info.kind).has_pixels) archive.metadata["encoder"] = preprocessing.encoder;
  if (archive.tensors.contains("own_labels")) archive.metadata["remembers_rows"] = "true";
  if (is_sharpened) archive.metadata["sharpened"] = "true";
  archive.metadata["preprocessing"] = fmt::format(
      R"({{"split_words":{},"drop_stop_words":{},"stem":{},"correct_spelling":{},"max_words":{},)"
      R"("hash_bits":{},"shortest_ngram":{},"longest_ngram":{},"character_rows":{},)"
      R"("lemmatise":{},"extension_rounds":{},"markup":{},"page_title":{},"multilingual":{}{}{}{}}})",
      steps.split_words, steps.drop_stop_words, steps.stem, steps.correct_spelling,
      preprocessing.max_words, preprocessing.hash_bits, preprocessing.shortest_ngram,
      preprocessing.longest_ngram, preprocessing.character_rows, steps.lemmatise,
      preprocessing.extension_rounds, preprocessing.markup, preprocessing.page_title,
      preprocessing.multilingual,
      version >= 3
          ? fmt::format(R"(,"address":{},"style":{})", preprocessing.address, preprocessing.style)
          : "",
      preprocessing.verbatim ? R"(,"verbatim":true)" : "",
      preprocessing.sampled ? R"(,"sampled":true)" : "");
  if (preprocessing.multilingual)
    archive.metadata["own_languages"] = json_array(preprocessing.own_languages);
  if (version > 1) archive.metadata["format_version"] = std::to_string(version);
}

std::string_view name_of(Kind kind) { return traits_of(kind).name; }

std::string_view name_of(NetworkType type) {
  return network_names.at(static_cast<std::size_t>(type));
}

std::string_view name_of(Smoothing smoothing) {
  return smoothing_names.at(static_cast<std::size_t>(smoothing));
}

NetworkType network_named(std::string_view name) {
  const auto* found = std::ranges::find(network_names, name);
  return found == network_names.end() ? NetworkType::none
                                      : static_cast<NetworkType>(found - network_names.begin());
}

}  // namespace webkind
