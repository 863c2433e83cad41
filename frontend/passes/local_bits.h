#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/ir/ids.h"

namespace sprout::ir {

// Numbers locals for a BitSet. A number is handed out again once its local is done with, so that
// sets grow only with what is alive at once.
class LocalBits {
 public:
  explicit LocalBits(std::size_t localCount) : bits_(localCount) {}

  std::uint32_t of(LocalId local) {
    if (bits_[local]) return *bits_[local];
    if (free_.empty()) {
      free_.push_back(holders_.size());
      holders_.emplace_back();
    }
    const std::uint32_t bit = free_.back();
    free_.pop_back();
    holders_[bit] = local;
    return bits_[local].emplace(bit);
  }

  LocalId holderOf(std::uint32_t bit) const { return holders_[bit]; }

  // Gives the number that the local had.
  std::optional<std::uint32_t> release(LocalId local) {
    if (bits_[local]) free_.push_back(*bits_[local]);
    return std::exchange(bits_[local], std::nullopt);
  }

 private:
  IdVector<LocalId, std::optional<std::uint32_t>> bits_;
  std::vector<LocalId> holders_;
  std::vector<std::uint32_t> free_;
};

}  // namespace sprout::ir
