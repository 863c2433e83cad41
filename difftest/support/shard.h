#pragma once

#include <cstdint>
#include <string>

#include "difftest/support/text.h"
#include "host/options/values.h"

namespace sprout::difftest {

// Part `index` of `count`, from 1. Items are dealt out in turn, so that slow neighbours spread.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;

  bool holds(std::uint64_t position) const { return position % count == index - 1; }
  bool operator==(const Shard&) const = default;
};

inline void parseValue(const std::string& text, Shard& shard) {
  const std::vector<std::string_view> parts = split(text, "/");
  shard = {parseNumber<unsigned>(parts.front()).value_or(0),
           parseNumber<unsigned>(parts.back()).value_or(0)};
  if (parts.size() != 2 || shard.index < 1 || shard.index > shard.count)
    throw host::BadValue{"I/N with I from 1 to N"};
}

}  // namespace sprout::difftest
