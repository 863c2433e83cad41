#pragma once

#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Makes a copy of a struct or tuple hold only the fields that are read from it, with zero bytes for
// the other counted ones. The original's other fields then stay unshared, and can change in place:
//
//   self.counts.update(key, 0, |count| count += self.step)  // The closure holds only `step`.
//   let old = items[0]; items[0].log.push(x); old.id        // `old` holds only `id`.
//
// This comes before inlining, and so does the first run of delayed_reads.h, which it includes. The
// body is in normal form and stays so.
void narrowCopies(Program& program, Layouts& layouts, Body& body);

}  // namespace sprout::ir
