#include "render/plain_page.h"

#include <utility>

#include "tasks/content.h"
#include "web/addresses/fragment.h"
#include "web/content/placeholder.h"
#include "web/content/script_shell.h"

namespace webkind {
namespace {

/// A site that asks robots to stay out does so with scripts that a browser would get past.
bool is_bot_wall(const Html& html) {
  const auto parsed = parse_page(html, PageDetail::topic);
  const auto* page = std::get_if<Reused<Page>>(&parsed);
  return page != nullptr && placeholder_reason(**page) == reason::bot_wall;
}

}  // namespace

std::optional<PlainPage> PlainPage::to_draw(const Item& item, Rendering when,
                                            std::string_view encoding) {
  if (when == Rendering::never || item.fault || !item.has_bytes() || item.is_rendered())
    return std::nullopt;
  const ReadingOptions reading{.encoding = std::string(encoding)};
  auto opened = ItemBytes::of(item, reading);
  auto* bytes = std::get_if<ItemBytes>(&opened);
  const Html* html = bytes == nullptr ? nullptr : std::get_if<Html>(&bytes->html());
  if (html == nullptr || (when == Rendering::always ? is_bot_wall(*html) : !needs_browser(*html)))
    return std::nullopt;
  return PlainPage{
      .body = {std::string(bytes->bytes()), html->charset(), bytes->warnings().is_truncated},
      .address = parse_address(bytes->url()),
      .fragment = fragment_of(item.url)};
}

std::optional<PlainPage> PlainPage::to_draw(const Download& download, const Request& request,
                                            const FetchOptions& options,
                                            std::string_view encoding) {
  if (options.rendering.when == Rendering::never || !request.wants_html) return std::nullopt;
  auto decoded = download.decoded(options.max_bytes);
  auto* body = std::get_if<PageBytes>(&decoded);
  if (body == nullptr) return std::nullopt;
  auto page = to_draw({.content = std::make_shared<const WebPage>(WebPage{std::move(*body)})},
                      options.rendering.when, encoding);
  if (!page) return std::nullopt;
  page->address = download.address;
  page->fragment = download.fragment;
  page->head = download.response.head;
  page->request = request;
  return page;
}

}  // namespace webkind
