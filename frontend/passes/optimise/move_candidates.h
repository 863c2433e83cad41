#pragma once

// The first half of field_moves.h: finds the reads that would gain from being moves.

#include <functional>
#include <vector>

#include "frontend/ir/layout/layout.h"
#include "frontend/ir/places.h"

namespace sprout::ir {

struct MoveCandidate {
  Expr* place;  // Its indices, if any, are Scalars or Reads.
  FieldPath path;
  // Set if the place is the subject of a Match. Its value could be dropped as this arm begins,
  // which leaves the arm's bindings as the only owners of its parts.
  Arm* arm = nullptr;
};

// Leaves out the places that a Lent or Borrowed local points into.
std::vector<MoveCandidate> findMoveCandidates(
    const Program& program, Layouts& layouts, const Body& body,
    const std::function<bool(const Call&, std::size_t)>& borrowsArgument);

}  // namespace sprout::ir
