#include "codegen/codegen.h"

#include "codegen/debug/debug_info.h"
#include "codegen/link/linker.h"
#include "codegen/llvm/flow_graph.h"
#include "codegen/llvm/function_table.h"
#include "codegen/llvm/machine.h"
#include "codegen/lower/function.h"
#include "codegen/mono/listing.h"
#include "codegen/mono/source_names.h"
#include "codegen/passes/steps.h"
#include "codegen/shared/shared_convention.h"
#include "codegen/shared/sharing.h"

namespace sprout::codegen {
namespace {

void endPhase(const Options& options, std::string_view phase) {
  if (options.onPhaseEnd) options.onPhaseEnd(phase);
}

void lower(MonoProgram& mono, Module& module, const Options& options) {
  const bool optimises = options.llvmLevel > 0;
  const auto debug =
      options.describesSource ? std::make_unique<DebugInfo>(mono, module, optimises) : nullptr;
  const std::unique_ptr<Convention> convention =
      options.generics == Generics::Shared ? std::make_unique<SharedConvention>(mono, module)
                                           : std::make_unique<Convention>();
  const auto writeBody = [&](Emitter& e, const MonoFunction& function) {
    FunctionLowering(e, function, debug.get()).run();
  };
  Unit(mono, module, *convention, writeBody, optimises).lowerProgram();
}

}  // namespace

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

  findSourceNames(mono);
  mono.hasThreads = options.allowsThreads && mono.calls(ir::KnownFunction::RunTasks);
  Module module;
  Machine machine(module, options.targetCpu, options.llvmLevel, bisect);
  lower(mono, module, options);
  if (verification != ir::Verification::Off) module.verify();
  endPhase(options, "lower");
  machine.optimise();
  fillFunctionTable(module);
  endPhase(options, "llvm passes");
  if (output == Output::FlowGraph) return flowGraph(module);
  if (output == Output::Llvm) return module.text();
  if (output == Output::Assembly) return machine.generate(LLVMAssemblyFile);
  if (output == Output::Object) return machine.generate(LLVMObjectFile);

  const std::vector<std::string> objects = machine.generateObjects();
  endPhase(options, "machine code");
  const RuntimeChoice runtime{.hasThreads = mono.hasThreads,
                              .hasRegex = mono.calls(ir::KnownFunction::CompileRegex) ||
                                          mono.calls(ir::KnownFunction::SearchRegex)};
  std::string executable = linkExecutable(objects, runtime, options.linkPlan);
  endPhase(options, "link");
  return executable;
}

}  // namespace sprout::codegen
