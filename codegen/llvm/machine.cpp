#include "codegen/llvm/machine.h"

#include <algorithm>

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include "codegen/llvm/partition.h"
#include "codegen/llvm/pipeline.h"
#include "codegen/support/build_error.h"
#include "frontend/base/support/internal_error.h"

// Debian's LLVM expects Polly to be linked in, which Sprout has no use for.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "none", "0", [](llvm::PassBuilder&) {}};
}

namespace sprout::codegen {
namespace {

constexpr const char* kTriple = "x86_64-unknown-linux-gnu";

LLVMTargetRef nativeTarget() {
  static const auto target = [] {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    LLVMTargetRef found = nullptr;
    char* message = nullptr;
    if (LLVMGetTargetFromTriple(kTriple, &found, &message) != 0) {
      internalError("LLVM has no native target: {}", takeMessage(message));
    }
    return found;
  }();
  return target;
}

LLVMTargetMachineRef createMachine(std::string cpu, unsigned level) {
  std::string features;
  if (cpu == "native") {
    cpu = takeMessage(LLVMGetHostCPUName());
    features = takeMessage(LLVMGetHostCPUFeatures());
  } else if (cpu.empty()) {
    cpu = "generic";
  } else if (llvm::X86::parseArchX86(cpu, true) == llvm::X86::CK_None) {
    throw BuildError(fmt::format("unknown processor `{}`; try `native` or `x86-64-v3`", cpu));
  }
  return LLVMCreateTargetMachine(nativeTarget(), kTriple, cpu.c_str(), features.c_str(),
                                 static_cast<LLVMCodeGenOptLevel>(level), LLVMRelocStatic,
                                 LLVMCodeModelDefault);
}

// The fast instruction selector deletes a call that writes no memory and whose result is unused,
// even if it may panic.
void forgetMemoryEffects(const Module& module) {
  for (Reg function : module.functions()) {
    if (LLVMGetIntrinsicID(function) != 0) continue;
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attributeKind("memory"));
  }
}

}  // namespace

class Machine::Gate : public llvm::OptPassGate {
 public:
  explicit Gate(Bisect& bisect) : bisect_(bisect) {}

  bool isEnabled() const override { return bisect_.isLimited(); }
  bool shouldRunPass(llvm::StringRef pass, llvm::StringRef subject) override {
    return bisect_.allows(pass, subject);
  }

 private:
  Bisect& bisect_;
};

Machine::Machine(Module& module, const std::string& cpu, unsigned level, Bisect& bisect,
                 const CallSites* calls)
    : module_(module),
      cpu_(cpu),
      level_(std::min(level, 3U)),
      calls_(calls),
      machine_(createMachine(cpu, level_)),
      gate_(std::make_unique<Gate>(bisect)) {
  LLVMSetTarget(module.get(), kTriple);
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine_);
  LLVMSetModuleDataLayout(module.get(), layout);
  LLVMDisposeTargetData(layout);
  llvm::unwrap(module.context())->setOptPassGate(*gate_);
}

Machine::~Machine() { LLVMDisposeTargetMachine(machine_); }

void Machine::optimise() {
  if (level_ == 0) return;
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopVectorization(options, 1);
  LLVMPassBuilderOptionsSetSLPVectorization(options, 1);
  LLVMErrorRef error = LLVMRunPasses(module_.get(), pipeline(level_).c_str(), machine_, options);
  LLVMDisposePassBuilderOptions(options);
  if (error != nullptr) internalError("LLVM refuses the pipeline: {}", LLVMGetErrorMessage(error));
}

// This is LLVM's `addPassesToEmitFile`, with one more pass at the end.
std::string Machine::generate(LLVMCodeGenFileType kind) {
  forgetMemoryEffects(module_);
  if (calls_ != nullptr) calls_->keepFrames(module_);
  auto& machine = *reinterpret_cast<llvm::LLVMTargetMachine*>(machine_);
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  llvm::TargetPassConfig* config = machine.createPassConfig(passes);
  auto* information = new llvm::MachineModuleInfoWrapperPass(&machine);
  config->setDisableVerify(true);
  passes.add(config);
  passes.add(information);
  const bool cannotSelect = config->addISelPasses();
  config->addMachinePasses();
  config->setInitialized();
  if (calls_ != nullptr) passes.add(calls_->makeRecordingPass());
  const auto type = kind == LLVMAssemblyFile ? llvm::CodeGenFileType::AssemblyFile
                                             : llvm::CodeGenFileType::ObjectFile;
  if (cannotSelect ||
      machine.addAsmPrinter(passes, stream, nullptr, type, information->getMMI().getContext()))
    internalError("LLVM cannot generate code");
  passes.add(llvm::createFreeMachineFunctionPass());
  passes.run(*llvm::unwrap(module_.get()));
  return std::string(bytes);
}

std::vector<std::string> Machine::generateObjects() {
  if (level_ == 0 || !isWorthPartitioning(module_)) return {generate(LLVMObjectFile)};
  selectPartition(module_, Partition::Optimised);
  std::vector<std::string> objects = {generate(LLVMObjectFile)};
  selectPartition(module_, Partition::Unoptimised);
  LLVMDisposeTargetMachine(std::exchange(machine_, createMachine(cpu_, 0)));
  objects.push_back(generate(LLVMObjectFile));
  return objects;
}

}  // namespace sprout::codegen
