#pragma once

#include <stdexcept>

#include <fmt/core.h>

namespace sprout::difftest {

// The command cannot do its job: a wrong command line, a bad directive, an unreadable file.
// It ends with the message and status 2, which no verdict gives.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Refusal(fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace sprout::difftest
