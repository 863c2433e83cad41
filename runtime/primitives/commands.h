#pragma once

// Running other programs.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

// Runs the program that is the first of the words. They and the `NAME=value` of the environment are
// texts that each end in NUL, as does the folder unless it is empty. `input` holds one text, or
// none to leave stdin as it is. Gives stdout and stderr if it captures them. `status` becomes that
// of the program, or minus an error of paths.h.
extern "C" Array* sprout_run_command(const Array* words, const Array* environment,
                                     const Text* folder, const Array* input, bool captures,
                                     std::int64_t* status);

}  // namespace sprout::runtime
