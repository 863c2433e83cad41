#pragma once

// Finds the writes that must copy a whole collection each time that they run, although the program
// has no use for two of them. There are two shapes:
//
//   let mut v = cell.get(); v.push(x); cell.set(v)   // A round trip, in which nothing moves.
//   let old = xs; xs.push(x); old.len()              // A snapshot that is only looked at.

#include <vector>

#include "frontend/ir/layout/layout.h"
#include "frontend/passes/copies/unsharing.h"

namespace sprout::ir {

struct RepeatedCopy {
  enum class Shape : std::uint8_t { RoundTrip, Snapshot };

  Shape shape;
  AccessPath original;
  Span copy;      // Where the value is read out of the original.
  Span write;     // Where it is stored back, or where the original is changed.
  Span laterUse;  // Of a snapshot.
};

// The function's body is as lowering left it. If that `runsOnce`, only its loops are looked at.
std::vector<RepeatedCopy> findRepeatedCopies(Program& program, Layouts& layouts,
                                             Unsharing& unsharing, FunctionId function,
                                             bool runsOnce);

}  // namespace sprout::ir
