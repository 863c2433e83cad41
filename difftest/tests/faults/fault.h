#pragma once

// Faults planted on purpose, to test the tester. They exist only in the test build of `sprout` and
// `difftest`, where SPROUT_FAULT=NAME switches one on.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "frontend/compiler.h"
#include "frontend/ir/builder.h"

namespace sprout::faults {

enum class Phase : std::uint8_t {
  Frontend,      // Every engine gets the damaged IR, so only a property can see it.
  Interpreter,   // The IR as the interpreter gets it.
  Collector,     // The table that only the backend reads.
  Lowering,      // A required first step of the backend.
  Optimisation,  // An optional step, which `difftest bisect passes` can name.
  Counting,      // A required last step, once the moves and drops are marked.
};

// A node, and what is needed to change it.
struct Target {
  ir::Program& program;
  ir::Layouts& layouts;
  const ir::Function& function;
  ir::Body& body;
  ir::Builder builder;
  ir::Expr& expr;

  ir::TypeKind kindOf(const ir::Expr& other) const { return program.types.kind(other.type); }
  bool isCounted(ir::TypeId type) const { return !layouts.of(type).isTrivial; }
  bool isInLibrary() const { return function.panicsAtCaller; }
  bool isIn(std::string_view name) const { return program.symbols.text(function.name) == name; }
};

// It has one of the two: a change to each node, children first, or to the whole program.
struct Fault {
  std::string_view name;
  Phase phase;
  void (*damageNode)(Target& target) = nullptr;
  void (*damageProgram)(CheckedProgram& checked) = nullptr;
};

std::span<const Fault> instanceFaults();
std::span<const Fault> countingFaults();
std::span<const Fault> arithmeticFaults();
std::span<const Fault> controlFaults();
std::span<const Fault> sharedFaults();
std::vector<Fault> allFaults();

// `difftest survey`: how soon the corpus and the fuzzer find each fault.
int runSurvey(const std::vector<std::string>& arguments);

}  // namespace sprout::faults
