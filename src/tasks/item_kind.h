#pragma once

#include <memory>
#include <string>
#include <vector>

#include "features/documents.h"
#include "formats/entries/entries.h"
#include "predict/loaded_model.h"
#include "tasks/item.h"

namespace webkind {

class ImageEncoder;
class Task;

/// Says what an argument, or a line of a list, holds.
enum class Argument : std::uint8_t { address, text, image_file, page_file };

/// All that the layers above need to know of a kind of item. The file of its task defines it.
struct ItemKind {
  Kind kind = Kind::url;
  Argument argument = Argument::address;
  Roles roles;
  /// Models of these kinds can read it.
  std::vector<Kind> model_kinds;
  std::unique_ptr<const Task> (*make_task)(const LoadedModels&, const ClassifierOptions&) = nullptr;
  /// Parses an item for training. Only images need the encoder.
  OrFault<std::shared_ptr<const Document>> (*parse)(const Item&, const ClassifierOptions&,
                                                    const ImageEncoder*) = nullptr;

  /// Says whether its items are HTML pages, which archives, stores and the web can give.
  [[nodiscard]] bool comes_as_html() const { return argument == Argument::page_file; }
  /// Says whether an argument names a file, or a folder of them.
  [[nodiscard]] bool comes_as_file() const {
    return comes_as_html() || argument == Argument::image_file;
  }

  /// Where an entry has both a text and a file, the first of the input roles decides.
  [[nodiscard]] Item item_of(Entry entry) const;
  /// Gives what a record's `input` says of an item, which is never a password.
  [[nodiscard]] std::string describe(const Item& item) const;
};

template <class OfKind>
OrFault<std::shared_ptr<const Document>> shared_document(OrFault<OfKind> parsed) {
  if (auto* fault = std::get_if<Fault>(&parsed)) return std::move(*fault);
  return std::make_shared<const OfKind>(std::get<OfKind>(std::move(parsed)));
}

/// Takes the passwords out of the addresses that a record quotes from its item.
void drop_credentials(Record& record);
void drop_credentials(std::vector<Component>& components);

/// Makes an item's content of the HTML in a cell.
Content html_content(std::string html);

/// Throws the UsageError for a model that cannot read items of this kind.
[[noreturn]] void refuse_model(const ModelInfo& model, Kind kind);

}  // namespace webkind
