#include "codegen/llvm/call_sites.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace sprout::codegen {
namespace {

// LLVM writes an instruction's address, and then the constants, to each section that the
// instruction's `pcsections` names.
class CallRecorder : public llvm::MachineFunctionPass {
 public:
  explicit CallRecorder(const CallSites& sites) : MachineFunctionPass(identity), sites_(sites) {}

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    for (llvm::MachineBasicBlock& block : function) {
      for (llvm::MachineInstr& instruction : block) {
        if (!instruction.isCall() || instruction.isReturn()) continue;
        instruction.setPCSections(function, recordsFor(function.getFunction().getContext(),
                                                       instruction.getDebugLoc().get()));
      }
    }
    return false;
  }

 private:
  llvm::MDNode* recordsFor(llvm::LLVMContext& context, const llvm::DILocation* location) const {
    SmallVector<runtime::Site> sites = sites_.sitesAt(location);
    if (sites.empty()) sites.add(0);
    llvm::SmallVector<llvm::Metadata*> records;
    for (const runtime::Site site : sites) {
      llvm::Metadata* number = llvm::ConstantAsMetadata::get(
          llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), site));
      records.append({llvm::MDString::get(context, runtime::kCallSection),
                      llvm::MDNode::get(context, number)});
    }
    // Instructions that shared a node would share one copy of its constants.
    return llvm::MDNode::getDistinct(context, records);
  }

  static inline char identity = 0;
  const CallSites& sites_;
};

void forEachCall(Reg function, const auto& visit) {
  for (llvm::Instruction& each : llvm::instructions(llvm::unwrap<llvm::Function>(function))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
    if (call != nullptr && !llvm::isa<llvm::IntrinsicInst>(call)) visit(*call);
  }
}

void setLine(llvm::CallInst& call, unsigned line) {
  if (llvm::DISubprogram* scope = call.getFunction()->getSubprogram())
    call.setDebugLoc(llvm::DILocation::get(call.getContext(), line, 0, scope));
}

}  // namespace

void declareDebugVersion(LLVMModuleRef module) {
  llvm::unwrap(module)->addModuleFlag(llvm::Module::Warning, "Debug Info Version",
                                      llvm::DEBUG_METADATA_VERSION);
}

void CallSites::beginFunction(Module& module, Reg function) {
  // Two calls that became one would lose their locations.
  module.addAttribute(function, "nomerge");
  if (hasDebugInfo_) return;
  llvm::DIBuilder builder(*llvm::unwrap(module.get()), false, unit_);
  if (unit_ == nullptr) {
    declareDebugVersion(module.get());
    unit_ = builder.createCompileUnit(llvm::dwarf::DW_LANG_C99, builder.createFile("sites", ""), "",
                                      true, "", 0, "", llvm::DICompileUnit::NoDebug);
  }
  llvm::unwrap<llvm::Function>(function)->setSubprogram(
      builder.createFunction(unit_, "", "", unit_->getFile(), 0,
                             builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0,
                             llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
}

// A call without a site of its own still gains those that it is inlined at.
void CallSites::endFunction(Reg function) const {
  if (hasDebugInfo_) return;
  forEachCall(function, [](llvm::CallInst& call) {
    if (!call.getDebugLoc()) setLine(call, 0);
  });
}

void CallSites::mark(Reg call, runtime::Site site) {
  auto& instruction = *llvm::unwrap<llvm::CallInst>(call);
  if (!hasDebugInfo_) return setLine(instruction, site);
  if (const llvm::DILocation* location = instruction.getDebugLoc().get())
    describedSites_.emplace(positionOf(*location), site);
}

CallSites::SourcePosition CallSites::positionOf(const llvm::DILocation& location) {
  return {location.getFile(), location.getLine(), location.getColumn()};
}

SmallVector<runtime::Site> CallSites::sitesAt(const llvm::DILocation* location) const {
  SmallVector<runtime::Site> sites;
  for (; location != nullptr; location = location->getInlinedAt()) {
    runtime::Site site = location->getLine();
    if (hasDebugInfo_) {
      const auto found = describedSites_.find(positionOf(*location));
      site = found != describedSites_.end() ? found->second : 0;
    }
    if (site != 0) sites.add(site);
  }
  return sites;
}

void CallSites::keepFrames(const Module& module) const {
  for (Reg function : module.functions()) {
    forEachCall(function, [&](llvm::CallInst& call) {
      if (call.isTailCall() && !sitesAt(call.getDebugLoc().get()).empty()) call.setTailCall(false);
    });
  }
}

llvm::Pass* CallSites::makeRecordingPass() const { return new CallRecorder(*this); }

}  // namespace sprout::codegen
