#include "codegen/link/linker.h"

#include <cerrno>
#include <cstring>
#include <deque>
#include <vector>

#include <fmt/core.h>
#include <lld/Common/Driver.h>
#include <sys/mman.h>
#include <unistd.h>

#include "codegen/codegen.h"
#include "runtime/embed/embedded_files.h"

LLD_HAS_DRIVER(elf)

namespace sprout::codegen {
namespace {

int orBuildError(int result) {
  if (result < 0) throw BuildError(fmt::format("cannot link: {}", std::strerror(errno)));
  return result;
}

// lld works on files, and these never touch a disk.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes = {})
      : descriptor_(orBuildError(memfd_create("sprout", MFD_CLOEXEC))),
        path_(fmt::format("/proc/self/fd/{}", descriptor_)) {
    orBuildError(write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes) ? 0 : -1);
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }
  const char* path() const { return path_.c_str(); }

  std::string bytes() const {
    std::string bytes(lseek(descriptor_, 0, SEEK_END), '\0');
    orBuildError(pread(descriptor_, bytes.data(), bytes.size(), 0) == std::ssize(bytes) ? 0 : -1);
    return bytes;
  }

 private:
  int descriptor_;
  std::string path_;
};

// Stdout is the only output that lld writes without making a file beside it.
class StdoutRedirection {
 public:
  explicit StdoutRedirection(int target) : saved_(orBuildError(dup(STDOUT_FILENO))) {
    dup2(target, STDOUT_FILENO);
  }
  ~StdoutRedirection() {
    dup2(saved_, STDOUT_FILENO);
    close(saved_);
  }
  StdoutRedirection(const StdoutRedirection&) = delete;
  StdoutRedirection& operator=(const StdoutRedirection&) = delete;

 private:
  int saved_;
};

constexpr const char* kStartFile = SPROUT_C_LIBRARY_DIR "/crt1.o";

}  // namespace

std::string linkExecutable(std::span<const std::string> objects,
                           std::span<const std::string> sharedLibraries) {
  const MemoryFile output;
  const StdoutRedirection redirection(output.descriptor());
  const MemoryFile runtime(runtime::runtimeObject());
  std::vector<const char*> arguments = {
      "ld.lld",      "--threads=1",        "--gc-sections",
      "--as-needed", "--hash-style=gnu",   "--dynamic-linker=/lib64/ld-linux-x86-64.so.2",
      "--output=-",  kStartFile,           runtime.path(),
      "-L",          SPROUT_C_LIBRARY_DIR,
  };
  std::deque<MemoryFile> program;
  for (const std::string& object : objects)
    arguments.push_back(program.emplace_back(object).path());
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
  if (result.retCode == 0) return output.bytes();
  llvm::StringRef cause = llvm::StringRef(messages).trim();
  cause.consume_front("ld.lld: error: ");
  throw BuildError(cause.str());
}

}  // namespace sprout::codegen
