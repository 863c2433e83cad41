#pragma once

#include "codegen/values/values.h"

namespace sprout::codegen {

// Of i64s, with both ends included.
struct Interval {
  Reg low;
  Reg high;
};

// Lets a function use AVX2. It may be called only if `hasWideVectors` holds.
void allowWideVectors(Emitter& e);
Reg hasWideVectors(Emitter& e);

// Bounds the values of `count` adjacent integers, of which there is at least one. If some are too
// large for that, the ends are crossed. It uses wide vectors.
Interval rangeOfElements(Emitter& e, const Value& first, Reg count);

}  // namespace sprout::codegen
