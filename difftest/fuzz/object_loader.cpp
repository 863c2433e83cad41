#include "difftest/fuzz/object_loader.h"

#include <dlfcn.h>
#include <llvm/ExecutionEngine/RTDyldMemoryManager.h>
#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/Object/ObjectFile.h>
#include <sys/mman.h>

#include "frontend/base/support/internal_error.h"

namespace sprout::difftest {
namespace {

constexpr std::size_t kLowMemorySize = std::size_t{256} << 20;

// Programs are compiled for addresses below 2 GiB, where difftest's own runtime is too.
std::uintptr_t startOfLowMemory() {
  static void* const kStart = mmap(nullptr, kLowMemorySize, PROT_READ | PROT_WRITE | PROT_EXEC,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
  if (kStart == MAP_FAILED) internalError("no memory to load a program");
  return reinterpret_cast<std::uintptr_t>(kStart);
}

class LowMemory : public llvm::RTDyldMemoryManager {
 public:
  std::uint8_t* allocateCodeSection(std::uintptr_t size, unsigned alignment, unsigned /*section*/,
                                    llvm::StringRef /*name*/) override {
    return take(size, alignment);
  }
  // Data gets pages of its own: a write beside running code would flush the processor's pipeline.
  std::uint8_t* allocateDataSection(std::uintptr_t size, unsigned alignment, unsigned /*section*/,
                                    llvm::StringRef /*name*/, bool isReadOnly) override {
    return take(size, isReadOnly ? alignment : kPageSize);
  }
  std::uint64_t getSymbolAddress(const std::string& name) override {
    return reinterpret_cast<std::uintptr_t>(dlsym(RTLD_DEFAULT, name.c_str()));
  }
  bool finalizeMemory(std::string* /*error*/) override { return false; }

 private:
  static constexpr unsigned kPageSize = 4096;

  std::uint8_t* take(std::uintptr_t size, unsigned alignment) {
    const std::uintptr_t start = llvm::alignTo(next_, std::max(alignment, 1U));
    next_ = start + size;
    if (next_ > end_) internalError("the program is too large to load");
    return reinterpret_cast<std::uint8_t*>(start);
  }

  std::uintptr_t next_ = startOfLowMemory();
  std::uintptr_t end_ = next_ + kLowMemorySize;
};

}  // namespace

MainFunction loadProgram(std::string_view object) {
  auto file = llvm::object::ObjectFile::createObjectFile({object, "program"});
  if (!file) internalError("the object file is damaged: {}", llvm::toString(file.takeError()));
  LowMemory memory;
  llvm::RuntimeDyld loader(memory, memory);
  loader.loadObject(**file);
  if (!loader.hasError()) loader.resolveRelocations();
  if (loader.hasError())
    internalError("cannot load the program: {}", loader.getErrorString().str());
  return reinterpret_cast<MainFunction>(loader.getSymbol("main").getAddress());
}

}  // namespace sprout::difftest
