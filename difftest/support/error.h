#pragma once

#include <fmt/core.h>

#include "host/error.h"

namespace sprout::difftest {

// The command cannot do its job: a wrong command line, a bad directive, an unreadable file.
// Like trouble with the machine, it ends with the message and status 2, which no verdict gives.
class Refusal : public host::Error {
 public:
  using host::Error::Error;
};

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Refusal(fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace sprout::difftest
