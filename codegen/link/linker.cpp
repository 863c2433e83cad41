#include "codegen/link/linker.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <deque>
#include <vector>

#include <fmt/core.h>
#include <lld/Common/Driver.h>
#include <llvm/Object/ELF.h>
#include <sys/mman.h>
#include <unistd.h>

#include "codegen/support/build_error.h"
#include "frontend/base/support/file_descriptor.h"
#include "runtime/abi/abi.h"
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

// The plan has settled which libraries are needed, and checked what they refer to.
std::vector<std::string> libraryArguments(const LinkPlan& plan) {
  std::vector<std::string> arguments{"--allow-shlib-undefined"};
  for (const std::string& folder : plan.folders)
    arguments.insert(arguments.end(), {"-L", folder, "--rpath", folder});
  arguments.insert(arguments.end(), {"-L", SPROUT_C_LIBRARY_DIR});
  for (const std::string& library : plan.libraries)
    arguments.push_back(library.starts_with('/') ? library : "-l:" + library);
  arguments.insert(arguments.end(),
                   {"--as-needed", "-l:libm.so.6", "-l:libc.so.6", "-l:libc_nonshared.a"});
  return arguments;
}

// LLVM writes the records of a function in an order that differs from run to run.
std::string withCallsInOrder(std::string executable) {
  using runtime::CallRecord;
  const auto file = llvm::cantFail(llvm::object::ELF64LEFile::create(executable));
  for (const auto& section : llvm::cantFail(file.sections())) {
    if (llvm::cantFail(file.getSectionName(section)) != runtime::kCallSection) continue;
    const std::span calls(reinterpret_cast<CallRecord*>(&executable[section.sh_offset]),
                          section.sh_size / sizeof(CallRecord));
    for (std::size_t i = 0; i < calls.size(); ++i)
      calls[i].address += section.sh_addr + i * sizeof(CallRecord);
    std::ranges::stable_sort(calls, {}, [](const CallRecord& call) { return call.address; });
  }
  return executable;
}

}  // namespace

std::string linkExecutable(std::span<const std::string> objects, RuntimeChoice choice,
                           const LinkPlan& plan) {
  const FileDescriptor output = memoryFile();
  const StdoutRedirection redirection(output);
  std::vector<FileDescriptor> inputs;
  std::deque<std::string> paths;
  const auto addInput = [&](std::string_view bytes) {
    return paths.emplace_back(inputs.emplace_back(memoryFile(bytes)).path()).c_str();
  };
  const char* runtime =
      addInput(choice.hasThreads ? runtime::threadedRuntimeObject() : runtime::runtimeObject());
  std::vector<const char*> arguments = {
      "ld.lld",         "--threads=1",      "--gc-sections",
      "--eh-frame-hdr", "--hash-style=gnu", "--dynamic-linker=/lib64/ld-linux-x86-64.so.2",
      "--output=-",     kStartFile,         runtime};
  for (const std::string& object : objects) arguments.push_back(addInput(object));
  if (choice.hasRegex) arguments.push_back(addInput(runtime::regexArchive()));
  const std::vector<std::string> libraries = libraryArguments(plan);
  for (const std::string& argument : libraries) arguments.push_back(argument.c_str());

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  const lld::Result result = lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}});
  if (result.retCode == 0) return withCallsInOrder(contentsOf(output));
  llvm::StringRef cause = llvm::StringRef(messages).trim();
  cause.consume_front("ld.lld: error: ");
  throw BuildError(cause.str());
}

}  // namespace sprout::codegen
