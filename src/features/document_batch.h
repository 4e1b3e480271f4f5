#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "features/reader.h"
#include "model/known_sites.h"
#include "nn/network.h"

namespace webkind {

/// Documents that several models are about to score. Each is read at most once for all the models
/// whose readers agree. One thread uses it, and the documents and readers must outlive it.
class DocumentBatch {
 public:
  /// A null document stands for an item that has nothing to score.
  explicit DocumentBatch(std::vector<const Document*> documents)
      : documents_(std::move(documents)) {}

  template <class OfKind>
  static DocumentBatch of(const std::vector<OfKind>& documents) {
    std::vector<const Document*> pointers;
    pointers.reserve(documents.size());
    for (const OfKind& document : documents) pointers.push_back(&document);
    return DocumentBatch(std::move(pointers));
  }

  [[nodiscard]] std::size_t size() const { return documents_.size(); }
  [[nodiscard]] const Document* operator[](std::size_t place) const { return documents_[place]; }

  /// Gives what `reader` makes of the documents at these places, none of which may be null.
  std::vector<const Reading*> read(const Reader& reader, std::span<const std::size_t> places);

  /// Gives the place for the directions of these readings. Another network that finds the same ones
  /// may have filled it in.
  Matrix& directions(const Network& network, std::vector<const Reading*> readings);

  /// Looks up the document at this place, which must have a URL, once for all models.
  const std::optional<KnownSite>& known_site(const KnownSites& sites, std::size_t place);

 private:
  struct Shared {
    const Reader* reader = nullptr;
    Readings by_place;
  };

  struct Directions {
    const Network* network = nullptr;
    std::vector<const Reading*> readings;
    Matrix rows;
  };

  std::vector<const Document*> documents_;
  std::vector<Shared> readings_;
  std::vector<Directions> directions_;
  std::vector<std::optional<KnownSite>> known_sites_;
};

}  // namespace webkind
