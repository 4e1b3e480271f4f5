#include "web/extraction/main_text.h"

#include <span>
#include <vector>

#include "base/reused.h"
#include "base/utf8.h"
#include "web/extraction/block_writer.h"
#include "web/extraction/choice.h"
#include "web/extraction/layout.h"
#include "web/extraction/model.h"
#include "web/extraction/rendering.h"

namespace webkind {

MainText::MainText(const Html& html) {
  extraction::read_layout(html.outline(), *layout_);
  const Reused<std::vector<float>> scores;
  extraction::BlockModel::shipped().score(*layout_, *scores);
  is_kept_ = extraction::choose_blocks(*layout_, *scores);
}

MainText::MainText(const Page& page) {
  layout_->boxes.emplace_back();
  extraction::BlockWriter writer(*layout_);
  for (const Paragraph& paragraph : std::span(page.paragraphs).first(page.topic_paragraphs)) {
    if (paragraph.region != Region::content) continue;
    writer.add_prose({paragraph.text}, false);
    writer.end_block(false);
  }
  is_kept_.assign(layout_->blocks.size(), true);
}

std::string MainText::render(TextFormat format) const {
  return extraction::render(*layout_, is_kept_, format);
}

bool MainText::has_prose(std::size_t characters) const {
  std::size_t found = 0;
  for (std::size_t i = 0; i < is_kept_.size() && found < characters; ++i) {
    const extraction::Block& block = layout_->blocks[i];
    if (is_kept_[i] && !block.is_link()) found += count_characters(layout_->text_of(block));
  }
  return found >= characters;
}

}  // namespace webkind
