#pragma once

// The program after monomorphization: one body without type parameters for each instance in the
// collector's table. Calls still name a function and its type arguments, and only that table says
// which instance they run, so whatever the collector has missed is an InternalError here.

#include <optional>
#include <string>
#include <vector>

#include "codegen/mono/loop_plan.h"
#include "frontend/base/support/graph.h"
#include "frontend/ir/queries.h"
#include "frontend/ir/verify/verifier.h"
#include "frontend/passes/instances/checked_program.h"
#include "frontend/passes/instances/mangler.h"

namespace sprout::codegen {

// How a function is called, as far as the program's text tells.
struct CallFacts {
  static constexpr std::uint32_t kOften = 100;

  std::uint32_t runs = 0;       // At most this many times, unless it is kOften.
  std::uint32_t selfCalls = 0;  // Calls written in its own body, and in others.
  std::uint32_t otherCalls = 0;
  bool hasLoop = false;
  bool loopsOften = false;  // The body of some loop may run kOften times in all.

  bool runsOften() const { return runs == kOften; }
};

// A part whose header lies in the frame: see passes/part_views.h.
struct PartView {
  // It is read after parts may have moved, and so cannot be a view of one.
  bool outlastsMoves;
};

struct MonoFunction {
  ir::InstanceId id;
  std::string name;
  ir::FunctionId definition;  // Unset for a copy that a pass has made.
  ir::Body body;
  ir::Stage stage = ir::Stage::Normal;
  bool isClosure = false;
  bool isInMethodTable = false;
  bool takesSite = false;  // The caller's position: a hidden argument, or captured by a closure.
  std::size_t size = 0;    // In nodes, once its callees have been inlined.
  CallFacts calls;
  std::uint32_t generation = 0;  // How many specialisations lie between it and an instance.

  // Kept by MonoProgram::calleesOf, until a pass may have changed the body.
  mutable std::optional<std::vector<MonoFunction*>> callees;

  // What passes have decided, and lowering carries out.
  bool isWorthOptimising = true;
  bool forbidsInlining = false;  // LLVM may not inline it.
  bool demandsInlining = false;  // LLVM must inline each direct call of it.
  bool reusesCells = false;
  HashSet<ir::LocalId> prefetched;  // Bindings whose cell is asked for at once.
  bool callsClosuresDirectly = false;
  HashMap<const ir::Expr*, PartView> partViews;         // By the node that takes the part.
  HashSet<const ir::Expr*> stackArrays;                 // The expressions that make them.
  HashMap<ir::LocalId, std::uint64_t> stackArrayNames;  // Their locals, with their lengths.
  HashSet<const ir::Expr*> movesToHeap;     // The last uses at which one leaves the frame.
  std::vector<bool> onlyIndexes;            // Whether a parameter may be one of a caller's.
  HashSet<const ir::Expr*> unsharedArrays;  // Places that are written without a test.
  HashSet<const ir::If*> selects;           // They compute both branches.
  // These go by the loop's body.
  HashSet<const ir::Expr*> unrolledLoops;
  HashMap<const ir::Expr*, LoopSetup> loopSetups;
  HashMap<const ir::Expr*, LoopPlan> loopPlans;
  HashMap<const ir::Expr*, LoopPlan> vectorPlans;
  HashSet<const ir::Expr*> tailCalls;  // Calls of itself that become jumps.
  bool buildsResultInLoop = false;     // Some tail call stands inside a constructor.

  // For `--generics shared`: see shared/sharing.h and shared/shared_convention.h.
  std::vector<ir::InstanceId> instances;  // Those that share this body.
  ir::TypeList typeParameters;

  bool isShared() const { return !instances.empty(); }
  // Whether the first argument is a closure's object or a dictionary.
  bool takesContext() const { return isClosure || isShared(); }
  ir::TypeId result() const { return body.root->type; }
  const ir::Local& parameter(std::size_t index) const {
    return body.locals[body.parameters[index]];
  }
};

// One of the types behind a `dyn` type.
struct DynCase {
  std::uint32_t number;
  ir::TypeId cell;
  std::span<const ir::FunctionId> methods;
};

struct MonoProgram {
  ir::Program& program;
  ir::Layouts& layouts;
  const ir::InstanceTable& table;
  ir::DefinitionTable<ir::InstanceId, MonoFunction> functions;
  ir::InstanceId entry;
  // For each function type, the code of all its values. passes/call_graph.h fills this in.
  HashMap<ir::TypeId, std::vector<const MonoFunction*>> closures;
  // For each `dyn` type, all that the program converts to it.
  HashMap<ir::TypeId, std::vector<DynCase>> dynCases;
  // The functions that passes/specialising.h has added: by callee, parameter and closure.
  HashMap<std::pair<std::pair<ir::InstanceId, std::size_t>, ir::InstanceId>, ir::FunctionId>
      specialised;
  HashMap<ir::FunctionId, ir::InstanceId> copies;

  bool keepsFrames = false;  // For a debugger: only LLVM may inline the program's own functions.
  bool hasThreads = false;   // Then counts may be atomic, and each thread has its own free lists.
  bool sharesGenerics = false;
  HashMap<ir::FunctionId, ir::InstanceId> sharedBodies;

  MonoFunction& add(ir::Instance instance, ir::Mangler& mangler);
  // The instance that a callee without type parameters runs.
  ir::InstanceId collected(ir::Instance callee) const;
  MonoFunction& codeOf(ir::InstanceId instance);
  // Null in a shared body, if only its dictionary can tell.
  MonoFunction* bound(ir::Instance callee);
  // What such a call runs, in each instance of the caller.
  std::vector<MonoFunction*> targetsOf(const MonoFunction& caller, const ir::Call& call);
  // What it runs for each of the receiver's `dynCases`.
  std::vector<MonoFunction*> targetsOf(const ir::DynCall& call);
  bool isOpen(ir::TypeList types) const;
  bool isRuntime(const ir::Call& call) const {
    return program.functions[call.function].kind == ir::FunctionKind::Runtime;
  }
  // Also null for a function of the runtime.
  MonoFunction* callee(const ir::Call& call);
  MonoFunction& callee(const ir::Closure& closure);
  bool borrowsArgument(const ir::Call& call, std::size_t index);
  bool isTrivial(ir::TypeId type) { return layouts.of(type).isTrivial; }

  // Those that it calls or makes closures of, with repeats.
  const std::vector<MonoFunction*>& calleesOf(const MonoFunction& function);
  // The functions that the entry still reaches, callees before their callers.
  std::vector<MonoFunction*> reachable();
  // The functions of the runtime that those call.
  HashSet<ir::FunctionId> runtimeCalls();
  // A node for each instance, with edges from these functions to their callees.
  Graph callsOf(const std::vector<MonoFunction*>& callers);
};

MonoProgram monomorphize(CheckedProgram& checked);
// The instances of the functions that are left out get a name, but no body.
MonoProgram monomorphizeExcept(CheckedProgram& checked, ir::Mangler& mangler,
                               const std::function<bool(ir::FunctionId)>& isLeftOut);

}  // namespace sprout::codegen
