#include "codegen/lower/spare_cells.h"

#include <algorithm>

#include "frontend/ir/walk.h"

namespace sprout::codegen {
namespace {

// Each spare takes a register, and each branch copies the stack.
constexpr std::size_t kMaxSpares = 6;

}  // namespace

std::vector<CellSize> SpareCells::wanted(std::span<const CellSize> offered, const ir::Expr& user) {
  std::vector<CellSize> sizes;
  for (const CellSize size : offered) {
    const std::size_t held =
        std::ranges::count(std::span(spares_).subspan(floor_), size, &Spare::size) +
        std::ranges::count(sizes, size);
    if (spares_.size() + sizes.size() < kMaxSpares && held < cellsWanted(user, size)) {
      sizes.push_back(size);
    }
  }
  return sizes;
}

Reg SpareCells::obtain(CellSize size) {
  for (std::size_t i = spares_.size(); i-- > floor_;) {
    if (spares_[i].size != size) continue;
    Reg cell = spares_[i].cell;
    spares_.erase(spares_.begin() + i);
    return cell;
  }
  return allocate(e_, size);
}

void SpareCells::freeFrom(std::size_t height) {
  for (std::size_t i = height; i < spares_.size(); ++i) {
    deallocate(e_, spares_[i].cell, spares_[i].size);
  }
}

void SpareCells::trimFor(const ir::Expr& user) {
  const std::size_t usable = raiseUsable(user);
  for (std::size_t i = floor_; i < usable; ++i) deallocate(e_, spares_[i].cell, spares_[i].size);
  spares_.erase(spares_.begin() + floor_, spares_.begin() + usable);
}

std::size_t SpareCells::raiseUsable(const ir::Expr& user) {
  std::vector<Spare> usable;
  std::size_t kept = floor_;
  for (std::size_t i = floor_; i < spares_.size(); ++i) {
    const Spare spare = spares_[i];
    if (std::cmp_less(std::ranges::count(usable, spare.size, &Spare::size),
                      cellsWanted(user, spare.size))) {
      usable.push_back(spare);
    } else {
      spares_[kept++] = spare;
    }
  }
  std::ranges::copy(usable, spares_.begin() + kept);
  return kept;
}

std::size_t SpareCells::cellsWanted(const ir::Expr& expr, CellSize size) {
  if (ir::isLoop(expr)) return 0;
  if (e_.unit.constants.isStatic(expr)) return 0;
  const std::pair key(&expr, size.bytes);
  if (const auto known = cellsWanted_.find(key); known != cellsWanted_.end()) return known->second;

  const auto* construct = expr.as<ir::Construct>();
  std::size_t count =
      construct != nullptr && cellSizeOf(e_.shape(expr.type), construct->variant) == size ? 1 : 0;
  const bool branches = expr.is<ir::If>() || expr.is<ir::Match>();
  ir::forEachChild(expr, [&](const ir::Expr* child) {
    const std::size_t inner = cellsWanted(*child, size);
    count = branches ? std::max(count, inner) : count + inner;
  });
  cellsWanted_.emplace(key, count);
  return count;
}

}  // namespace sprout::codegen
