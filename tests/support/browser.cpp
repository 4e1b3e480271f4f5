#include "support/browser.h"

#include <future>

#include "render/renderer.h"

namespace webkind {

std::string InChromium::draw(const std::string& html) {
  std::promise<Drawing> done;
  Renderer renderer(
      std::make_shared<Downloader>(FetchOptions{.rendering = {.sandbox = false, .timeout = 120}}));
  renderer.draw({.body = {html, "UTF-8"}},
                [&](Drawing drawing) { done.set_value(std::move(drawing)); });
  const Drawing drawing = done.get_future().get();
  if (drawing.failure) std::rethrow_exception(drawing.failure);
  const auto* fault = std::get_if<Fault>(&drawing.page);
  return fault == nullptr ? std::get<PageBytes>(drawing.page).bytes : fault->message;
}

std::string InChromium::ask(const std::string& file, const std::string& probe) {
  const std::string dom = draw(contents_of(scratch / file) +
                               "<script>const all = (q) => [...document.querySelectorAll(q)];"
                               "document.documentElement.textContent = `@@${(() => {" +
                               probe + "})()}@@`</script>");
  const std::size_t start = dom.find("@@") + 2;
  return dom.substr(start, dom.rfind("@@") - start);
}

}  // namespace webkind
