#pragma once

// Joins a loop that fills an array with the only loop that reads it, so that the array is never
// made. Once their calls are inlined, chains of `map`, `filter`, `zip` and `fold` are such loops.
//
// The iterations of the two loops then alternate, so at most one may have effects. But where the
// second can only overflow, that panic can wait: it wraps instead, and the first overflow is
// reported once the first loop has had its chance to fail.

#include "frontend/ir/body.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Deferring an overflow is free in machine code, but costs the interpreter more than fusion saves.
enum class Overflows : std::uint8_t { PanicAtOnce, MayWait };

// Takes and leaves a body as `simplify` does.
void fuseLoops(Program& program, Layouts& layouts, Body& body, Overflows overflows);

}  // namespace sprout::ir
