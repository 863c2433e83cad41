// Faults in what both engines share. They agree on the wrong answer, so a property must notice.

#include "difftest/tests/faults/fault.h"

namespace sprout::faults {
namespace {

// `None` of an `Option<Option<T>>` takes the bit pattern that `Some(None)` has.
void reuseSpareValue(CheckedProgram& checked) {
  for (const ir::TypeId type : checked.instances.types) {
    if (!checked.program.is(type, ir::KnownData::Option)) continue;
    auto& outer = const_cast<ir::Layout&>(checked.layouts.of(type));
    const ir::Layout& inner = checked.layouts.of(checked.program.types[type].element());
    if (outer.representation == ir::Representation::Niche &&
        inner.representation == ir::Representation::Niche) {
      outer.firstValue = inner.firstValue;
    }
  }
}

// `a && b` is lowered as `a & b`.
void evaluateBothSides(Target& target) {
  const auto* branch = target.expr.as<ir::If>();
  if (branch == nullptr || target.isInLibrary() || target.expr.type != ir::kBool) return;
  const auto* otherwise = branch->otherwise->as<ir::Scalar>();
  const auto* block = branch->then->as<ir::Block>();
  if (otherwise == nullptr || otherwise->bits != 0 || block == nullptr ||
      !branch->condition->is<ir::Read>())
    return;
  target.expr.node = ir::Binary{ir::BinaryOp::And, branch->then, branch->condition};
}

void deriveOrderBackwards(Target& target) {
  const bool comparesOwnType = target.function.kind == ir::FunctionKind::Derived &&
                               target.body.parameters.size() == 2 &&
                               target.body.locals[target.body.parameters[0]].type ==
                                   target.body.locals[target.body.parameters[1]].type;
  if (comparesOwnType && &target.expr == target.body.root)
    std::swap(target.body.parameters[0], target.body.parameters[1]);
}

// `checked_div` panics where it should give `None`.
void divideUnchecked(Target& target) {
  auto* branch = target.expr.as<ir::If>();
  if (branch != nullptr && target.isInLibrary() && target.isIn("checked_div"))
    branch->condition = target.builder.boolean(false);
}

constexpr Fault kSharedFaults[] = {
    {"spare-bit-pattern-reused", Phase::Frontend, nullptr, reuseSpareValue},
    {"and-evaluates-both-sides", Phase::Frontend, evaluateBothSides},
    {"derived-order-backwards", Phase::Frontend, deriveOrderBackwards},
    {"library-division-panics", Phase::Frontend, divideUnchecked},
};

}  // namespace

std::span<const Fault> sharedFaults() { return kSharedFaults; }

}  // namespace sprout::faults
