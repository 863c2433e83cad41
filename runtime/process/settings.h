#pragma once

// The environment variables that steer a running program.

#include <charconv>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string_view>

#include "runtime/process/report.h"

namespace sprout::runtime {

inline bool settingIs(const char* name, std::string_view wanted) {
  const char* value = std::getenv(name);
  return value != nullptr && value == wanted;
}

// Ends the program if the variable holds anything else.
inline std::optional<std::size_t> positiveSetting(const char* name, std::string_view unit) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  const char* end = value + std::strlen(value);
  std::size_t number = 0;
  if (std::from_chars(value, end, number).ptr != end || number == 0)
    exitWith(kFatalStatus, {"fatal: ", name, " must be a number of ", unit, ", not ", value});
  return number;
}

}  // namespace sprout::runtime
