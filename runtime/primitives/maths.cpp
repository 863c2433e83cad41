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

double sprout_fma(double x, double y, double z) { return std::fma(x, y, z); }
float sprout_fmaf(float x, float y, float z) { return std::fma(x, y, z); }

std::uint64_t sprout_wide_remainder(std::uint64_t low, std::uint64_t high, std::uint64_t modulus) {
  return (static_cast<__uint128_t>(high) << 64 | low) % modulus;
}

}  // namespace sprout::runtime
