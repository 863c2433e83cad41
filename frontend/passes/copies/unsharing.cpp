#include "frontend/passes/copies/unsharing.h"

#include <algorithm>

#include "frontend/ir/walk.h"

namespace sprout::ir {
namespace {

// How many calls and copies of variables are followed.
constexpr int kDeepestNesting = 16;

}  // namespace

bool Unsharing::byCall(const Expr& call, std::size_t position) {
  if (const auto* intrinsic = call.as<IntrinsicCall>()) {
    return intrinsic->arguments[position]->is<Lend>() &&
           intrinsic->intrinsic != Intrinsic::Replace && intrinsic->intrinsic != Intrinsic::Swap;
  }
  const auto* direct = call.as<Call>();
  if (direct == nullptr || isScalar(program_.types.kind(direct->arguments[position]->type)))
    return false;
  FunctionId callee = direct->function;
  if (program_.functions[callee].trait) {
    if (program_.types[program_.types.tuple(direct->typeArguments)].hasParameter) return false;
    callee = program_.bind({callee, direct->typeArguments}).function;
  }
  const FunctionKind kind = program_.functions[callee].kind;
  if (kind == FunctionKind::Runtime) return direct->arguments[position]->is<Lend>();
  if (kind != FunctionKind::Written) return false;
  // A call that leads back here adds nothing.
  if (const auto [known, isNew] = parameters_.try_emplace({callee, position}, false); !isNew)
    return known->second;
  const Body& body = program_.requireBody(callee).body;
  const bool unshares = ofLocal(Accesses(program_, body), body.parameters[position]);
  return parameters_[{callee, position}] = unshares;
}

bool Unsharing::byAccess(const Accesses& accesses, const Access& access, std::size_t depth) {
  const AccessPath path = *accesses.pathOf(*access.expr);
  const bool entersStorage = std::any_of(path.steps.begin() + depth, path.steps.end(),
                                         [](const PathStep& step) { return step.key != nullptr; });
  if (entersStorage || access.user == nullptr) return entersStorage && access.isChange;
  if (const auto* let = access.user->as<Let>()) return ofLocal(accesses, let->local);
  const auto* match = access.user->as<Match>();
  if (match == nullptr) return byCall(*access.user, access.position);
  bool unshares = false;
  for (const Arm& arm : match->arms) {
    forEachBinding(*arm.pattern,
                   [&](LocalId local) { unshares = unshares || ofLocal(accesses, local); });
  }
  return unshares;
}

bool Unsharing::ofLocal(const Accesses& accesses, LocalId local) {
  if (nesting_ == kDeepestNesting) return false;
  ++nesting_;
  const bool unshares = std::ranges::any_of(accesses.of(local), [&](const Access& access) {
    return (access.isChange || !isScalar(program_.types.kind(access.expr->type))) &&
           byAccess(accesses, access, 0);
  });
  --nesting_;
  return unshares;
}

}  // namespace sprout::ir
