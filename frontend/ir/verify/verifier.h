#pragma once

// Checks that a body obeys the rules which later code relies on, so that a faulty pass is caught
// where it goes wrong and not in the engine. A body goes through three stages, with more rules at
// each.

#include <string_view>

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Each stage has the rules of those before it.
enum class Stage : std::uint8_t {
  Lowered,  // Types agree, locals are set before use, jumps have targets.
  Normal,   // passes/normalise.h
  Owned,    // passes/ownership.h
};

// Throws an InternalError that names `context` and the broken rule.
void verify(const Program& program, const Body& body, Stage stage, std::string_view context);
// Also compares the body with the function's signature.
void verifyFunction(const Program& program, FunctionId function, const Body& body, Stage stage);

enum class Verification : std::uint8_t {
  Off,
  Final,     // SPROUT_VERIFY=final: each body once, as an engine gets it.
  EachStep,  // SPROUT_VERIFY=1, or with assertions on: this also tells which step broke it.
};

Verification requestedVerification();
inline bool verifiesEachStep() { return requestedVerification() == Verification::EachStep; }

}  // namespace sprout::ir
