#include "driver/system/library_loader.h"

#include <cstdlib>
#include <span>
#include <vector>

#include <dlfcn.h>
#include <elf.h>
#include <fmt/format.h>
#include <pthread.h>
#include <sys/mman.h>

#include "frontend/base/support/file_descriptor.h"
#include "host/error.h"

namespace sprout::driver {
namespace {

// The address sanitizer refuses RTLD_DEEPBIND, which would bypass its `malloc`.
constexpr int kSearchOwnListFirst = __has_feature(address_sanitizer) ? 0 : RTLD_DEEPBIND;

// The start of the library. Its dynamic section and its strings follow.
struct ListHeaders {
  Elf64_Ehdr file;
  Elf64_Phdr segments[3];
  Elf64_Sym nullSymbol;
};

ListHeaders makeHeaders(std::size_t dynamicSize, std::size_t fileSize) {
  constexpr std::size_t kPageSize = 4096;
  constexpr Elf64_Word kData = PF_R | PF_W;
  constexpr std::size_t kDynamic = sizeof(ListHeaders);
  return {
      .file = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
               .e_type = ET_DYN,
               .e_machine = EM_X86_64,
               .e_version = EV_CURRENT,
               .e_phoff = offsetof(ListHeaders, segments),
               .e_ehsize = sizeof(Elf64_Ehdr),
               .e_phentsize = sizeof(Elf64_Phdr),
               .e_phnum = std::extent_v<decltype(ListHeaders::segments)>},
      .segments = {{PT_LOAD, kData, 0, 0, 0, fileSize, fileSize, kPageSize},
                   {PT_DYNAMIC, kData, kDynamic, kDynamic, kDynamic, dynamicSize, dynamicSize},
                   {PT_GNU_STACK, kData}},  // Without it, the stack would become executable.
  };
}

// An ELF shared library with no code, whose dependencies are those of the plan.
std::string makeDependencyList(const codegen::LinkPlan& plan) {
  std::string strings(1, '\0');
  // The empty name is the running program. It comes first, as in an executable, because it holds
  // the C library's variables, such as `environ`.
  std::vector<Elf64_Dyn> dynamic{{DT_NEEDED, {0}}};
  const auto addText = [&](Elf64_Sxword tag, const std::string& text) {
    dynamic.push_back({tag, {strings.size()}});
    strings += text + '\0';
  };
  for (const std::string& library : plan.libraries) addText(DT_NEEDED, library);
  if (!plan.folders.empty()) addText(DT_RUNPATH, fmt::to_string(fmt::join(plan.folders, ":")));
  dynamic.push_back({DT_SYMTAB, {offsetof(ListHeaders, nullSymbol)}});
  Elf64_Dyn& stringTable = *dynamic.insert(dynamic.end(), {{DT_STRTAB, {}}, {DT_NULL, {}}});
  const std::size_t dynamicSize = std::span(dynamic).size_bytes();
  stringTable.d_un.d_ptr = sizeof(ListHeaders) + dynamicSize;

  const ListHeaders headers = makeHeaders(dynamicSize, stringTable.d_un.d_ptr + strings.size());
  return std::string(reinterpret_cast<const char*>(&headers), sizeof headers)
      .append(reinterpret_cast<const char*>(dynamic.data()), dynamicSize)
      .append(strings);
}

}  // namespace

void loadLibraries(const codegen::LinkPlan& plan) {
  if (plan.libraries.empty()) return;
  const FileDescriptor list(memfd_create("libraries", MFD_CLOEXEC));
  if (!list.isOpen() || !list.write(makeDependencyList(plan)))
    host::failWithErrno("cannot load the libraries");
  if (dlopen(list.path().c_str(), RTLD_NOW | RTLD_GLOBAL | kSearchOwnListFirst) == nullptr)
    host::fail("cannot load the libraries: {}", dlerror());
}

void* findFunction(const codegen::LibraryFile& library, const std::string& name) {
  if (library.kind == codegen::LibraryFile::Kind::Shared)
    return dlsym(dlopen(library.path.c_str(), RTLD_LAZY), name.c_str());
  // Each program has its own copy of the C library's static part.
  if (name == "atexit") return reinterpret_cast<void*>(&std::atexit);
  if (name == "at_quick_exit") return reinterpret_cast<void*>(&std::at_quick_exit);
  return reinterpret_cast<void*>(&pthread_atfork);
}

}  // namespace sprout::driver
