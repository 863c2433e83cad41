#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace sprout::host {

// The command cannot do its job: its input is bad, or the machine refuses something. Each command
// prints the message in its own style and chooses the exit status.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string help = "")
      : std::runtime_error(message), help_(std::move(help)) {}

  // What the user might do about it. It may be empty.
  const std::string& help() const { return help_; }

 private:
  std::string help_;
};

// The command line is wrong.
class UsageError : public Error {
 public:
  using Error::Error;
};

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

// Fails with "SUBJECT: CAUSE", after a system call has failed.
[[noreturn]] inline void failWithErrno(std::string_view subject) {
  fail("{}: {}", subject, std::strerror(errno));
}

}  // namespace sprout::host
