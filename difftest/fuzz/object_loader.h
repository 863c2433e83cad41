#pragma once

#include <string_view>

namespace sprout::difftest {

using MainFunction = int (*)(int argc, const char* const* argv);

// Loads a program's object file into this process, over the one before, and binds it to the runtime
// that difftest carries. That takes a fraction of the time to link and start an executable.
MainFunction loadProgram(std::string_view object);

}  // namespace sprout::difftest
