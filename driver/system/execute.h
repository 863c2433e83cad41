#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sprout::driver {

// Replaces this process with the executable in `image`, which never touches a disk.
[[noreturn]] void executeImage(std::string_view image, const std::string& name,
                               std::span<const std::string> arguments);

}  // namespace sprout::driver
