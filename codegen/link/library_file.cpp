#include "codegen/link/library_file.h"

#include <fmt/core.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/MemoryBuffer.h>

#include "codegen/link/linker_script.h"
#include "codegen/support/build_error.h"

namespace sprout::codegen {
namespace {

class LibraryReader {
 public:
  explicit LibraryReader(const std::string& path) { library_.path = path; }

  LibraryFile read() {
    const auto file = check(llvm::errorOrToExpected(
        llvm::MemoryBuffer::getFile(library_.path, false, /*RequiresNullTerminator=*/false)));
    const llvm::StringRef bytes = file->getBuffer();
    if (bytes.starts_with(llvm::ELF::ElfMagic)) {
      readShared(check(Elf::create(bytes)));
    } else if (bytes.starts_with(llvm::object::ArchiveMagic) ||
               bytes.starts_with(llvm::object::ThinArchiveMagic)) {
      readStatic(*check(llvm::object::Archive::create(*file)));
    } else {
      library_.kind = LibraryFile::Kind::LinkerScript;
      library_.inputs = inputsOfLinkerScript(bytes);
      if (library_.inputs.empty()) fail("it is neither a library nor a script that names one");
    }
    return std::move(library_);
  }

 private:
  using Elf = llvm::object::ELF64LEFile;

  [[noreturn]] void fail(std::string_view cause) const {
    throw BuildError(fmt::format("cannot use the library `{}`: {}", library_.path, cause));
  }

  template <class Value>
  Value check(llvm::Expected<Value> value) const {
    if (!value) fail(llvm::toString(value.takeError()));
    return std::move(*value);
  }

  void readStatic(const llvm::object::Archive& archive) {
    library_.kind = LibraryFile::Kind::Static;
    for (const auto& symbol : archive.symbols())
      library_.exports.emplace(symbol.getName(), LibraryFile::Export());
  }

  void readShared(const Elf& elf) {
    library_.kind = LibraryFile::Kind::Shared;
    const Elf::Elf_Ehdr& header = elf.getHeader();
    if (header.getFileClass() != llvm::ELF::ELFCLASS64 || header.e_machine != llvm::ELF::EM_X86_64)
      fail("it is for another kind of processor");
    const Elf::Elf_Shdr* symbols = findSection(elf, llvm::ELF::SHT_DYNSYM);
    if (header.e_type != llvm::ELF::ET_DYN || symbols == nullptr)
      fail("it is not a shared library");
    const llvm::StringRef strings = check(elf.getStringTableForSymtab(*symbols));
    readDynamicSection(elf, strings);
    readSymbols(elf, *symbols, strings);
  }

  const Elf::Elf_Shdr* findSection(const Elf& elf, unsigned type) const {
    for (const Elf::Elf_Shdr& section : check(elf.sections())) {
      if (section.sh_type == type) return &section;
    }
    return nullptr;
  }

  void readDynamicSection(const Elf& elf, llvm::StringRef strings) {
    for (const Elf::Elf_Dyn& entry : check(elf.dynamicEntries())) {
      const auto text = [&] { return strings.substr(entry.getVal()).split('\0').first.str(); };
      switch (entry.getTag()) {
        case llvm::ELF::DT_SONAME: library_.soname = text(); break;
        case llvm::ELF::DT_NEEDED: library_.dependencies.push_back(text()); break;
        case llvm::ELF::DT_RPATH:
        case llvm::ELF::DT_RUNPATH: library_.runPath = text(); break;
        case llvm::ELF::DT_FLAGS_1:
          if ((entry.getVal() & llvm::ELF::DF_1_PIE) != 0) fail("it is a program, not a library");
          break;
        default: break;
      }
    }
  }

  void readSymbols(const Elf& elf, const Elf::Elf_Shdr& table, llvm::StringRef strings) {
    const Elf::Elf_Shdr* versionTable = findSection(elf, llvm::ELF::SHT_GNU_versym);
    auto versions = check(elf.loadVersionMap(findSection(elf, llvm::ELF::SHT_GNU_verneed),
                                             findSection(elf, llvm::ELF::SHT_GNU_verdef)));
    const auto symbols = check(elf.symbols(&table));
    library_.exports.reserve(symbols.size());
    for (std::uint32_t index = 0; index < symbols.size(); ++index) {
      const Elf::Elf_Sym& symbol = symbols[index];
      if (symbol.getBinding() == llvm::ELF::STB_LOCAL) continue;
      const std::uint32_t versionIndex =
          versionTable != nullptr
              ? check(elf.getEntry<Elf::Elf_Versym>(*versionTable, index))->vs_index
              : std::uint32_t{llvm::ELF::VER_NDX_GLOBAL};
      bool isDefault = false;
      std::string version(
          check(elf.getSymbolVersionByIndex(versionIndex, isDefault, versions, std::nullopt)));
      std::string name(check(symbol.getName(strings)));
      if (symbol.isDefined()) {
        const bool isData =
            symbol.getType() == llvm::ELF::STT_OBJECT || symbol.getType() == llvm::ELF::STT_TLS;
        library_.exports.emplace(
            std::move(name), LibraryFile::Export{version, isDefault || version.empty(), !isData});
      } else if (symbol.getBinding() != llvm::ELF::STB_WEAK) {
        library_.imports.push_back({std::move(name), std::move(version)});
      }
    }
  }

  LibraryFile library_{};
};

}  // namespace

const LibraryFile::Export* LibraryFile::find(const std::string& name,
                                             std::string_view version) const {
  for (auto [entry, end] = exports.equal_range(name); entry != end; ++entry) {
    const Export& found = entry->second;
    if (version.empty() ? found.isDefault : found.version.empty() || found.version == version)
      return &found;
  }
  return nullptr;
}

LibraryFile readLibraryFile(const std::string& path) { return LibraryReader(path).read(); }

}  // namespace sprout::codegen
