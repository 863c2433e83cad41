#include "codegen/link/linker.h"

#include <cerrno>
#include <cstring>
#include <deque>
#include <vector>

#include <fmt/core.h>
#include <lld/Common/Driver.h>
#include <sys/mman.h>
#include <unistd.h>

#include "codegen/support/build_error.h"
#include "frontend/base/support/file_descriptor.h"
#include "runtime/embed/embedded_files.h"

LLD_HAS_DRIVER(elf)

namespace sprout::codegen {
namespace {

void requireForLinking(bool succeeded) {
  if (!succeeded) throw BuildError(fmt::format("cannot link: {}", std::strerror(errno)));
}

// lld works on files, and these never touch a disk.
FileDescriptor memoryFile(std::string_view bytes = {}) {
  FileDescriptor file(memfd_create("sprout", MFD_CLOEXEC));
  requireForLinking(file.isOpen() && file.write(bytes));
  return file;
}

std::string contentsOf(const FileDescriptor& file) {
  std::string bytes(lseek(file.number(), 0, SEEK_END), '\0');
  requireForLinking(pread(file.number(), bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return bytes;
}

// Stdout is the only output that lld writes without making a file beside it.
class StdoutRedirection {
 public:
  explicit StdoutRedirection(const FileDescriptor& target) : saved_(dup(STDOUT_FILENO)) {
    requireForLinking(saved_.isOpen());
    dup2(target.number(), STDOUT_FILENO);
  }
  ~StdoutRedirection() { dup2(saved_.number(), STDOUT_FILENO); }
  StdoutRedirection(const StdoutRedirection&) = delete;
  StdoutRedirection& operator=(const StdoutRedirection&) = delete;

 private:
  FileDescriptor saved_;
};

constexpr const char* kStartFile = SPROUT_C_LIBRARY_DIR "/crt1.o";

}  // namespace

std::string linkExecutable(std::span<const std::string> objects,
                           std::span<const std::string> sharedLibraries) {
  const FileDescriptor output = memoryFile();
  const StdoutRedirection redirection(output);
  std::vector<FileDescriptor> inputs;
  std::deque<std::string> paths;
  const auto addInput = [&](std::string_view bytes) {
    return paths.emplace_back(inputs.emplace_back(memoryFile(bytes)).path()).c_str();
  };
  const char* runtime = addInput(runtime::runtimeObject());
  std::vector<const char*> arguments = {
      "ld.lld",
      "--threads=1",
      "--gc-sections",
      "--eh-frame-hdr",
      "--as-needed",
      "--hash-style=gnu",
      "--dynamic-linker=/lib64/ld-linux-x86-64.so.2",
      "--output=-",
      kStartFile,
      runtime,
      "-L",
      SPROUT_C_LIBRARY_DIR,
  };
  for (const std::string& object : objects) arguments.push_back(addInput(object));
  std::deque<std::string> folders;
  for (const std::string& library : sharedLibraries) {
    // The executable finds each library where the build did.
    folders.push_back("--rpath=" + library.substr(0, library.rfind('/')));
    arguments.insert(arguments.end(), {library.c_str(), folders.back().c_str()});
  }
  arguments.insert(arguments.end(), {"-l:libm.so.6", "-l:libc.so.6"});

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  const lld::Result result = lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}});
  if (result.retCode == 0) return contentsOf(output);
  llvm::StringRef cause = llvm::StringRef(messages).trim();
  cause.consume_front("ld.lld: error: ");
  throw BuildError(cause.str());
}

}  // namespace sprout::codegen
