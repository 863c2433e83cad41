#pragma once

// The source of every choice that the generator makes. It records them, and can replay a record
// that has been changed: any list of numbers gives a valid program, so a fuzzer may mutate them
// blindly. A changed choice shifts the meaning of those after it, so they are kept in sections,
// each for one scenario or statement, and the shift ends with its section.
//
// Fresh numbers come from SplitMix64. The distributions of <random> differ between standard
// libraries, so none is used.
//
// C++ leaves the order of a call's arguments and of most operands open. Whatever draws numbers
// must therefore stand in a statement of its own or in a braced list, such as that of `cat`.

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>
#include <vector>

namespace sprout::difftest {

using ChoiceSection = std::vector<std::uint64_t>;
using Choices = std::vector<ChoiceSection>;

class Random {
 public:
  // Where `replayed` has no number for a choice, a fresh one is drawn.
  explicit Random(std::uint64_t seed, Choices replayed = {})
      : state_(seed), replayed_(std::move(replayed)) {
    state_ = fresh();
  }

  void beginSection() { made_.emplace_back(); }
  const Choices& made() const { return made_; }

  std::uint64_t next() {
    const std::size_t section = made_.size() - 1;
    const std::size_t position = made_.back().size();
    const bool replays = section < replayed_.size() && position < replayed_[section].size();
    return made_.back().emplace_back(replays ? replayed_[section][position] : fresh());
  }
  std::size_t below(std::size_t limit) {
    next();
    return made_.back().back() %= limit;
  }
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  bool percent(int chance) { return between(0, 99) < chance; }
  // Code often does something else from some power of two on, so these lie beside one.
  int nearPowerOfTwo(int leastBits, int mostBits) {
    const int power = 1 << between(leastBits, mostBits);
    return power + oneOf({-1, 0, 1, 1, 2, power / 2});
  }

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
  std::uint64_t fresh() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
  Choices replayed_;
  Choices made_ = Choices(1);
};

}  // namespace sprout::difftest
