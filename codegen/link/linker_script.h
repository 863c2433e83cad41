#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sprout::codegen {

// A `libNAME.so` may be a text that names the real libraries: `INPUT(libncurses.so.6 -ltinfo)`.
// Returns the words inside its INPUT and GROUP commands, in order.
std::vector<std::string> inputsOfLinkerScript(std::string_view script);

}  // namespace sprout::codegen
