#pragma once

// A property is a function that checks what must hold for all of its arguments, by calls of
// `prop_holds`, which exits with status 99. Inside one, a reducer may drop those calls, its
// constants, and rows of its array `cases`; any other edit could make a sound toolchain fail it.

#include <string_view>

namespace sprout::difftest {

inline constexpr std::string_view kPropertyCheck = "prop_holds";
inline constexpr std::string_view kBoundaryPropertyPrefix = "prop_boundary";  // These may panic.

// Saved findings may spell the prefix in the older way, as `law_`.
inline bool namesProperty(std::string_view function) {
  return function.starts_with("prop_") || function.starts_with("law_");
}
inline bool startsWithPropertyCheck(std::string_view statement) {
  return statement.starts_with(kPropertyCheck) || statement.starts_with("law_holds");
}

}  // namespace sprout::difftest
