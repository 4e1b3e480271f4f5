#include "render/chromium/snapshot.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "base/limits.h"
#include "formats/json/json.h"
#include "render/chromium/devtools.h"

namespace webkind {
namespace {

constexpr const char* serializer =
#include "render/chromium/serialize.js.inc"
    ;

/// The protocol refuses a reply that nests too deeply, so a tree is asked for in slices.
constexpr int slice_depth = 32;

/// What no script can reach from a frame's document. Nodes are known by their backend ids.
struct FrameParts {
  std::string id;
  /// The index of the frame around it, and its own element there.
  std::size_t parent = 0;
  std::int64_t element = 0;
  std::vector<std::int64_t> closed_roots;
  /// The elements of the frames within it, with their documents.
  std::vector<std::pair<std::int64_t, Snapshot>> frames;
};

std::int64_t number_in(JsonPart part) {
  std::int64_t number = 0;
  return part.get(number) == simdjson::SUCCESS ? number : 0;
}

/// Finds a tab's frames, each after the one around it, and their closed shadow roots.
class FrameFinder {
 public:
  static std::vector<FrameParts> find(const TabCall& call, const std::string& main_frame) {
    FrameFinder finder;
    finder.frames_.push_back({main_frame});
    const ParsedJson top(
        call("DOM.getDocument", fmt::format(R"({{"depth":{},"pierce":true}})", slice_depth)));
    finder.nodes_.emplace_back(top.root()["result"]["root"], 0);
    finder.read_nodes();
    while (!finder.unread_.empty()) {
      const auto [node, frame] = finder.unread_.back();
      finder.unread_.pop_back();
      const ParsedJson slice(call(
          "DOM.describeNode",
          fmt::format(R"({{"backendNodeId":{},"depth":{},"pierce":true}})", node, slice_depth)));
      finder.add_nodes(slice.root()["result"]["node"]["children"], frame);
      finder.read_nodes();
    }
    return std::move(finder.frames_);
  }

 private:
  void add_nodes(JsonPart list, std::size_t frame) {
    simdjson::dom::array nodes;
    if (list.get(nodes) != simdjson::SUCCESS) return;
    for (const simdjson::dom::element node : nodes)
      nodes_.emplace_back(simdjson::dom::element(node), frame);
  }

  void read_nodes() {
    while (!nodes_.empty()) {
      const auto [node, frame] = nodes_.back();
      nodes_.pop_back();
      const std::string root_type = text_in(node["shadowRootType"]);
      if (root_type == "user-agent") continue;
      const std::int64_t id = number_in(node["backendNodeId"]);
      if (root_type == "closed") frames_[frame].closed_roots.push_back(id);
      if (node["children"].error() != simdjson::SUCCESS && number_in(node["childNodeCount"]) > 0)
        unread_.emplace_back(id, frame);
      add_nodes(node["children"], frame);
      add_nodes(node["shadowRoots"], frame);
      if (node["contentDocument"].error() != simdjson::SUCCESS) continue;
      nodes_.emplace_back(node["contentDocument"], frames_.size());
      frames_.push_back({text_in(node["frameId"]), frame, id});
    }
  }

  std::vector<FrameParts> frames_;
  /// Each with the index of its frame: the nodes of this slice, and those whose children lie in
  /// another.
  std::vector<std::pair<JsonPart, std::size_t>> nodes_;
  std::vector<std::pair<std::int64_t, std::size_t>> unread_;
};

/// The serializer runs in a world of its own, where the page's scripts have changed no prototype.
std::optional<Snapshot> serialize(const TabCall& call, const FrameParts& frame) {
  const std::int64_t world = number_in(
      ParsedJson(call("Page.createIsolatedWorld", fmt::format(R"({{"frameId":"{}"}})", frame.id)))
          .root()["result"]["executionContextId"]);
  const auto argument_for = [&](std::int64_t node) {
    const ParsedJson reply(
        call("DOM.resolveNode",
             fmt::format(R"({{"backendNodeId":{},"executionContextId":{}}})", node, world)));
    const std::string object = text_in(reply.root()["result"]["object"]["objectId"]);
    return object.empty() ? R"({"value":null})" : fmt::format(R"({{"objectId":"{}"}})", object);
  };
  std::string arguments = fmt::format(R"({{"value":{}}})", limits::document_bytes);
  for (const std::int64_t root : frame.closed_roots) arguments += ',' + argument_for(root);
  for (const auto& [element, inner] : frame.frames)
    arguments += fmt::format(R"(,{},{{"value":{{"html":{},"url":{}}}}})", argument_for(element),
                             json_string(inner.html), json_string(inner.url));
  const ParsedJson reply(call("Runtime.callFunctionOn",
                              fmt::format(R"({{"executionContextId":{},"returnByValue":true,)"
                                          R"("functionDeclaration":{},"arguments":[{}]}})",
                                          world, json_string(serializer), arguments)));
  const JsonPart value = reply.root()["result"]["result"]["value"];
  Snapshot snapshot{text_in(value["html"]), text_in(value["url"])};
  if (value["isTooLarge"].error() == simdjson::SUCCESS ||
      snapshot.html.size() > limits::document_bytes)
    throw BrowserFailure(Fault::error(reason::too_large, "the drawn page is larger than 32 MiB"));
  return snapshot.url.empty() ? std::nullopt : std::optional(std::move(snapshot));
}

}  // namespace

std::optional<Snapshot> take_snapshot(const TabCall& call, const std::string& main_frame) {
  std::vector<FrameParts> frames = FrameFinder::find(call, main_frame);
  // Frames that need no request have the same limit as those that do.
  frames.resize(std::min(frames.size(), limits::render_requests));
  for (; frames.size() > 1; frames.pop_back()) {
    const FrameParts& frame = frames.back();
    if (auto inner = serialize(call, frame); inner && !inner->html.empty())
      frames[frame.parent].frames.emplace_back(frame.element, std::move(*inner));
  }
  return serialize(call, frames.front());
}

}  // namespace webkind
