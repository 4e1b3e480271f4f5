#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace webkind {

/// Says what a model reads.
enum class Kind : std::uint8_t { url, text, page, form, image, field };

/// The metadata of a model file.
struct ModelInfo {
  std::string name;
  Kind kind = Kind::url;
  std::string architecture;
  std::vector<std::string> labels;
  /// Minimum score of a sure prediction.
  float sure_threshold = 0;
  /// Markdown: what the model is for, what it was trained on, and its terms.
  std::string card;
  /// For a form model, the type of form that it is about, such as "search"; empty for all forms.
  std::string form_type;
  /// Says whether several labels can apply at once, so that predictions have `labels`.
  bool is_multi_label = false;
  /// Says whether it is a shipped model, or a copy of one.
  bool is_shipped = false;
  /// Checksum of the model file, which tells two models of one name apart.
  std::string checksum;
  /// For a model from `train --multi-label`, the minimum score at which each label applies.
  std::vector<float> label_thresholds;
  /// Says whether the labels are paths in a tree, such as "Sports > Tennis".
  bool is_tree = false;
  /// The id of each label, if the taxonomy has ids.
  std::vector<std::string> ids;
  /// Says whether the last label stands for what fits none of the others.
  bool has_other = false;
};

enum class WordOrigin : std::uint8_t { text, url, extension, markup };

/// A word that counted as evidence for a label.
struct DecidingWord {
  std::string word;
  /// The word's share of all evidence for the label.
  float weight = 0;
  WordOrigin origin = WordOrigin::text;
};

/// The entry of a table of sites that gave an answer.
struct KnownEntry {
  /// A host or a suffix. In the user's own table it can have a path.
  std::string entry;
  /// The lists that the entry comes from, or the user's file.
  std::vector<std::string> sources;
};

/// What a site's category rests on: a table of known sites, the site's pages, or its name alone.
enum class Evidence : std::uint8_t { known, page, name };

/// One model's answer for one item.
struct Prediction {
  std::shared_ptr<const ModelInfo> model;
  std::string label;
  /// The calibrated probability of `label`.
  float score = 0;
  bool sure = false;
  /// The probability of each of `model->labels`, in their order. In a tree, a label's probability
  /// includes its descendants'.
  std::vector<float> scores;
  /// Under ClassifierOptions::explain, the words that decided, the weightiest first.
  std::optional<std::vector<DecidingWord>> words;
  /// Under ClassifierOptions::top and new_classes: the best labels, and the best that the page's
  /// meta keywords lack.
  std::optional<std::vector<std::string>> top;
  std::optional<std::vector<std::string>> new_classes;
  /// For a multi-label model, every label that applies, the best first.
  std::vector<std::string> labels;
  /// Set if the site was found in a table of known sites, rather than guessed.
  std::optional<KnownEntry> known;
  /// The label's id, if the taxonomy has ids.
  std::string id;
  /// For a model that was made from labels, the item's topic vector, at unit length.
  std::vector<float> embedding;
  /// Set by site-categories.
  std::optional<Evidence> from;
  /// Says whether the model was trained on this very item, so that `label` is the user's own.
  bool is_own_label = false;
  /// Says whether `scores` is written, as ClassifierOptions::scores asks.
  bool shows_scores = true;
};

enum class ComponentType : std::uint8_t { title, description, paragraph, image };

/// A part of a page that is classified on its own.
struct Component {
  ComponentType type = ComponentType::paragraph;
  /// For an image, the `alt` text.
  std::string text;
  float weight = 1;
  /// Says whether the component was left out of some model's combined answer.
  bool is_outlier = false;
  std::vector<Prediction> predictions;
  /// For an image, the start of its address and, if its pixels were read, its caption.
  std::string source;
  std::string caption;
};

/// A tag of ClassifierOptions::tags. Tags defined with `and` or `or` hold from a score of 0.5.
struct Tag {
  std::string name;
  float score = 0;
};

struct FormField {
  std::string name;
  /// An input's or button's type, or "select" or "textarea".
  std::string type;
  std::string label;
  std::string placeholder;
  /// The options of a drop-down, unless it has more than 30.
  std::vector<std::string> options;
  /// `id`, `autocomplete` and `required` are the attributes as written in the markup.
  std::string id;
  std::string autocomplete;
  bool required = false;
  /// Says what the field is for, such as "email". Buttons and hidden fields have no role.
  std::string role;
  float role_score = 0;
  /// A CSS selector that finds this field alone.
  std::string selector;
  /// The value that the field starts with. A password's is never given.
  std::string value;
  bool checked = false;
  bool disabled = false;
  /// Says whether the markup hides the field or an element around it.
  bool hidden = false;
  /// The legend of the fieldset that holds the field.
  std::string legend;
  /// What each of `options` sends.
  std::vector<std::string> option_values;
  std::string pattern;
  std::optional<std::size_t> maxlength;
};

struct Form {
  /// The `action` attribute as written in the page.
  std::string action;
  /// "get", "post" or "dialog".
  std::string method;
  std::vector<FormField> fields;
  /// For a search form that uses GET: the address that it calls, with "{query}" for what is typed.
  std::string query_url;
  /// For a form in a frame: a CSS selector of the frame in its page.
  std::string frame;
};

/// Says whether a web filter matches a URL, and what decided that.
struct Decision {
  bool matches = false;
  /// The file and line of the entry that decided; empty where the models did.
  std::string list;
  std::size_t line = 0;
  /// Where models decided: the sum over the labels to match, or under a policy the label's score.
  float score = 0;
  /// The label for which the URL matches, and else that of its site. Under a policy it is "unknown"
  /// for a site without one.
  std::string label;
  /// Says whether the label was guessed, and comes from no table of known sites.
  bool is_guess = false;
  /// Name of the policy in force; empty under FilterOptions::match.
  std::string policy;
};

enum class Status : std::uint8_t { ok, empty, error };

/// An item's position in a table, a store or an archive.
struct Source {
  std::string file;
  /// Counts from 1, without the header and empty rows; in a store, the page's number.
  std::size_t row = 0;
  /// In an archive, in place of the row: where the record, or the frame that holds it, starts.
  std::optional<std::uint64_t> offset;
  std::string record_id;
  /// In an archive, the record's WARC-Date.
  std::string date;
};

/// A cell of the input that is carried through to the output.
struct Column {
  std::string name;
  std::string value;
  /// Says whether `value` is a JSON number, boolean, null, array or object rather than a string.
  bool is_json = false;
};

/// The result for one item.
struct Record {
  std::string input;
  Status status = Status::ok;
  /// Unless the status is ok, a stable code such as "bad_url". A site that is answered from its
  /// name is ok, and has here and in `error` why its pages could not be read.
  std::string reason;
  /// With Status::error, the cause in words.
  std::string error;
  std::vector<Prediction> predictions;
  std::optional<Source> source;
  std::vector<Column> columns;
  /// For a form: its index on the page, from 0, and what it holds.
  std::optional<std::size_t> form_index;
  std::optional<Form> form;
  /// A page's components, under ClassifierOptions::components.
  std::vector<Component> components;
  /// For an image, what the captioner says.
  std::string caption;
  std::vector<Tag> tags;
  /// A page's meta keywords. Only a store shows them.
  std::string keywords;
  /// For a page or a text: ISO 639-1, or "und" where it is none that webkind knows.
  std::string language;
  /// The filter's decision on a URL, under ClassifierOptions::filter.
  std::optional<Decision> decision;
  /// Says whether a proxy's log has the request as denied.
  bool was_denied = false;
  /// A page's title and main text, under ClassifierOptions::main_text. Each paragraph is on a line
  /// of its own.
  std::optional<std::string> title;
  std::optional<std::string> text;
  /// What is amiss with an item that was still read: "truncated" where it was cut off before it
  /// reached us, and "bad_bytes" where some of it did not decode.
  std::vector<std::string> warnings;
  /// For a URL that wraps another, as a translation proxy does: the address within, which the
  /// predictions and the decision are about.
  std::string target;
  /// For a site: the addresses of the pages that its answer was read from.
  std::optional<std::vector<std::string>> pages;
  /// The probability that `language` is right.
  std::optional<float> language_score;
  /// For a text or a main text: its number of words, and the share of them that stand in a line or
  /// a run of five words that came before.
  std::optional<std::size_t> words;
  std::optional<float> repetition;
  /// Says whether a browser drew the page.
  bool is_rendered = false;

  /// Returns null where the model of this name gave no answer.
  [[nodiscard]] const Prediction* prediction_of(std::string_view model_name) const {
    for (const Prediction& prediction : predictions) {
      if (prediction.model->name == model_name) return &prediction;
    }
    return nullptr;
  }
};

}  // namespace webkind
