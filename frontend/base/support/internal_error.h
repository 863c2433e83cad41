#pragma once

#include <stdexcept>
#include <string_view>

#include <fmt/core.h>

namespace sprout {

// A fault in the toolchain, never in the user's program. The commands turn it into status 70.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

template <class... Arguments>
[[noreturn]] void internalError(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw InternalError(fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace sprout
