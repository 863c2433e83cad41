#pragma once

#include <cstdint>
#include <vector>

#include "frontend/base/support/hash_map.h"
#include "frontend/ir/expr.h"

namespace sprout::codegen {

// An array that every iteration of a loop pushes to, and that the loop changes in no other way.
struct FilledArray {
  std::vector<const ir::Expr*> places;  // As each of those pushes names it.
  std::uint32_t mostPushes = 0;         // In one iteration.
};

// What is done once before a counted loop, if that has any iteration.
struct LoopSetup {
  std::vector<const ir::Expr*> unshared;  // Places of arrays that the first iteration will write.
  std::vector<FilledArray> filled;        // These get room for all iterations.
};

// Both ends are included.
struct KnownRange {
  std::int64_t low;
  std::int64_t high;
};

// What the guard of a versioned loop (passes/loop_plans.h) establishes for all iterations.
struct LoopPlan {
  // Places of arrays that stay the same array, to which the loop adds no reference.
  std::vector<const ir::Expr*> unshared;
  // These have room for all the pushes.
  std::vector<FilledArray> filled;
  // Index nodes on such arrays, and arithmetic, whose operands follow from the counter and from
  // values that the loop does not change.
  std::vector<const ir::Expr*> inRange;
  // The values of the locals inside the loop that those operands name.
  HashMap<ir::LocalId, const ir::Expr*> definitions;
  // The counters of the short loops inside, and operands that their operator or type limits.
  HashMap<ir::LocalId, KnownRange> innerCounters;
  HashMap<const ir::Expr*, KnownRange> knownRanges;

  // Only for a vector loop (passes/vector_loops.h): the elements whose values the guard may look
  // through, and the places of the numbers outside the loop that it changes.
  HashSet<const ir::Expr*> scanned;
  std::vector<const ir::Expr*> results;
};

}  // namespace sprout::codegen
