#pragma once

#include <array>

#include "frontend/base/support/file_descriptor.h"

namespace sprout::host {

// Both kinds of channel are closed by `exec`.
struct Pipe {
  Pipe();

  FileDescriptor reader;
  FileDescriptor writer;
};

std::array<FileDescriptor, 2> makeSocketPair();

}  // namespace sprout::host
