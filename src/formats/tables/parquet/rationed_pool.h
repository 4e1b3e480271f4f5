#pragma once

#include <arrow/memory_pool.h>
#include <arrow/status.h>

#include <cstdint>
#include <string>

namespace webkind::parquet_module {

/// Arrow's usual pool, which fails once the calling thread has taken more than its allowance.
class RationedPool final : public arrow::MemoryPool {
 public:
  struct Ration {
    std::int64_t bytes = 0;
    /// Arrow reserves up to a page for each column whatever the batch needs, so what this pool of
    /// pages holds is allowed on top.
    const arrow::MemoryPool* pages = nullptr;
    bool is_exceeded = false;
  };

  /// The calling thread's allowance; null while it has no limit.
  static inline thread_local Ration* ration = nullptr;

  /// Batches outlive their reader, so their pool must too.
  static RationedPool* shared() {
    static RationedPool pool;
    return &pool;
  }

  arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) override {
    return draw(size) ? pool_->Allocate(size, alignment, out) : refusal();
  }
  arrow::Status Reallocate(std::int64_t old_size, std::int64_t size, std::int64_t alignment,
                           std::uint8_t** bytes) override {
    return draw(size - old_size) ? pool_->Reallocate(old_size, size, alignment, bytes) : refusal();
  }
  void Free(std::uint8_t* bytes, std::int64_t size, std::int64_t alignment) override {
    pool_->Free(bytes, size, alignment);
  }
  [[nodiscard]] std::int64_t bytes_allocated() const override { return pool_->bytes_allocated(); }
  [[nodiscard]] std::int64_t total_bytes_allocated() const override {
    return pool_->total_bytes_allocated();
  }
  [[nodiscard]] std::int64_t num_allocations() const override { return pool_->num_allocations(); }
  [[nodiscard]] std::string backend_name() const override { return pool_->backend_name(); }

 private:
  static bool draw(std::int64_t size) {
    if (ration == nullptr || size <= 0) return true;
    ration->bytes -= size;
    ration->is_exceeded = ration->bytes + (2 * ration->pages->bytes_allocated()) < 0;
    return !ration->is_exceeded;
  }

  static arrow::Status refusal() { return arrow::Status::OutOfMemory("the batch is too large"); }

  /// Arrow's default allocator reserves a gigabyte of address space at once.
  arrow::MemoryPool* pool_ = arrow::system_memory_pool();
};

}  // namespace webkind::parquet_module
