#include "difftest/feedback/block_coverage.h"

#include <algorithm>
#include <csignal>

#include <llvm/Object/ELFObjectFile.h>
#include <ucontext.h>
#include <unistd.h>

#include "difftest/support/files.h"
#include "frontend/base/support/internal_error.h"

namespace sprout::difftest {
namespace {

constexpr std::uint8_t kBreakpoint = 0xCC;

// Plain pointers, as the handler may call nothing: any inline function could hold a breakpoint.
struct {
  std::uintptr_t first;
  std::uintptr_t last;
  const std::uint8_t* originalBytes;
  bool* hasRun;
  std::uint64_t* reached;
} tracing;

void onBreakpoint(int signal, siginfo_t* /*details*/, void* context) {
  greg_t& next = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  const auto address = static_cast<std::uintptr_t>(next - 1);
  const std::uintptr_t offset = address - tracing.first;
  if (address < tracing.first || address > tracing.last || tracing.originalBytes[offset] == 0) {
    // Not ours, so it is a crash like any other.
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  *reinterpret_cast<std::uint8_t*>(address) = tracing.originalBytes[offset];
  tracing.hasRun[offset] = true;
  ++*tracing.reached;
  --next;
}

// The executable is not position-independent, so its addresses are those in memory.
std::vector<std::uintptr_t> readBlockAddresses() {
  auto file = llvm::object::ObjectFile::createObjectFile(pathOfThisProgram());
  if (!file) refuse("cannot read {}: {}", pathOfThisProgram(), llvm::toString(file.takeError()));
  auto functions = llvm::cast<llvm::object::ELFObjectFileBase>(file->getBinary())->readBBAddrMap();
  if (!functions)
    internalError("the list of blocks is damaged: {}", llvm::toString(functions.takeError()));
  std::vector<std::uintptr_t> addresses;
  for (const llvm::object::BBAddrMap& function : *functions) {
    for (const auto& block : function.getBBEntries()) {
      if (block.Size > 0) addresses.push_back(function.getFunctionAddress() + block.Offset);
    }
  }
  // The handler takes a zero for no block, and could not step over a real breakpoint.
  std::erase_if(addresses, [](std::uintptr_t address) {
    const std::uint8_t byte = *reinterpret_cast<const std::uint8_t*>(address);
    return byte == 0 || byte == kBreakpoint;
  });
  std::ranges::sort(addresses);
  return addresses;
}

}  // namespace

BlockCoverage::BlockCoverage() : blocks_(readBlockAddresses()) {
  if (blocks_.empty()) return;
  originalBytes_.emplace(blocks_.back() - blocks_.front() + 1);
  hasRun_.emplace(blocks_.back() - blocks_.front() + 1);
  for (const std::uintptr_t block : blocks_)
    (*originalBytes_)[block - blocks_.front()] = *reinterpret_cast<const std::uint8_t*>(block);
}

void BlockCoverage::startTracing() const {
  if (blocks_.empty()) return;
  tracing = {blocks_.front(), blocks_.back(), originalBytes_->data(), hasRun_->data(),
             reached_.data()};
  struct sigaction action{};
  action.sa_sigaction = onBreakpoint;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGTRAP, &action, nullptr);

  const std::uintptr_t start = tracing.first - tracing.first % getpagesize();
  if (mprotect(reinterpret_cast<void*>(start), tracing.last + 1 - start,
               PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
    internalError("cannot set breakpoints");
  for (const std::uintptr_t block : blocks_) {
    if (!tracing.hasRun[block - tracing.first])
      *reinterpret_cast<std::uint8_t*>(block) = kBreakpoint;
  }
}

}  // namespace sprout::difftest
