#include "runtime/primitives/maths.h"

#include <cmath>

namespace sprout::runtime {

#define SPROUT_MATHS_1(name)                              \
  double sprout_##name(double x) { return std::name(x); } \
  float sprout_##name##f(float x) { return std::name(x); }
#define SPROUT_MATHS_2(name)                                           \
  double sprout_##name(double x, double y) { return std::name(x, y); } \
  float sprout_##name##f(float x, float y) { return std::name(x, y); }
#include "runtime/primitives/maths.def"

}  // namespace sprout::runtime
