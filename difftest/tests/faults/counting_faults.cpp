// Ways for reference counts to go wrong.

#include "difftest/tests/faults/fault.h"

namespace sprout::faults {
namespace {

void dropReleaseOfOldValue(Target& target) {
  auto* assign = target.expr.as<ir::Assign>();
  if (assign != nullptr && assign->place->is<ir::Read>()) assign->initialises = true;
}

// `let copy = xs;` takes no count, so a write to `xs` finds it unshared.
void changeSharedArrayInPlace(Target& target) {
  const auto* let = target.expr.as<ir::Let>();
  if (let == nullptr || !let->value->is<ir::Read>() ||
      target.kindOf(*let->value) != ir::TypeKind::Array)
    return;
  ir::Local& local = target.body.locals[let->local];
  if (local.name && local.storage == ir::Storage::Owned && !target.isInLibrary()) {
    local.storage = ir::Storage::Borrowed;
  }
}

constexpr Fault kCountingFaults[] = {
    {"release-of-old-value-dropped", Phase::Counting, dropReleaseOfOldValue},
    {"shared-array-changed-in-place", Phase::Optimisation, changeSharedArrayInPlace},
};

}  // namespace

std::span<const Fault> countingFaults() { return kCountingFaults; }

}  // namespace sprout::faults
