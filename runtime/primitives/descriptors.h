#pragma once

// Reading from file descriptors, for stdin, files and pipes.

#include <cstddef>

#include <sys/types.h>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

// Both give 0 at the end, and -1 with the cause in `errno`.
ssize_t readSome(int descriptor, char* into, std::size_t size);
ssize_t appendSome(int descriptor, Text*& text);

bool appendRestOf(int descriptor, Text*& text);

}  // namespace sprout::runtime
