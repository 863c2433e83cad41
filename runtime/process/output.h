#pragma once

// A program's stdout, which is buffered (by line on a terminal), and its stderr, which is not.
//
// Output that is lost never ends in status 0. A closed pipe kills the program with SIGPIPE, and any
// other cause is `fatal:`. But a program that is failing anyway keeps its own message and status.
// What C code writes to its `stdout` is treated in the same way.

#include <string_view>

namespace sprout::runtime {

void startOutput();
// Flushes stdout as a program ends with this status, and gives the status to exit with.
int finishOutput(int status);
// For a host that must tell lost output from the other fatal errors.
void setLostOutputStatus(int status);

void writeOutput(std::string_view bytes);
// Flushes stdout first, so that the two keep their order. A failure of that is put off until the
// next flush, because the program may be about to say why it is failing.
void writeError(std::string_view bytes);
// Ends the program if stdout cannot be written.
void flushOutput();

// From now on a closed pipe does not kill the program.
void noteFailure();
// Must come before each call of C, which may write to stdout through a buffer of its own.
void yieldOutputToC();

inline volatile bool isWriting = false;

// For the runtime's own writes, to which a closed pipe is an error like any other.
template <class Write>
auto withoutPipeSignal(Write write) {
  isWriting = true;
  const auto result = write();
  isWriting = false;
  return result;
}

// Returns false, with the cause in `errno`, unless every byte was written.
bool writeFully(int descriptor, std::string_view bytes);

}  // namespace sprout::runtime
