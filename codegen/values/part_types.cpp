#include "codegen/values/part_types.h"

#include "frontend/ir/queries.h"

namespace sprout::codegen {

PartTypes::PartTypes(MonoProgram& mono) : types_(mono.program.types) {
  add(mono.program.types.array(ir::kU8));  // The runtime itself takes parts of text.
  const auto visit = [this](const ir::Expr& expr) {
    if (const auto* match = expr.as<ir::Match>()) {
      for (const ir::Arm& arm : match->arms) addRests(*arm.pattern);
    }
    const auto* call = expr.as<ir::IntrinsicCall>();
    if (call != nullptr && (call->intrinsic == ir::Intrinsic::CopyRange ||
                            call->intrinsic == ir::Intrinsic::MoveElement)) {
      add(call->arguments[0]->type);
    }
  };
  for (MonoFunction* function : mono.reachable()) forEachNode(*function->body.root, visit);
}

bool PartTypes::contains(ir::TypeId array) const {
  return holdsAll_ || types_[array].hasParameter || found_.contains(array);
}

// In a shared body, a type with a parameter may stand for any.
void PartTypes::add(ir::TypeId array) {
  holdsAll_ |= types_[array].hasParameter;
  found_.insert(array);
}

void PartTypes::addRests(const ir::Pattern& pattern) {
  const auto* array = pattern.as<ir::ArrayPattern>();
  if (array != nullptr && array->rest != nullptr &&
      array->rest->as<ir::BindingPattern>() != nullptr) {
    add(pattern.type);
  }
  ir::forEachChild(pattern, [this](const ir::Pattern* part) { addRests(*part); });
}

}  // namespace sprout::codegen
