#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace sprout {

// Owns nodes and lists that never move and are all freed together, with no destructor run.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  void swap(Arena& other) noexcept;
  // Ends all nodes, and keeps some of the memory for the next ones.
  void clear();

  template <class T>
  T* make(T value) {
    return std::construct_at(allocate<T>(1), std::move(value));
  }

  template <class T>
  std::span<T> list(std::size_t count) {
    T* items = allocate<T>(count);
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <class Range,
            class T = std::remove_cvref_t<decltype(*std::begin(std::declval<Range&>()))>>
  std::span<T> copy(const Range& source) {
    T* items = allocate<T>(std::size(source));
    std::uninitialized_copy(std::begin(source), std::end(source), items);
    return {items, std::size(source)};
  }

  template <class T>
  std::span<T> copy(std::initializer_list<T> source) {
    return copy(std::span<const T>(source.begin(), source.size()));
  }

  std::string_view text(std::string_view source) {
    const std::span<char> bytes = copy(source);
    return {bytes.data(), bytes.size()};
  }

 private:
  static constexpr std::size_t kAlignment = 8;

  template <class T>
  T* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    if (count == 0) return nullptr;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): lists of pointers are meant.
    const std::size_t size = (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    if (size > room_) addChunk(size);
    room_ -= size;
    next_ += size;
    return reinterpret_cast<T*>(next_ - size);
  }
  void addChunk(std::size_t least);

  std::byte* next_ = nullptr;
  std::size_t room_ = 0;
  std::size_t usedChunks_ = 0;
  std::vector<std::span<std::byte>> chunks_;
};

}  // namespace sprout
