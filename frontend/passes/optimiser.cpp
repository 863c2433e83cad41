#include "frontend/passes/optimiser.h"

#include "frontend/ir/clone.h"

namespace sprout::ir {

Optimiser::Prepared& Optimiser::prepare(Instance instance) {
  std::unique_ptr<Prepared>& entry = prepared_[instance];
  if (entry) return *entry;
  entry = std::make_unique<Prepared>();
  Prepared& prepared = *entry;
  prepared.body = cloneBody(program_, program_.body(instance.function), instance.arguments);
  inlineCalls(program_, layouts_, prepared.body,
              [this](const CallSite& site) { return choose(site); });
  prepared.size = countNodes(*prepared.body.root);
  return prepared;
}

const Body* Optimiser::choose(const CallSite& site) {
  const Instance callee = bind_(site.callee);
  if (program_.functions[callee.function].kind == FunctionKind::Runtime) return nullptr;
  std::size_t& writtenSize = writtenSizes_.grownTo(callee.function);
  if (writtenSize == 0) writtenSize = countNodes(*program_.anyBody(callee.function).root);
  // Simplifying seldom halves a body, so a large one is not worth preparing to find out.
  const std::size_t limit = limits_.at(site);
  if (writtenSize > 2 * limit) return nullptr;
  Prepared& prepared = prepare(callee);
  prepared.isRecursive |= prepared.size == 0;
  return !prepared.isRecursive && prepared.size <= limit ? &prepared.body : nullptr;
}

}  // namespace sprout::ir
