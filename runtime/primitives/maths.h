#pragma once

#include <cstdint>

namespace sprout::runtime {

#define SPROUT_MATHS_1(name)                 \
  extern "C" double sprout_##name(double x); \
  extern "C" float sprout_##name##f(float x);
#define SPROUT_MATHS_2(name)                           \
  extern "C" double sprout_##name(double x, double y); \
  extern "C" float sprout_##name##f(float x, float y);
#include "runtime/primitives/maths.def"

extern "C" {

double sprout_fma(double x, double y, double z);
float sprout_fmaf(float x, float y, float z);
// The remainder of a number of 128 bits, whose `high` half is below the modulus.
std::uint64_t sprout_wide_remainder(std::uint64_t low, std::uint64_t high, std::uint64_t modulus);
}

}  // namespace sprout::runtime
