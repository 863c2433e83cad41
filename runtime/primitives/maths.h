#pragma once

namespace sprout::runtime {

#define SPROUT_MATHS_1(name)                 \
  extern "C" double sprout_##name(double x); \
  extern "C" float sprout_##name##f(float x);
#define SPROUT_MATHS_2(name)                           \
  extern "C" double sprout_##name(double x, double y); \
  extern "C" float sprout_##name##f(float x, float y);
#include "runtime/primitives/maths.def"

}  // namespace sprout::runtime
