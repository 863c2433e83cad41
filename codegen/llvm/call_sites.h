#pragma once

// Gives an executable its runtime::CallRecords, by which it makes a backtrace at no cost to a run
// that needs none.
//
// Only a debug location follows a call through all of LLVM's passes, and grows when it is inlined.
// So without `-g`, each call gets a location whose line is its site, and no DWARF is written. A
// last pass of the code generator turns the locations into records.

#include <map>
#include <tuple>

#include "codegen/llvm/module.h"
#include "runtime/abi/abi.h"

namespace llvm {
class DICompileUnit;
class DILocation;
class Pass;
}  // namespace llvm

namespace sprout::codegen {

class CallSites {
 public:
  // With `-g`, calls have real locations already.
  explicit CallSites(bool hasDebugInfo = false) : hasDebugInfo_(hasDebugInfo) {}

  // A function's calls are marked between these two.
  void beginFunction(Module& module, Reg function);
  void endFunction(Reg function) const;
  void mark(Reg call, runtime::Site site);

  // Keeps the program's own calls from becoming jumps, which would leave no frame.
  void keepFrames(const Module& module) const;
  // The pass manager takes it over.
  llvm::Pass* makeRecordingPass() const;
  // From the inside out, and without zeros.
  SmallVector<runtime::Site> sitesAt(const llvm::DILocation* location) const;

 private:
  using SourcePosition = std::tuple<const void*, unsigned, unsigned>;
  static SourcePosition positionOf(const llvm::DILocation& location);

  bool hasDebugInfo_;
  llvm::DICompileUnit* unit_ = nullptr;
  std::map<SourcePosition, runtime::Site> describedSites_;
};

// Without this, LLVM drops a module's debug locations.
void declareDebugVersion(LLVMModuleRef module);

}  // namespace sprout::codegen
