#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace sprout {

// A scratch list that allocates only once it outgrows `kInline` items.
template <class T, std::size_t kInline = 8>
class SmallVector {
 public:
  SmallVector() = default;
  explicit SmallVector(std::span<const T> items) {
    for (const T& item : items) add(item);
  }

  void add(T item) {
    if (size_ < kInline) [[likely]] {
      inline_[size_] = item;
    } else {
      spill(item);
    }
    ++size_;
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return size_ <= kInline ? inline_.data() : spilled_.data(); }
  T* end() { return begin() + size_; }
  const T* begin() const { return size_ <= kInline ? inline_.data() : spilled_.data(); }
  const T* end() const { return begin() + size_; }
  T& operator[](std::size_t index) { return begin()[index]; }
  const T& operator[](std::size_t index) const { return begin()[index]; }

 private:
  [[gnu::noinline]] void spill(const T& item) {
    if (size_ == kInline) spilled_.assign(inline_.begin(), inline_.end());
    spilled_.push_back(item);
  }

  std::array<T, kInline> inline_;
  std::vector<T> spilled_;
  std::size_t size_ = 0;
};

}  // namespace sprout
