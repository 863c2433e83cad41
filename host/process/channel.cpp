#include "host/process/channel.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "host/error.h"

namespace sprout::host {

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) failWithErrno("cannot make a pipe");
  reader = FileDescriptor(ends[0]);
  writer = FileDescriptor(ends[1]);
}

std::array<FileDescriptor, 2> makeSocketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    failWithErrno("cannot make a pair of sockets");
  return {FileDescriptor(ends[0]), FileDescriptor(ends[1])};
}

}  // namespace sprout::host
