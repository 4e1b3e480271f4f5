#include <memory>

#include "rules/short_forms.h"
#include "run/pipeline.h"
#include "webkind/classifiers.h"

namespace webkind {

RecordRule::RecordRule(const Classifier& classifier, const OutputOptions& options)
    : pipeline_(classifier.pipeline_),
      rule_(std::make_shared<const Rule>(rule_to_keep(options, pipeline_->task().rule_names()))) {}

bool RecordRule::holds(const Record& record) const { return rule_->holds(record); }

}  // namespace webkind
