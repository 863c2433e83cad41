#pragma once

// An entry is the `fn() -> i64` at which an engine starts. Its result is the exit status.

#include <span>

#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// The root module's `main`, if it has one that a program can start at. Reports a `main` of the
// wrong shape, but not a missing one.
ir::FunctionId findMain(Items& items, ir::ModuleId root);

// Reports those for which no values can be made.
void checkTestParameters(Items& items, ir::FunctionId test);

ir::FunctionId addEntry(ir::Program& program, const ir::Declaration& declaration, ir::Body body);

// Makes the entry that calls `main` and turns its result into an exit status. A test with
// parameters is called for each of its cases: see runtime/std/property.spr.
ir::FunctionId makeEntry(ir::Program& program, ir::FunctionId main);

// The status of such a test. With 0, an `exit` in the first case would pass for them all.
inline constexpr int kAllCasesPassed = 99;

inline constexpr const char* kTestVariable = "SPROUT_TEST";

// Makes one entry for all the tests, so that one executable serves them. It treats as `main` the
// one whose position is in the environment variable kTestVariable. Nothing after errors.
ir::FunctionId makeTestEntry(Items& items, std::span<const ir::FunctionId> tests);

}  // namespace sprout::sema
