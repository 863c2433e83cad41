// Faults in what both engines share. They agree on the wrong answer, so a law must notice.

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
void evaluateBothSides(Scene& scene) {
  const auto* branch = scene.expr.as<ir::If>();
  if (branch == nullptr || scene.isInLibrary() || scene.expr.type != ir::kBool) return;
  const auto* otherwise = branch->otherwise->as<ir::Scalar>();
  const auto* block = branch->then->as<ir::Block>();
  if (otherwise == nullptr || otherwise->bits != 0 || block == nullptr ||
      !branch->condition->is<ir::Read>())
    return;
  scene.expr.node = ir::Binary{ir::BinaryOp::And, branch->then, branch->condition};
}

void deriveOrderBackwards(Scene& scene) {
  const bool comparesOwnType = scene.function.kind == ir::FunctionKind::Derived &&
                               scene.body.parameters.size() == 2 &&
                               scene.body.locals[scene.body.parameters[0]].type ==
                                   scene.body.locals[scene.body.parameters[1]].type;
  if (comparesOwnType && &scene.expr == scene.body.root)
    std::swap(scene.body.parameters[0], scene.body.parameters[1]);
}

void concatenateBackwards(Scene& scene) {
  if (scene.isInLibrary() && scene.isIn("concat") && &scene.expr == scene.body.root) {
    std::swap(scene.body.parameters[0], scene.body.parameters[1]);
  }
}

void showWithoutSpaces(Scene& scene) {
  auto* text = scene.expr.as<ir::Text>();
  if (text != nullptr && scene.function.kind == ir::FunctionKind::Derived && text->bytes == ", ")
    text->bytes = ",";
}

// `checked_div` panics where it should give `None`.
void divideUnchecked(Scene& scene) {
  auto* branch = scene.expr.as<ir::If>();
  if (branch != nullptr && scene.isInLibrary() && scene.isIn("checked_div"))
    branch->condition = scene.builder.boolean(false);
}

constexpr Fault kSharedFaults[] = {
    {"spare-bit-pattern-reused", Site::Frontend, nullptr, reuseSpareValue},
    {"and-evaluates-both-sides", Site::Frontend, evaluateBothSides},
    {"derived-order-backwards", Site::Frontend, deriveOrderBackwards},
    {"derived-show-drops-spaces", Site::Frontend, showWithoutSpaces},
    {"library-concat-backwards", Site::Frontend, concatenateBackwards},
    {"library-division-panics", Site::Frontend, divideUnchecked},
};

}  // namespace

std::span<const Fault> sharedFaults() { return kSharedFaults; }

}  // namespace sprout::faults
