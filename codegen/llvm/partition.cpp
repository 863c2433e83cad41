#include "codegen/llvm/partition.h"

namespace sprout::codegen {
namespace {

// In instructions. Below this, setting up a second code generator costs more than it saves.
constexpr std::size_t kLeastUnoptimisedSize = 1000;

void shareWithOtherPart(Reg global) {
  LLVMSetLinkage(global, LLVMExternalLinkage);
  LLVMSetVisibility(global, LLVMHiddenVisibility);
}

}  // namespace

bool isWorthPartitioning(const Module& module) {
  std::size_t size = 0;
  for (Reg function : module.functions()) {
    if (isLeftUnoptimised(function)) size += instructionCount(function);
  }
  return size >= kLeastUnoptimisedSize;
}

void selectPartition(Module& module, Partition part) {
  for (Reg function : module.functions()) {
    if (LLVMIsDeclaration(function) != 0) continue;
    if (LLVMGetLinkage(function) != LLVMExternalLinkage) shareWithOtherPart(function);
    if (isLeftUnoptimised(function) != (part == Partition::Unoptimised)) {
      LLVMSetLinkage(function, LLVMAvailableExternallyLinkage);
    }
  }
  for (Reg global = LLVMGetFirstGlobal(module.get()); global != nullptr;
       global = LLVMGetNextGlobal(global)) {
    if (LLVMIsDeclaration(global) != 0) continue;
    shareWithOtherPart(global);
    if (part == Partition::Unoptimised) LLVMSetInitializer(global, nullptr);
  }
}

}  // namespace sprout::codegen
