#include "codegen/codegen.h"

#include "codegen/debug/debug_info.h"
#include "codegen/link/linker.h"
#include "codegen/llvm/flow_graph.h"
#include "codegen/llvm/machine.h"
#include "codegen/lower/function.h"
#include "codegen/mono/listing.h"
#include "codegen/parts/parts.h"
#include "codegen/passes/steps.h"
#include "codegen/shared/shared_convention.h"
#include "codegen/shared/sharing.h"

namespace sprout::codegen {
namespace {

void endPhase(const Options& options, std::string_view phase) {
  if (options.onPhaseEnd) options.onPhaseEnd(phase);
}

void lower(MonoProgram& mono, Module& module, const Options& options, CallSites* calls) {
  const bool optimises = options.llvmLevel > 0;
  const auto debug =
      options.describesSource ? std::make_unique<DebugInfo>(mono, module, optimises) : nullptr;
  const std::unique_ptr<Convention> convention =
      options.generics == Generics::Shared ? std::make_unique<SharedConvention>(mono, module)
                                           : std::make_unique<Convention>();
  const auto writeBody = [&](Emitter& e, const MonoFunction& function) {
    FunctionLowering(e, function, debug.get()).run();
  };
  Unit(mono, module, *convention, writeBody, optimises, calls).lowerProgram();
  if (debug) debug->finish(mono, module);
}

std::vector<std::string> makeObjects(const Module& module, Machine& machine,
                                     const Options& options) {
  // Neither the numbers of steps nor the types that a debugger sees can be split.
  if (!options.bisectLimit && !options.describesSource && isWorthSplitting(module, options.parts)) {
    return compileInParts(
        module, {options.targetCpu, options.llvmLevel, describeProcessor(options.targetCpu)},
        options.parts);
  }
  machine.optimise();
  endPhase(options, "llvm passes");
  return machine.generateObjects();
}

}  // namespace

std::string describeProcessor(const std::string& cpu) {
  if (cpu != "native") return cpu;
  return takeMessage(LLVMGetHostCPUName()) + ' ' + takeMessage(LLVMGetHostCPUFeatures());
}

std::string emit(CheckedProgram& program, const Options& options, Output output) {
  const ir::Verification verification =
      options.verifies ? ir::Verification::EachStep : ir::requestedVerification();
  Bisect bisect(options.bisectLimit);
  MonoProgram mono =
      options.generics == Generics::Shared ? shareGenerics(program) : monomorphize(program);
  mono.keepsFrames = options.describesSource;
  endPhase(options, "monomorphize");
  runPasses(mono, options.passes, bisect, verification == ir::Verification::EachStep);
  endPhase(options, "passes");
  if (output == Output::Mono) return listFunctions(mono);

  const HashSet<ir::FunctionId> runtimeCalls = mono.runtimeCalls();
  const auto needs = [&](ir::KnownFunction name) {
    return runtimeCalls.contains(mono.program.known(name));
  };
  mono.hasThreads = options.allowsThreads && needs(ir::KnownFunction::RunTasks);
  const auto dispose = [&](Module* module) {
    if (!options.leaksMemory) delete module;
  };
  const std::unique_ptr<Module, decltype(dispose)> module(new Module, dispose);
  CallSites callSites(options.describesSource);
  CallSites* const calls = output == Output::Executable ? &callSites : nullptr;
  Machine machine(*module, options.targetCpu, options.llvmLevel, bisect, calls);
  lower(mono, *module, options, calls);
  if (verification != ir::Verification::Off) module->verify();
  endPhase(options, "lower");
  if (output != Output::Executable) {
    machine.optimise();
    endPhase(options, "llvm passes");
    if (output == Output::FlowGraph) return flowGraph(*module);
    if (output == Output::Llvm) return module->text();
    return machine.generate(output == Output::Assembly ? LLVMAssemblyFile : LLVMObjectFile);
  }

  const std::vector<std::string> objects = makeObjects(*module, machine, options);
  endPhase(options, "machine code");
  const RuntimeChoice runtime{
      .hasThreads = mono.hasThreads,
      .hasRegex = needs(ir::KnownFunction::CompileRegex) || needs(ir::KnownFunction::SearchRegex)};
  std::string executable = linkExecutable(objects, runtime, options.linkPlan);
  endPhase(options, "link");
  return executable;
}

}  // namespace sprout::codegen
