#include "codegen/passes/inlining.h"

#include "frontend/passes/inline.h"

namespace sprout::codegen {

void inlineCallees(MonoProgram& mono, MonoFunction& function) {
  const auto policy = [&](const ir::CallSite& site) -> const ir::Body* {
    const MonoFunction& callee = mono.bound(site.callee);
    const bool isSmall = callee.size != 0 && callee.size <= ir::InlineLimits{}.at(site);
    return isSmall && &callee != &function ? &callee.body : nullptr;
  };
  ir::inlineCalls(mono.program, mono.layouts, function.body, policy);
  function.size = ir::countNodes(*function.body.root);
}

}  // namespace sprout::codegen
