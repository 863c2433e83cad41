#pragma once

// The libraries of one compilation. Loading one adds its definitions to the program as if they had
// just been resolved, and its bodies as if they had just been lowered.

#include <deque>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "frontend/base/source/module_files.h"
#include "frontend/sema/library/library_file.h"
#include "frontend/sema/lower/body_compiler.h"
#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// The definitions of a library. Its file, and those of its users, name each by its position here.
using DefinitionLists =
    std::tuple<std::vector<ir::ModuleId>, std::vector<ir::DataId>, std::vector<ir::TraitId>,
               std::vector<ir::ImplId>, std::vector<ir::FunctionId>, std::vector<ir::ConstantId>,
               std::vector<AliasId>, std::vector<ir::AssociatedTypeId>>;

struct Library {
  ExternLibrary file;
  std::string checksum;
  DefinitionLists definitions;

  template <class Key>
  const std::vector<Key>& all() const {
    return std::get<std::vector<Key>>(definitions);
  }
};

struct Libraries {
  Items& items;
  BodyCompiler& bodies;
  const FileReader& readFile;
  std::deque<Library> loaded;  // Each after those that it depends on.
};

// Loads them with all that they depend on, each once, and puts their names in scope. Throws
// BadLibrary.
void loadLibraries(Libraries& libraries, std::span<const ExternLibrary> named);

// Anyone may write an impl for an extension type, so only these can overlap across libraries.
std::vector<ir::ImplId> implsForExtensions(const Libraries& libraries);

// The bytes of the library for the checked module tree under `root`, to be stored at `path`.
std::string writeLibrary(Libraries& libraries, ir::ModuleId root, const Declared& declared,
                         const std::string& path);

}  // namespace sprout::sema
