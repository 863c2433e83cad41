#pragma once

// Finds the parts that can be *views*: headers in the frame, which cost no allocation and no link
// to their source (runtime/memory/parts.h). A view has a static count, so the ownership marks stay
// as they are. It must only be read, here and in the callees, while its source stays as it is.

#include <cstdint>

#include "codegen/mono/program.h"

namespace sprout::codegen {

// What a call does with the views that it is given. The defaults assume the worst.
struct ViewUse {
  // One bit for each parameter.
  std::uint64_t kept = UINT64_MAX;
  std::uint64_t readLate = UINT64_MAX;  // After parts may have moved.
  bool movesParts = true;
};

// Runs once the bodies have their ownership marks and their tail calls.
class ViewFinder {
 public:
  // Sets the function's `partViews`.
  void run(MonoProgram& mono, MonoFunction& function);
  ViewUse useBy(MonoProgram& mono, const MonoFunction& callee);

 private:
  HashMap<ir::InstanceId, ViewUse> uses_;
  int depth_ = 0;
};

}  // namespace sprout::codegen
