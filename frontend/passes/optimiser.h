#pragma once

#include <functional>
#include <memory>

#include "frontend/passes/inline.h"

namespace sprout::ir {

// Instantiates, inlines and simplifies bodies as they are asked for, callees first, once each.
class Optimiser {
 public:
  // From a callee as a node names it to the instance that it runs, as Program::bind gives it.
  using Binder = std::function<Instance(Instance)>;

  Optimiser(Program& program, Layouts& layouts, Binder bind, InlineLimits limits = {})
      : program_(program), layouts_(layouts), bind_(std::move(bind)), limits_(limits) {}

  // In normal form and without marks. To change it, clone it.
  const Body& body(Instance instance) { return prepare(instance).body; }

 private:
  struct Prepared {
    Body body;
    std::size_t size = 0;  // 0 until the body is ready.
    bool isRecursive = false;
  };

  Prepared& prepare(Instance instance);
  const Body* choose(const CallSite& site);

  Program& program_;
  Layouts& layouts_;
  Binder bind_;
  InlineLimits limits_;
  HashMap<Instance, std::unique_ptr<Prepared>> prepared_;
  IdVector<FunctionId, std::size_t> writtenSizes_;
};

}  // namespace sprout::ir
