#pragma once

// Cell reuse. When a match takes an unshared cell apart and the arm builds one of the same size,
// the cell is kept as a *spare* instead of being freed. Every path uses or frees each spare, which
// is settled while compiling: a branch frees at once those that it has no use for.
//
// The spares form a stack. Those below its floor are held for code after the present branching
// expression, or outside the present loop.

#include <vector>

#include "codegen/values/counting.h"

namespace sprout::codegen {

struct Spare {
  CellSize size;
  Reg cell;
};

class SpareCells {
 public:
  explicit SpareCells(Emitter& e) : e_(e) {}

  std::size_t floor() const { return floor_; }
  // Those of the offered sizes that `user` could fill, beyond the spares that it has already.
  std::vector<CellSize> wanted(std::span<const CellSize> offered, const ir::Expr& user);
  void add(Spare spare) { spares_.push_back(spare); }
  // A spare if there is one, else a new cell.
  Reg obtain(CellSize size);
  // Before a jump to where the stack is only that high.
  void freeFrom(std::size_t height);

  // Frees the spares that `user`, which is all that follows on this path, cannot use.
  void trimFor(const ir::Expr& user);

  // One of several paths, each of which starts with the same spares and ends in a jump.
  template <class Emit>
  void inBranch(Emit emit) {
    const std::vector<Spare> saved = spares_;
    emit();
    spares_ = saved;
  }

  // Code whose paths meet again. It gets the spares that `user` can use; none, if that is null.
  template <class Emit>
  void inRegion(const ir::Expr* user, Emit emit) {
    const std::size_t outer = floor_;
    floor_ = user != nullptr ? raiseUsable(*user) : spares_.size();
    emit();
    spares_.resize(floor_);
    floor_ = outer;
  }

 private:
  // Moves the spares that `user` can use to the top, and says where they start.
  std::size_t raiseUsable(const ir::Expr& user);
  // The most cells of this size that any path through `expr` builds outside loops.
  std::size_t cellsWanted(const ir::Expr& expr, CellSize size);

  Emitter& e_;
  std::vector<Spare> spares_;
  std::size_t floor_ = 0;
  HashMap<std::pair<const ir::Expr*, std::uint64_t>, std::size_t> cellsWanted_;
};

}  // namespace sprout::codegen
