#pragma once

// A program's stdout, which is buffered (by line on a terminal), and its stderr, which is not.

#include <string_view>

namespace sprout::runtime {

void startOutput();
void writeOutput(std::string_view bytes);
// Flushes stdout first, so that the two keep their order.
void writeError(std::string_view bytes);

// Returns false, with the cause in `errno`, unless every byte was written.
bool writeFully(int descriptor, std::string_view bytes);

// A failed write ends the program: quietly if the pipe was closed, else with `fatal:`.
extern "C" void sprout_flush();
// From now on a flush first empties C's own buffer, which holds only what is older than ours.
extern "C" void sprout_before_calling_c();

}  // namespace sprout::runtime
