#pragma once

// Lowers a program to one LLVM module. Besides the program's functions, the module holds *glue*:
// small functions that the compiler writes to copy or drop a type. Either kind is declared when
// something first calls it and written afterwards, so LLVM gets only what is reachable.

#include <deque>
#include <functional>
#include <string_view>

#include "codegen/llvm/builder.h"
#include "codegen/llvm/call_sites.h"
#include "codegen/mono/program.h"
#include "codegen/values/constants.h"
#include "codegen/values/part_types.h"
#include "codegen/values/shapes.h"
#include "codegen/values/sites.h"
#include "codegen/values/type_operations.h"
#include "frontend/passes/instances/mangler.h"

namespace sprout::codegen {

class Convention;
class Emitter;

enum class Inlining : std::uint8_t { Allowed, Never };

// A function that the compiler writes for a type.
struct Glue {
  std::string_view role;
  ir::TypeId type;
  Signature signature;
  Inlining inlining = Inlining::Allowed;
};

// What the runtime promises of one of its functions, beyond the signature.
enum class RuntimeRole : std::uint8_t {
  Ordinary,
  Allocates,   // Gives the address of a new object.
  SlowPath,    // Rarely called, and keeps nearly all registers.
  Ends,        // Never returns.
  Panics,      // Never returns, and reads no memory that the program writes.
  Calculates,  // Touches no memory that the program can see.
};

class Unit {
 public:
  using Writer = std::function<void(Emitter&)>;
  using BodyWriter = std::function<void(Emitter&, const MonoFunction&)>;

  Unit(MonoProgram& mono, Module& module, Convention& convention, BodyWriter writeBody,
       bool optimises, CallSites* calls);

  void lowerProgram();
  bool optimises() const { return optimises_; }
  // For a variable that threads must not share.
  Access privateAccess() const { return mono.hasThreads ? Access::PerThread : Access::Writable; }

  Callee function(const MonoFunction& function);
  Callee glue(const Glue& glue, const Writer& write);
  // For glue that has no type to be named after. The name must be unique.
  Callee helper(const std::string& name, const Signature& signature, Inlining inlining,
                const Writer& write);
  Callee runtime(const std::string& name, const Signature& signature,
                 RuntimeRole role = RuntimeRole::Ordinary);

  // Whether the caller passes the address at which it wants a result of this type.
  bool returnsInMemory(ir::TypeId type);
  // Lets a backtrace show this call at its position.
  void markCall(Reg call, Span span);

  MonoProgram& mono;
  Module& module;
  Convention& convention;
  Sites sites;
  Shapes shapes;
  Constants constants;
  PartTypes partTypes;
  FixedLayouts fixedLayouts;
  HashMap<std::pair<ir::TypeId, std::uint32_t>, Reg> methodTables;  // By `dyn` type and slot.

 private:
  struct Unwritten {
    Reg function;
    Writer write;
    bool hasLoop = false;
  };

  Callee declare(const std::string& name, const Signature& signature, Inlining inlining,
                 Writer write);
  void describeParameters(const MonoFunction& function, Reg declared);
  void writeAll();
  void writeMain(Callee entry);

  BodyWriter writeBody_;
  bool optimises_;
  CallSites* calls_;  // Null if none are recorded.
  ir::Mangler mangler_;
  IdVector<ir::InstanceId, Callee> functions_;
  HashMap<std::pair<std::string_view, ir::TypeId>, Callee> glue_;
  HashMap<std::string, Callee> named_;
  std::vector<Reg> inlinableGlue_;
  std::deque<Unwritten> unwritten_;
};

// A Builder that knows the program.
class Emitter : public Builder {
 public:
  Emitter(Unit& unit, Reg function)
      : Builder(unit.module, function, unit.optimises()), unit(unit) {}

  Unit& unit;
  Reg callerSite = nullptr;  // The hidden argument, if the function has one.
  Reg isTaken = nullptr;     // In a branch that runs either way: whether its panics count.
  TypeOperations* openTypes = nullptr;  // Set in a body that has type parameters.

  const Shape& shape(ir::TypeId type) { return unit.shapes.of(type); }
  const ir::Layout& layout(ir::TypeId type) { return shape(type).layout; }
  ir::Type type(ir::TypeId id) { return unit.mono.program.types[id]; }
  TypeOperations& on(ir::TypeId id) {
    return openTypes != nullptr && id && type(id).hasParameter ? *openTypes : unit.fixedLayouts;
  }

  // Where a panic at a node with this span is reported.
  Reg site(Span span);
  // Calls the runtime's `sprout_<name>`, whose parameters have the kinds of the arguments.
  Regs callRuntime(std::string_view name, ListOf<Reg> arguments, std::vector<Kind> results = {},
                   RuntimeRole role = RuntimeRole::Ordinary);
  // Calls `sprout_panic_<cause>(site, details…)` if the condition holds.
  void panicIf(Reg condition, std::string_view cause, Span span, ListOf<Reg> details = {});
};

}  // namespace sprout::codegen
