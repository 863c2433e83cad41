#pragma once

// The function for a vector loop (passes/vector_loops.h). It gets the counter's range and the
// variables that the body names. It gives the counter at which it stopped, and then the numbers
// that the plan lists as its results.

#include <vector>

#include "codegen/lower/function.h"

namespace sprout::codegen {

class VectorLoop {
 public:
  VectorLoop(const MonoFunction& function, const ir::CountedLoop& loop);

  // Runs the iterations from `start` on and before `end` that it can, and gives the next counter.
  Reg emitCall(FunctionLowering& caller, Reg start, Reg end) const;

 private:
  Signature signature(Emitter& e) const;
  void write(Emitter& e) const;

  const MonoFunction& function_;
  const ir::CountedLoop& loop_;
  const LoopPlan& plan_;
  std::vector<ir::LocalId> variables_;
};

}  // namespace sprout::codegen
