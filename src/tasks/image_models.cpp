#include "tasks/image_models.h"

#include "predict/trained_predictor.h"
#include "webkind/error.h"

namespace webkind {

ImageModels ImageModels::among(const LoadedModels& models) {
  ImageModels found;
  for (const auto& model : models) {
    if (model->info()->kind != Kind::image) continue;
    const auto captioner = std::dynamic_pointer_cast<const Captioner>(model);
    if (captioner && found.captioner) throw UsageError("name at most one captioner");
    if (captioner) found.captioner = captioner;
    const std::string& name =
        captioner ? captioner->encoder()
                  : dynamic_cast<const TrainedPredictor&>(*model).reader().preprocessing().encoder;
    if (!found.encoder_name.empty() && name != found.encoder_name)
      throw UsageError("the image models were trained on different encoders; run them apart");
    found.encoder_name = name;
  }
  return found;
}

}  // namespace webkind
