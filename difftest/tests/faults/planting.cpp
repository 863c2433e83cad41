// The linker's --wrap sends calls of three functions here, so the product needs no seam for faults.
// CMakeLists.txt reads their symbols from the `__wrap_` names below.

#include <algorithm>
#include <cstdlib>

#include "codegen/codegen.h"
#include "codegen/mono/program.h"
#include "difftest/tests/faults/fault.h"
#include "frontend/base/support/internal_error.h"
#include "frontend/compiler.h"
#include "frontend/ir/clone.h"
#include "frontend/ir/walk.h"
#include "frontend/passes/normal_body.h"
#include "interp/interpreter.h"

namespace sprout::faults {

// clang-format off
std::optional<CheckedProgram> realPrepareMain(Compiler& compiler)
    asm("__real__ZN6sprout8Compiler11prepareMainEv");
std::optional<CheckedProgram> faultyPrepareMain(Compiler& compiler)
    asm("__wrap__ZN6sprout8Compiler11prepareMainEv");

std::string realEmit(CheckedProgram& checked, const codegen::Options& options, codegen::Output output)
    asm("__real__ZN6sprout7codegen4emitB5cxx11ERNS_14CheckedProgramERKNS0_7OptionsENS0_6OutputE");
std::string faultyEmit(CheckedProgram& checked, const codegen::Options& options, codegen::Output output)
    asm("__wrap__ZN6sprout7codegen4emitB5cxx11ERNS_14CheckedProgramERKNS0_7OptionsENS0_6OutputE");

void realInterpreter(interp::Interpreter& made, ir::Program& program, ir::Layouts& layouts, interp::Mode mode)
    asm("__real__ZN6sprout6interp11InterpreterC1ERNS_2ir7ProgramERNS2_7LayoutsENS0_4ModeE");
void faultyInterpreter(interp::Interpreter& made, ir::Program& program, ir::Layouts& layouts, interp::Mode mode)
    asm("__wrap__ZN6sprout6interp11InterpreterC1ERNS_2ir7ProgramERNS2_7LayoutsENS0_4ModeE");
// clang-format on

namespace {

// The program that was checked last, for the interpreter's faults.
std::optional<CheckedProgram> lastChecked;
// The fuzzer gives one program to all engines, so the backend must get these back.
std::vector<std::pair<ir::Body*, ir::Body>> soundBodies;

const Fault* chosenFault() {
  static const std::vector<Fault> kFaults = allFaults();
  const char* name = std::getenv("SPROUT_FAULT");
  if (name == nullptr) return nullptr;
  const auto fault = std::ranges::find(kFaults, std::string_view(name), &Fault::name);
  if (fault == kFaults.end()) internalError("there is no fault `{}`", name);
  return &*fault;
}

void damageBody(const Fault& fault, CheckedProgram& checked, ir::FunctionId function,
                ir::Body& body, ir::Expr& expr) {
  ir::forEachChild(expr,
                   [&](ir::Expr* child) { damageBody(fault, checked, function, body, *child); });
  ir::Program& program = checked.program;
  Target target{
      program, checked.layouts, program.functions[function], body, {program, body, expr.span},
      expr};
  fault.damageNode(target);
}

void damageSharedIr(const Fault& fault, CheckedProgram& checked) {
  if (fault.damageProgram != nullptr) return fault.damageProgram(checked);
  HashSet<ir::FunctionId> done;
  for (const ir::Instance& instance : checked.instances.instances) {
    if (!done.insert(instance.function).second) continue;
    auto& body = const_cast<ir::Body&>(ir::normalBody(checked.program, instance.function));
    if (fault.phase == Phase::Interpreter) {
      const ir::TypeList same =
          checked.program.identityArguments(checked.program.functions[instance.function].generics);
      soundBodies.emplace_back(&body,
                               std::exchange(body, ir::cloneBody(checked.program, body, same)));
    }
    damageBody(fault, checked, instance.function, body, *body.root);
  }
}

void addFaultyPass(const Fault& fault, CheckedProgram& checked,
                   std::vector<codegen::Pass>& passes) {
  const auto damage = [&](codegen::MonoProgram&, codegen::MonoFunction& function) {
    if (function.definition)
      damageBody(fault, checked, function.definition, function.body, *function.body.root);
  };
  using Kind = codegen::Pass::Kind;
  const bool optimises = std::ranges::count(passes, Kind::Optimisation, &codegen::Pass::kind) > 0;
  if (fault.phase == Phase::Optimisation && !optimises) return;
  passes.insert(fault.phase == Phase::Counting ? passes.end() : passes.begin(),
                {fault.name, damage,
                 fault.phase == Phase::Optimisation ? Kind::Optimisation : Kind::Required});
}

}  // namespace

std::vector<Fault> allFaults() {
  std::vector<Fault> all;
  for (const auto group :
       {instanceFaults(), countingFaults(), arithmeticFaults(), controlFaults(), sharedFaults()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

std::optional<CheckedProgram> faultyPrepareMain(Compiler& compiler) {
  std::optional<CheckedProgram> checked = realPrepareMain(compiler);
  const Fault* fault = chosenFault();
  soundBodies.clear();
  if (!checked || fault == nullptr) return checked;
  if (fault->phase == Phase::Frontend) damageSharedIr(*fault, *checked);
  if (fault->phase == Phase::Interpreter) lastChecked.emplace(*checked);
  return checked;
}

void faultyInterpreter(interp::Interpreter& made, ir::Program& program, ir::Layouts& layouts,
                       interp::Mode mode) {
  if (lastChecked && soundBodies.empty()) damageSharedIr(*chosenFault(), *lastChecked);
  realInterpreter(made, program, layouts, mode);
}

std::string faultyEmit(CheckedProgram& checked, const codegen::Options& options,
                       codegen::Output output) {
  for (auto& [body, sound] : std::exchange(soundBodies, {})) *body = std::move(sound);
  const Fault* fault = chosenFault();
  if (fault == nullptr || fault->phase < Phase::Collector)
    return realEmit(checked, options, output);
  // A real fault may lie where no verifier looks, so these must be found by what programs do.
  codegen::Options faulty = options;
  faulty.verifies = false;
  unsetenv("SPROUT_VERIFY");
  CheckedProgram copy = checked;
  if (fault->damageProgram != nullptr) {
    fault->damageProgram(copy);
  } else {
    addFaultyPass(*fault, copy, faulty.passes);
  }
  return realEmit(copy, faulty, output);
}

}  // namespace sprout::faults
