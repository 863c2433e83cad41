#include <algorithm>
#include <filesystem>
#include <optional>

#include <nlohmann/json.hpp>

#include "frontend/sema/foreign/extensions.h"
#include "frontend/sema/library/installation.h"
#include "frontend/syntax/lex/identifier.h"

namespace sprout::sema {
namespace {

using Json = nlohmann::json;

struct OpenFile {
  ExternLibrary file;
  std::string checksum;
  std::string metadata;
};

class LibraryLoader {
 public:
  explicit LibraryLoader(Libraries& libraries) : libraries_(libraries), items_(libraries.items) {}

  void loadAll(std::span<const ExternLibrary> named) {
    for (const ExternLibrary& file : named) {
      const FileContents contents = libraries_.readFile(file.path);
      if (!contents.text)
        throw BadLibrary(
            fmt::format("cannot read the library {}: {}", file.path, contents.failure));
      named_.push_back(open(file, *contents.text));
    }
    for (const OpenFile& each : named_) {
      const ir::ModuleId root = load(each).all<ir::ModuleId>().front();
      const Symbol name = items_.program.symbols.intern(each.file.name);
      if (!syntax::isIdentifier(each.file.name) ||
          items_.names.addBuiltIn(name, root) != Meaning(root)) {
        throw BadLibrary(
            fmt::format("the library {0} cannot be called `{1}`, which is taken or is no name; "
                        "write `--extern NAME={0}`",
                        each.file.path, each.file.name));
      }
    }
  }

 private:
  static OpenFile open(const ExternLibrary& file, std::string_view bytes) {
    const LibraryContents contents = unpackLibrary(file.path, bytes);
    return {file, contents.checksum, std::string(contents.metadata)};
  }

  const Library* findLoaded(const std::string& checksum) const {
    const auto found = std::ranges::find(libraries_.loaded, checksum, &Library::checksum);
    return found != libraries_.loaded.end() ? &*found : nullptr;
  }

  const Library& load(const OpenFile& opened) {
    if (const Library* loaded = findLoaded(opened.checksum)) return *loaded;
    try {
      const Json metadata = Json::from_cbor(opened.metadata);
      std::vector<const Library*> dependencies;
      for (const Json& dependency : metadata.at("dependencies"))
        dependencies.push_back(&loadDependency(opened, dependency));
      for (const PrimitiveExtension& primitive :
           parsePrimitives(Json{{"primitives", metadata.at("extensions")}}.dump())) {
        registerExtension(items_, primitive);
      }
      const ReadMetadata read = readMetadata(items_, metadata, dependencies);
      installLibrary(libraries_, read, opened.file.name);
      return libraries_.loaded.emplace_back(
          Library{opened.file, opened.checksum, read.definitions});
    } catch (const BadLibrary&) {
      throw;
    } catch (const BadPrimitive& error) {
      throw BadLibrary(fmt::format("the library {} has an extension type that cannot be used: {}",
                                   opened.file.path, error.what()));
    } catch (const std::exception& error) {
      const std::string_view cause = error.what();
      throw BadLibrary(fmt::format("the library {} is damaged: {}", opened.file.path,
                                   cause.substr(0, cause.find('\n'))));
    }
  }

  // It is among those named, or where it was when its user was built, or beside that.
  const Library& loadDependency(const OpenFile& user, const Json& dependency) {
    const std::string name = dependency.at("name");
    const std::string checksum = dependency.at("checksum");
    const auto stale = [&](const OpenFile& found) {
      return BadLibrary(
          fmt::format("the library {} is stale: it was built with another version of `{}` than {}; "
                      "build it again",
                      user.file.path, name, found.file.path));
    };
    if (const auto found = std::ranges::find(named_, checksum, &OpenFile::checksum);
        found != named_.end())
      return load(*found);
    for (const OpenFile& each : named_) {
      if (each.file.name == name && each.checksum != user.checksum) throw stale(each);
    }
    if (const Library* loaded = findLoaded(checksum)) return *loaded;

    const std::filesystem::path folder = std::filesystem::path(user.file.path).parent_path();
    const std::filesystem::path recorded = bytesOf(dependency.at("path"));
    std::optional<OpenFile> other;
    for (const std::filesystem::path& path : {folder / recorded, folder / recorded.filename()}) {
      const FileContents contents = libraries_.readFile(path);
      if (!contents.text) continue;
      other = open({name, path}, *contents.text);
      if (other->checksum == checksum) return load(*other);
    }
    if (other) throw stale(*other);
    throw BadLibrary(fmt::format(
        "the library {} needs the library `{}`, which is not at {}; name it with `--extern`",
        user.file.path, name, (folder / recorded).native()));
  }

  Libraries& libraries_;
  Items& items_;
  std::vector<OpenFile> named_;
};

}  // namespace

std::vector<ir::ImplId> implsForExtensions(const Libraries& libraries) {
  const ir::Program& program = libraries.items.program;
  std::vector<ir::ImplId> impls;
  for (const Library& library : libraries.loaded) {
    std::ranges::copy_if(library.all<ir::ImplId>(), std::back_inserter(impls), [&](ir::ImplId id) {
      const ir::Type self = program.types[program.impls[id].self];
      return self.kind == ir::TypeKind::Data && program.data[self.data()].extension != nullptr;
    });
  }
  return impls;
}

void loadLibraries(Libraries& libraries, std::span<const ExternLibrary> named) {
  LibraryLoader(libraries).loadAll(named);
}

}  // namespace sprout::sema
