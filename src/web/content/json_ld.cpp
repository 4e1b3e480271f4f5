#include "web/content/json_ld.h"

#include <simdjson.h>

#include <array>

#include "base/strings.h"

namespace webkind {
namespace {

constexpr std::array text_keys{
    "headline", "name",       "description",      "articleBody",       "text",
    "keywords", "reviewBody", "recipeIngredient", "recipeInstructions"};
/// What stands under these is about someone else.
constexpr std::array other_keys{"author", "publisher", "breadcrumb",
                                "image",  "logo",      "potentialAction"};

// NOLINTNEXTLINE(misc-no-recursion): the parser refuses a depth of over 1,024
void collect(simdjson::dom::element element, bool is_text, std::vector<std::string>& texts) {
  if (element.is_string() && is_text)
    texts.push_back(collapsed(element.get_string().value_unsafe()));
  if (simdjson::dom::array array; element.get(array) == simdjson::SUCCESS) {
    for (const auto each : array) collect(each, is_text, texts);
  }
  if (simdjson::dom::object object; element.get(object) == simdjson::SUCCESS) {
    for (const auto [key, value] : object) {
      if (!is_among(key, other_keys)) collect(value, is_among(key, text_keys), texts);
    }
  }
}

}  // namespace

std::vector<std::string> texts_of_json_ld(std::string_view json) {
  simdjson::dom::parser parser;
  std::vector<std::string> texts;
  // Many sites leave line ends within their strings.
  if (simdjson::dom::element root; parser.parse(collapsed(json)).get(root) == simdjson::SUCCESS)
    collect(root, false, texts);
  std::erase(texts, "");
  return texts;
}

}  // namespace webkind
