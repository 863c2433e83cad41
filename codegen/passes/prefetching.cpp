#include "codegen/passes/prefetching.h"

#include <algorithm>

namespace sprout::codegen {
namespace {

constexpr std::size_t kMaxChildren = 4;

bool choosesSoon(const ir::Expr& expr) {
  const auto* block = expr.as<ir::Block>();
  if (block == nullptr) return expr.is<ir::If>() || expr.is<ir::Match>();
  return (block->result != nullptr && choosesSoon(*block->result)) ||
         std::ranges::any_of(block->statements, [](auto* part) { return choosesSoon(*part); });
}

// The variables that the pattern binds to fields of its own, boxed type.
std::vector<ir::LocalId> childrenIn(MonoProgram& mono, const ir::Pattern& pattern) {
  const auto* variant = pattern.as<ir::VariantPattern>();
  if (variant == nullptr) return {};
  if (mono.layouts.of(pattern.type).representation != ir::Representation::Boxed) return {};
  std::vector<ir::LocalId> children;
  for (const ir::Pattern* field : variant->fields) {
    const auto* binding = field->as<ir::BindingPattern>();
    if (binding != nullptr && field->type == pattern.type) children.push_back(binding->local);
  }
  return children;
}

}  // namespace

void prefetchChildren(MonoProgram& mono, MonoFunction& function) {
  forEachNode(*function.body.root, [&](const ir::Expr& expr) {
    const auto* match = expr.as<ir::Match>();
    if (match == nullptr) return;
    for (const ir::Arm& arm : match->arms) {
      const std::vector<ir::LocalId> children = childrenIn(mono, *arm.pattern);
      if (children.size() < 2 || children.size() > kMaxChildren || !choosesSoon(*arm.body))
        continue;
      function.prefetched.insert(children.begin(), children.end());
    }
  });
}

}  // namespace sprout::codegen
