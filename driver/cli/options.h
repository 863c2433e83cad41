#pragma once

#include <span>
#include <string>
#include <string_view>

#include "driver/cli/verbs.h"

namespace sprout::driver {

struct Option {
  std::string_view flag;         // `--long` or `-s`.
  std::string_view placeholder;  // Empty if it takes no value.
  OptionGroup group;
  const char* help;
  // Throws host::BadValue.
  void (*apply)(Invocation& invocation, const std::string& value);
};

std::span<const Option> options();

}  // namespace sprout::driver
