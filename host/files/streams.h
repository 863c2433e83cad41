#pragma once

// The standard streams. Nothing is buffered, so a failed write is known at once.

#include <string_view>

#include "host/error.h"

namespace sprout::host {

// A command calls this first. If it was started with a standard stream closed, the next file that
// it opened would get that number, and receive what was meant for the stream. So the number is
// taken by a descriptor that fails every read and write, as a closed one does.
void reserveClosedStreams();

// A command that goes on after other errors must still stop for this one.
class StdoutError : public Error {
 public:
  using Error::Error;
};

// Throws a StdoutError that names the cause.
void writeStdout(std::string_view bytes);
// Never throws, and is safe in a signal handler.
void writeStderr(std::string_view bytes);

}  // namespace sprout::host
