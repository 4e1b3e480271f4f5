#include "tasks/text_task.h"

#include <algorithm>

#include "base/option_names.h"
#include "base/utf8.h"
#include "features/workspace.h"
#include "tasks/content.h"
#include "tasks/task.h"
#include "tasks/text_facts.h"
#include "web/html/charset.h"

namespace webkind {
namespace {

/// The buffer of a longer text is freed, so that a thread does not hold it for good.
constexpr std::size_t longest_spare_text = 64UL * 1024;

OrFault<TextDocument> document_of(std::string_view text, std::string_view url) {
  if (auto fault = fault_of_text(text)) return std::move(*fault);
  TextDocument document;
  document.passages = Workspace::of_thread().passages.take();
  document.passages.clear();
  document.passages.push_back({text});
  if (!url.empty()) document.address = usable_url(url);
  return document;
}

OrFault<TextDocument> parse_text(const Item& item, const ReadingOptions& options, bool uses_url,
                                 Warnings* warnings = nullptr) {
  if (item.fault) return *item.fault;
  const std::string_view url = uses_url ? std::string_view(item.url) : "";
  if (!item.has_bytes()) {
    if (warnings != nullptr && !is_utf8(item.text())) warnings->has_bad_bytes = true;
    return document_of(item.text(), url);
  }
  const auto parse_file = [&](ItemBytes& file) -> OrFault<TextDocument> {
    const bool is_named = !options.encoding.empty();
    std::string buffer;
    const std::string_view text =
        decode(file.bytes(), is_named ? options.encoding : "UTF-8", buffer, file.warnings());
    if (!is_named && (is_binary(text) || file.warnings().has_bad_bytes))
      return Fault::error(reason::unreadable,
                          with_options("not UTF-8 text; name its charset with `encoding`"));
    return document_of(text, url);
  };
  return parse_bytes(item, options, parse_file, warnings);
}

class TextTask final : public Task {
 public:
  TextTask(const LoadedModels& models, const ClassifierOptions& options)
      : Task(text_kind(), models, options), languages_(language_tables()) {
    report_all({.word_counts = true});
  }

  [[nodiscard]] std::size_t batch_size() const override { return 48; }

  void run(Batch& batch) const override {
    const bool uses_url =
        options().reading.use_url && std::ranges::any_of(models(), &Predictor::reads_address);
    // A few texts at a time, so that all that is made of them stays in the processor's cache.
    constexpr std::size_t bytes_at_a_time = 12000;
    std::vector<std::optional<TextDocument>> texts;
    std::size_t bytes = 0;
    for (Item& item : batch.items) {
      Record& record =
          open(item, parse_text(item, options().reading, uses_url, &item.warnings), batch, texts);
      auto& text = texts.back();
      if (text) bytes += text->passages.front().text.size();
      describe(text, record);
      if (bytes < bytes_at_a_time && &item != &batch.items.back()) continue;
      classify(texts, std::span(batch.records).last(texts.size()));
      texts.clear();
      bytes = 0;
    }
  }

 private:
  /// Drops the text if it is junk.
  void describe(std::optional<TextDocument>& text, Record& record) const {
    if (!text) return;
    const std::string_view whole = text->passages.front().text;
    const TextProfile profile = profile_of(whole);
    add_word_counts(profile, record);
    if (const auto junk = junk_in(whole, profile, models())) {
      junk->mark(record);
      text.reset();
    } else if (languages_) {
      add_language(*text, *languages_, record);
    }
  }

  void classify(std::vector<std::optional<TextDocument>>& texts, std::span<Record> records) const {
    answer(texts, [&](std::size_t i, const TextDocument& text, std::span<Answer> answers) {
      add_predictions(text, answers, records[i]);
    });
    for (auto& text : texts) {
      if (text && text->passages.front().text.size() <= longest_spare_text)
        Workspace::of_thread().passages.give_back(std::move(text->passages));
    }
  }

  std::shared_ptr<const Multilingual> languages_;
};

}  // namespace

const ItemKind& text_kind() {
  static const ItemKind kind{
      .kind = Kind::text,
      .argument = Argument::text,
      .roles = {{"text", "file"}, {}},
      .model_kinds = {Kind::text, Kind::page},
      .make_task = construct<TextTask>,
      .parse = [](const Item& item, const ClassifierOptions& options, const ImageEncoder*) {
        return shared_document(parse_text(item, ReadingOptions::of(options), options.use_url));
      }};
  return kind;
}

}  // namespace webkind
