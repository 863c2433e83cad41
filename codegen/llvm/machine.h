#pragma once

#include <memory>
#include <string>

#include <llvm-c/TargetMachine.h>

#include "codegen/llvm/call_sites.h"
#include "codegen/llvm/module.h"
#include "codegen/support/bisect.h"

namespace sprout::codegen {

// LLVM's optimiser and code generator, for one module.
class Machine {
 public:
  // Gives the module its target, which must come before any code. Throws a BuildError if `cpu` is
  // unknown. Without `calls`, the code has no call records.
  Machine(Module& module, const std::string& cpu, unsigned level, Bisect& bisect,
          const CallSites* calls);
  ~Machine();

  void optimise();
  std::string generate(LLVMCodeGenFileType kind);
  // One or two objects, whichever is faster to make.
  std::vector<std::string> generateObjects();

 private:
  class Gate;

  Module& module_;
  std::string cpu_;
  unsigned level_;
  const CallSites* calls_;
  LLVMTargetMachineRef machine_;
  std::unique_ptr<Gate> gate_;
};

}  // namespace sprout::codegen
