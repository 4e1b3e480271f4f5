#pragma once

#include <memory>

#include "store/store.h"

namespace webkind {

/// Gives the images that a store has kept.
class StoredImages final : public ImageSource {
 public:
  explicit StoredImages(std::shared_ptr<Store> store) : store_(std::move(store)) {}

  [[nodiscard]] std::optional<std::string> find(const Url& address) const override {
    return store_->load_image(address);
  }

 private:
  std::shared_ptr<Store> store_;
};

/// Gives all pages of a store, in the order of their numbers.
class StoreSource final : public ItemSource {
 public:
  explicit StoreSource(const std::filesystem::path& path)
      : store_(std::make_shared<Store>(path, false)),
        images_(std::make_shared<StoredImages>(store_)) {}

  bool next(Item& item) override;

 private:
  std::shared_ptr<Store> store_;
  std::shared_ptr<const ImageSource> images_;
  std::int64_t number_ = 0;
};

}  // namespace webkind
