#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace sprout {

// A set of small numbers. Those below 64 need no allocation, so most sets are cheap to copy.
class BitSet {
 public:
  bool contains(std::uint32_t bit) const { return (word(bit / kWordBits) & maskOf(bit)) != 0; }
  // Whether the number is new.
  bool insert(std::uint32_t bit) {
    if (contains(bit)) return false;
    wordToChange(bit / kWordBits) |= maskOf(bit);
    return true;
  }
  // Whether the number was there.
  bool erase(std::uint32_t bit) {
    if (!contains(bit)) return false;
    wordToChange(bit / kWordBits) &= ~maskOf(bit);
    while (!rest_.empty() && rest_.back() == 0) rest_.pop_back();
    return true;
  }

  void insertAll(const BitSet& other) {
    first_ |= other.first_;
    rest_.resize(std::max(rest_.size(), other.rest_.size()));
    for (std::size_t i = 0; i < other.rest_.size(); ++i) rest_[i] |= other.rest_[i];
  }

  // Calls `visit(std::uint32_t)` on each member that `other` lacks, in rising order.
  template <class Visit>
  void forEachNotIn(const BitSet& other, Visit&& visit) const {
    for (std::uint32_t i = 0; i <= rest_.size(); ++i) {
      for (std::uint64_t bits = word(i) & ~other.word(i); bits != 0; bits &= bits - 1) {
        visit((i * kWordBits) + std::countr_zero(bits));
      }
    }
  }
  template <class Visit>
  void forEach(Visit&& visit) const {
    forEachNotIn({}, visit);
  }

  bool operator==(const BitSet&) const = default;

 private:
  static constexpr std::uint32_t kWordBits = 64;

  static std::uint64_t maskOf(std::uint32_t bit) { return std::uint64_t{1} << (bit % kWordBits); }

  std::uint64_t word(std::size_t index) const {
    if (index == 0) return first_;
    return index <= rest_.size() ? rest_[index - 1] : 0;
  }
  std::uint64_t& wordToChange(std::size_t index) {
    if (index == 0) return first_;
    if (index > rest_.size()) rest_.resize(index);
    return rest_[index - 1];
  }

  std::uint64_t first_ = 0;
  std::vector<std::uint64_t> rest_;  // Never ends in a zero.
};

}  // namespace sprout
