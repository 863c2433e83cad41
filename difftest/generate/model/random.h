#pragma once

// SplitMix64. The distributions of <random> differ between standard libraries, so none is used.
//
// C++ leaves the order of a call's arguments and of most operands open. Whatever draws numbers
// must therefore stand in a statement of its own or in a braced list, such as that of `cat`.

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace sprout::difftest {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) { state_ = next(); }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  std::size_t below(std::size_t limit) { return next() % limit; }
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  bool percent(int chance) { return between(0, 99) < chance; }

  template <class Items>
  auto& pick(Items& items) {
    return items[below(std::size(items))];
  }
  template <class Item>
  Item oneOf(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }
  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace sprout::difftest
