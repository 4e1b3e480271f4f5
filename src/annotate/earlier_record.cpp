#include "annotate/earlier_record.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "formats/json/json.h"
#include "formats/json/json_edits.h"
#include "formats/tables/parquet_module.h"
#include "text/text_profile.h"

namespace webkind {
namespace {

std::string joined_maps(const std::string& earlier, const std::string& own) {
  std::vector<JsonMember> entries = members_of(earlier);
  for (JsonMember& entry : members_of(own)) {
    const auto same = std::ranges::find(entries, entry.key, &JsonMember::key);
    if (same == entries.end()) {
      entries.push_back(std::move(entry));
    } else {
      *same = std::move(entry);
    }
  }
  return object_of(entries);
}

std::string joined_records(std::vector<JsonMember> earlier, std::string_view own) {
  std::vector<JsonMember> fields = members_of(own);
  const auto own_count = std::ssize(fields);
  for (JsonMember& field : earlier) {
    const auto own_end = fields.begin() + own_count;
    const auto same = std::ranges::find(fields.begin(), own_end, field.key, &JsonMember::key);
    if (same == own_end) {
      fields.push_back(std::move(field));
    } else if (is_among(field.key, record_maps)) {
      same->json = joined_maps(field.json, same->json);
    }
  }
  return object_of(fields);
}

/// Says whether the reason is about the row itself, whatever models read it.
bool is_junk(std::string_view code, const Item& item) {
  constexpr std::array placeholders{reason::parked,      reason::bot_wall,   reason::consent_wall,
                                    reason::login_wall,  reason::block_page, reason::error_page,
                                    reason::script_shell};
  return is_among(code, placeholders) ||
         (code == reason::no_words && profile_of(item.text()).is_encoded);
}

}  // namespace

void append_with_record(std::string& out, std::string_view row, std::string_view record) {
  static const std::string quoted_field = json_string(record_field);
  if (!contains(row, quoted_field)) {
    append_with_new_member(out, row, record_field, record);
    return;
  }
  std::vector<JsonMember> earlier;
  for (const JsonMember& member : members_of(row)) {
    if (member.key == record_field) earlier = members_of(member.json);
  }
  out += with_member(std::string(row), record_field, joined_records(std::move(earlier), record));
}

EarlierVerdict EarlierVerdict::of(const std::function<Cell(const std::string&)>& field) {
  const auto text_of = [&](const std::string& name) {
    Cell cell = field(name);
    return cell.is_json ? std::string() : std::move(cell.text);
  };
  const std::string outcome = text_of("status");
  if (outcome.empty()) return {};
  const std::string codes = field("warnings").text;
  const Warnings noted{contains(codes, R"("truncated")"), contains(codes, R"("bad_bytes")")};
  if (outcome != "empty" && outcome != "error") return {.warnings = noted};
  return {outcome == "empty" ? Status::empty : Status::error, text_of("reason"), text_of("error"),
          noted};
}

void EarlierVerdict::impose(const Item& item, Record& record) const {
  if (record.status == Status::error) return;
  if (warnings.is_truncated || warnings.has_bad_bytes) {
    const Warnings all{warnings.is_truncated || is_among("truncated", record.warnings),
                       warnings.has_bad_bytes || is_among("bad_bytes", record.warnings)};
    std::erase(record.warnings, "truncated");
    std::erase(record.warnings, "bad_bytes");
    all.mark(record);
  }
  if (status == Status::ok || (record.reason != reason::blank && !is_junk(reason, item))) return;
  Fault{status, reason, error}.mark(record);
  record.predictions.clear();
  record.tags.clear();
}

}  // namespace webkind
