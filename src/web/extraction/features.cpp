#include "web/extraction/features.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <initializer_list>

#include "base/strings.h"
#include "web/content/seen_texts.h"

namespace webkind::extraction {
namespace {

constexpr float least_candidate_evidence = -3.25F;
constexpr int top_level = feature_levels - 1;

std::uint8_t level(float value) {
  return static_cast<std::uint8_t>(std::clamp(static_cast<int>(value), 0, top_level));
}
std::uint8_t level_of_odds(float log_odds) { return level((log_odds * 3) + 16); }
std::uint8_t level_of_share(float part, float whole) { return level(32 * part / (whole + 1)); }

/// Two levels for each doubling.
std::uint8_t level_of_count(std::uint32_t count) {
  constexpr std::uint32_t bits_of_one = 127 * 2;
  const std::uint32_t bits = std::bit_cast<std::uint32_t>(static_cast<float>(count + 1)) >> 22U;
  return static_cast<std::uint8_t>(std::min<std::uint32_t>(bits - bits_of_one, top_level));
}

std::uint8_t flag(bool value) { return static_cast<std::uint8_t>(value); }

/// Orders the ways in which a text ends, from a sentence's to a fragment's.
std::uint8_t level_of_ending(std::string_view text) {
  const char last = text.back();
  if (!is_ascii(last)) {
    if (text.ends_with("…")) return 5;
    if (text.ends_with("？") || text.ends_with("؟")) return 1;
    return text.ends_with("。") || text.ends_with("”") || text.ends_with("।") ? 0 : 3;
  }
  if (last == ']' || (last == '.' && text.size() > 1 && text[text.size() - 2] == '.')) return 5;
  if (last == '.' || last == '!' || last == '"') return 0;
  if (last == '?') return 1;
  if (last == ':') return 2;
  return is_digit(last) ? 4 : 3;
}

}  // namespace

BlockFeatures::BlockFeatures(const Layout& layout, const Evidence& evidence)
    : layout_(&layout), evidence_(&evidence) {
  add_up_blocks();
  describe_boxes();
  describe_page();
}

float BlockFeatures::mass_in(std::size_t first, std::size_t end) const {
  return static_cast<float>((*running_)[end].mass - (*running_)[first].mass);
}

float BlockFeatures::bytes_in(std::size_t first, std::size_t end) const {
  return static_cast<float>((*running_)[end].bytes - (*running_)[first].bytes);
}

void BlockFeatures::add_up_blocks() {
  SeenTexts seen(layout_->blocks.size());
  Running sum;
  for (std::uint32_t i = 0; i < layout_->blocks.size(); ++i) {
    const Block& block = layout_->blocks[i];
    const float odds = evidence_->blocks[i].all;
    sum.evidence = level_of_odds(odds);
    sum.size = level_of_count(block.size());
    sum.is_repeat = !block.is_hidden && !seen.add(layout_->text_of(block));
    if (!block.is_hidden && layout_->is_within(block, headings)) {
      sum.heading = i + 1;
      if (layout_->is_within(block, tags(Tag::h1))) sum.headline = i + 1;
    }
    running_->push_back(sum);
    if (block.is_hidden) continue;
    sum.bytes += block.size();
    sum.link_bytes += block.link_bytes;
    if (odds > least_candidate_evidence && !sum.is_repeat)
      sum.mass += static_cast<float>(block.size()) / (1 + std::exp(-odds));
  }
  running_->push_back(sum);
  mass_ = static_cast<float>(sum.mass);
}

void BlockFeatures::describe_boxes() {
  std::vector<Group>& groups = *groups_;
  groups.resize(layout_->boxes.size());
  for (std::uint32_t i = 0; i < groups.size(); ++i) {
    const Box& box = layout_->boxes[i];
    const Box& parent = layout_->boxes[box.parent];
    const Group& around = groups[box.parent];
    Group& group = groups[i];
    group.trunk = around.trunk;
    const float own = evidence_->boxes[i].own;
    group.least_evidence = std::min(around.least_evidence, own);
    group.most_evidence = std::max(around.most_evidence, own);
    const std::uint32_t uses = box.classes == 0 ? 0 : layout_->names[box.classes].uses;
    const float mass = mass_in(box.first, box.end);
    if (2 * mass > mass_) {
      // What counts of the evidence is that of the boxes which part a block from the main text.
      group.trunk = core_ = i;
      group.least_evidence = group.most_evidence = 0;
    }
    if (i > 0 && box.first == parent.first && box.end == parent.end) {
      group.outer = around.outer;
      group.features = around.features;
      group.features[5] = std::max(around.features[5], level_of_count(uses));
      continue;
    }
    group.outer = box.parent;
    if (mass == 0) continue;
    const float bytes = bytes_in(box.first, box.end);
    const std::uint32_t links = (*running_)[box.end].link_bytes - (*running_)[box.first].link_bytes;
    group.features = {level_of_count(static_cast<std::uint32_t>(bytes)),
                      level_of_count(box.end - box.first),
                      level_of_share(static_cast<float>(links), bytes),
                      level_of_share(mass, bytes),
                      level(32 * std::sqrt(mass / (mass_ + 1))),
                      level_of_count(uses),
                      static_cast<std::uint8_t>(flag((box.holds & headings) != 0) +
                                                flag(is_in(Tag::h1, box.holds)))};
  }
}

void BlockFeatures::describe_page() {
  const Running& all = running_->back();
  const Group& core = (*groups_)[core_];
  const Tags held = layout_->boxes.front().holds;
  of_page_ = {level_of_count(static_cast<std::uint32_t>(mass_ / 8)),
              level_of_share(mass_, static_cast<float>(all.bytes)),
              core.features[2],
              core.features[3],
              core.features[4],
              level_of_count(static_cast<std::uint32_t>(mass_) /
                             (layout_->boxes[core_].end - layout_->boxes[core_].first + 1)),
              flag(is_in(Tag::article, layout_->boxes[core_].within)),
              flag(is_in(Tag::main, held))};
}

bool BlockFeatures::is_candidate(std::size_t block) const {
  return evidence_->blocks[block].all > least_candidate_evidence &&
         !layout_->blocks[block].is_hidden;
}

Features BlockFeatures::of(std::size_t index) const {
  const std::vector<Running>& running = *running_;
  const std::vector<Group>& groups = *groups_;
  const std::size_t count = layout_->blocks.size();
  const Block& block = layout_->blocks[index];
  const Running& own = running[index];
  const Box& box = layout_->boxes[block.box];
  const Group& group = groups[block.box];
  const Box& core = layout_->boxes[core_];
  Features features{};
  std::uint8_t* next = features.data();
  const auto add = [&](auto... values) { ((*next++ = values), ...); };
  const auto within = [&](Tags set) { return flag((box.within & set) != 0); };

  add(own.evidence, own.size, flag(own.is_repeat), level_of_ending(layout_->text_of(block)),
      level_of_share(static_cast<float>(block.link_bytes), static_cast<float>(block.size())),
      level_of_odds(2 * evidence_->blocks[index].text),
      level_of_odds(2 * evidence_->blocks[index].classes), flag(block.links_to_fragment),
      flag(is_in(Tag::b, block.starts_in)));
  add(level_of_odds(2 * evidence_->boxes[block.box].own),
      level_of_odds(evidence_->boxes[block.box].with_inherited),
      level_of_odds(2 * group.least_evidence), level_of_odds(2 * group.most_evidence),
      level_of_odds(evidence_->boxes[block.box].with_inherited -
                    evidence_->boxes[core_].with_inherited),
      level_of_count(box.classes == 0 ? 0 : layout_->names[box.classes].uses));
  add(within(tags(Tag::p)), within(headings), within(tags(Tag::h1)), within(tags(Tag::li)),
      within(cells), within(tags(Tag::pre)), within(tags(Tag::article)), within(tags(Tag::main)),
      within(tags(Tag::nav, Tag::aside, Tag::footer)), within(tags(Tag::figure)),
      within(tags(Tag::button, Tag::label)));

  // Its place in the page, and beside the core.
  const auto mass_before = static_cast<float>(own.mass);
  const std::size_t headline = std::max<std::size_t>(own.headline, 1) - 1;
  const std::size_t heading = std::max<std::size_t>(own.heading, 1) - 1;
  add(level_of_share(mass_before, mass_), level_of_count(static_cast<std::uint32_t>(mass_before)),
      level_of_count(static_cast<std::uint32_t>(mass_in(index + 1, count))),
      static_cast<std::uint8_t>(flag(index >= core.first) + flag(index >= core.end)),
      groups[group.trunk].features[4],
      level_of_count(own.headline == 0 ? 0 : static_cast<std::uint32_t>(index + 1 - headline)),
      running[heading].evidence, level_of_odds(2 * evidence_->blocks[heading].text),
      flag(layout_->blocks[heading].is_link()),
      level_of_count(static_cast<std::uint32_t>(index - heading)));

  // Its neighbours.
  const Running& previous = running[std::max<std::size_t>(index, 1) - 1];
  add(previous.evidence, previous.size, running[index + 1].evidence, running[index + 1].size);
  for (const std::size_t reach : {3U, 12U}) {
    const std::size_t first = index - std::min(index, reach);
    const std::size_t end = std::min(index + 1 + reach, count);
    add(level_of_share(mass_in(first, index), bytes_in(first, index)),
        level_of_share(mass_in(index + 1, end), bytes_in(index + 1, end)));
  }
  add(level_of_count(static_cast<std::uint32_t>(
          mass_in(index - std::min<std::size_t>(index, 4), std::min(index + 5, count)))),
      level_of_count(static_cast<std::uint32_t>(mass_in(headline, index))));

  const Group* around = box.end - box.first > 1 ? &group : &groups[group.outer];
  for (int step = 0; step < 3; ++step, around = &groups[around->outer])
    next = std::ranges::copy(around->features, next).out;
  next = std::ranges::copy(of_page_, next).out;
  add(within(tags(Tag::form)), within(tags(Tag::header)), within(tags(Tag::blockquote)),
      around->features[3], around->features[4]);
  return features;
}

}  // namespace webkind::extraction
