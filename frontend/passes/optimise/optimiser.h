#pragma once

#include <functional>
#include <memory>

#include "frontend/passes/optimise/borrowing.h"
#include "frontend/passes/optimise/inline.h"

namespace sprout::ir {

// Runs the optimisations for the interpreter, which wants one function at a time, on its first
// call. (The backend runs the same passes over the whole program.) A callee is instantiated,
// inlined into and simplified once, and only if its caller needs to know something of it.
class Optimiser {
 public:
  // From a callee as a node names it to the instance that it runs, as Program::bind gives it.
  using Binder = std::function<Instance(Instance)>;

  Optimiser(Program& program, Layouts& layouts, Binder bind, InlineLimits limits = {});

  // A new body with its ownership marks. Its calls pass their arguments as `borrowsArgument` says.
  Body finish(Instance instance);
  bool borrowsArgument(const Call& call, std::size_t position);

 private:
  struct Prepared {
    Body body;
    std::size_t size = 0;  // 0 until the body is ready.
    bool isRecursive = false;
  };

  Prepared& prepare(Instance instance);
  const Body* calleeOf(const Call& call);
  const Body* choose(const CallSite& site);

  Program& program_;
  Layouts& layouts_;
  Binder bind_;
  InlineLimits limits_;
  ParameterBorrowing borrowing_;
  HashMap<Instance, std::unique_ptr<Prepared>> prepared_;
  IdVector<FunctionId, std::size_t> writtenSizes_;
};

}  // namespace sprout::ir
