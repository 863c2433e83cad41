#pragma once

#include <cstdint>

namespace sprout::difftest {

// Part `index` of `count`, from 1. Items are dealt out in turn, so that slow neighbours spread.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;

  bool holds(std::uint64_t position) const { return position % count == index - 1; }
  bool operator==(const Shard&) const = default;
};

}  // namespace sprout::difftest
