#pragma once

#include <functional>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "frontend/base/diagnostics/render/render.h"
#include "runtime/abi/abi.h"

namespace sprout::driver {

inline constexpr int kSuccess = 0;
inline constexpr int kBadInput = 1;
inline constexpr int kBadUsage = 2;

// Ends the command with a message that concerns no place in the source.
struct Failure {
  int status;
  std::string message;
  std::string help;  // Optional.
};

// Prints it as a diagnostic, and returns its status.
int complain(const Failure& failure, const RenderOptions& style);

// The status that `work` returns, or that of what it throws, which is printed.
int runReportingFailures(const RenderOptions& style, const std::function<int()>& work);

template <class... Arguments>
[[noreturn]] void fail(int status, fmt::format_string<Arguments...> message,
                       Arguments&&... arguments) {
  throw Failure{status, fmt::format(message, std::forward<Arguments>(arguments)...)};
}

}  // namespace sprout::driver
