#include "tasks/image_task.h"

#include "tasks/content.h"
#include "tasks/image_models.h"
#include "tasks/task.h"

namespace webkind {
namespace {

OrFault<ImageDocument> parse(const Item& item, const ReadingOptions& options,
                             const ImageEncoder& encoder) {
  if (item.fault) return *item.fault;
  if (!item.has_bytes()) return Fault::empty(reason::blank);
  return parse_bytes(item, options, [&](const ItemBytes& file) -> OrFault<ImageDocument> {
    auto image = decode_image(file.bytes(), encoder.side());
    if (auto* fault = std::get_if<Fault>(&image)) return std::move(*fault);
    ImageDocument document;
    document.features = encoder.encode(std::get<Image>(image));
    return document;
  });
}

class ImageTask final : public Task {
 public:
  ImageTask(const LoadedModels& loaded, const ClassifierOptions& options)
      : Task(image_kind(), loaded, options),
        images_(ImageModels::among(loaded)),
        beams_(options.beams) {
    for (const auto& model : models()) {
      // A text model reads the caption.
      if (model->info()->kind != Kind::image && !images_.captioner)
        refuse_model(*model->info(), Kind::image);
    }
    images_.encoder = load_encoder(options.encoder, images_.encoder_name);
    report_all({.captions = images_.captioner != nullptr});
  }

  [[nodiscard]] std::size_t batch_size() const override { return 1; }

  void run(Batch& batch) const override {
    std::vector<std::optional<ImageDocument>> images;
    for (Item& item : batch.items) {
      Record& record = open(item, parse(item, options().reading, *images_.encoder), batch, images);
      if (auto& image = images.back(); image && images_.captioner) {
        record.caption = images_.captioner->caption(image->features, beams_);
        image->passages.push_back({record.caption});
      }
    }
    answer(images, [&](std::size_t i, const ImageDocument& image, std::span<Answer> answers) {
      add_predictions(image, answers, batch.records[i]);
    });
  }

 private:
  ImageModels images_;
  std::size_t beams_;
};

}  // namespace

const ItemKind& image_kind() {
  static const ItemKind kind{
      .kind = Kind::image,
      .argument = Argument::image_file,
      .roles = {{"file"}, {"caption"}},
      .model_kinds = {Kind::image, Kind::text, Kind::page},
      .make_task = construct<ImageTask>,
      .parse = [](const Item& item, const ClassifierOptions& options, const ImageEncoder* encoder) {
        return shared_document(parse(item, ReadingOptions::of(options), *encoder));
      }};
  return kind;
}

}  // namespace webkind
