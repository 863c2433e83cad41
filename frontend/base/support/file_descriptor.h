#pragma once

// Failures show as they do in system calls, with errno set, so that each command words its own.

#include <string>
#include <string_view>
#include <utility>

namespace sprout {

// False if not all of it could be written.
bool writeAll(int descriptor, std::string_view bytes);

// Owns a file descriptor, or the -1 of a failed call.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  explicit FileDescriptor(int number) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept;
  ~FileDescriptor() { close(); }

  int number() const { return number_; }
  bool isOpen() const { return number_ >= 0; }
  // A name by which this process can open the same file again.
  std::string path() const { return "/proc/self/fd/" + std::to_string(number_); }
  bool write(std::string_view bytes) const { return writeAll(number_, bytes); }
  // Some file systems report a failed write only here.
  bool close();

 private:
  int number_ = -1;
};

}  // namespace sprout
