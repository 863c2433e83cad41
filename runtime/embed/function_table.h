#pragma once

// The functions that the standard library declares as `#[runtime] fn name(…);`.
//
// Native code calls the C function `sprout_name`. Scalars go by value (`bool` zero-extended; no
// other is narrower than 32 bits), arrays and Strings as borrowed `Array*`, and `&mut` as the
// address of the value. The result is nothing, a scalar or an owned `Array*`.

#include <cstdint>
#include <span>
#include <string_view>

namespace sprout::runtime {

inline constexpr std::size_t kMaxRuntimeArguments = 6;

// Takes and gives one word for each value. Signed integers are sign-extended; all else, a float's
// own bits too, is zero-extended.
using Thunk = std::uint64_t (*)(const std::uint64_t* arguments);

struct RuntimeFunction {
  std::string_view name;  // Without `sprout_`.
  Thunk thunk;
  // A letter for the result, then one for each parameter: `v` nothing, `b` bool, `i` i64, `u` u64,
  // `w` u32 or char, `f` f32, `d` f64, `a` array, String or function. A capital stands for `&mut`.
  std::string_view signature;
};

std::span<const RuntimeFunction> runtimeFunctions();
// Null if there is none of that name.
const RuntimeFunction* findRuntimeFunction(std::string_view name);

}  // namespace sprout::runtime
