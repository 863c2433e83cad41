#pragma once

// The first step of name resolution. The declarer walks the syntax tree, gives every item an id and
// enters its name, and reads module files as it meets them. It looks no name up, so items may come
// in any order. A block that holds items gets an unnamed module of its own.

#include <span>
#include <string>
#include <vector>

#include "frontend/base/source/module_files.h"
#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

class Declarer {
 public:
  Declarer(Items& items, const FileReader& readFile)
      : items_(items), program_(items.program), readFile_(readFile) {}

  void declareStandardLibrary(std::span<const StandardFile> files);
  // Returns the root module.
  ir::ModuleId declareCrate(FileId root, std::string_view name, syntax::TestItems testItems);
  // For a body that was parsed after its function was declared.
  void declareBlockItems(const syntax::Body& body, const ir::Declaration& owner);

  Declared& declared() { return declared_; }

 private:
  // Where an item stands. The file of `mod name;` is looked for in `folder`.
  struct Location {
    ir::ModuleId module;
    std::string_view folder;
    std::string_view shownFolder;  // As messages print it.
    syntax::TestItems testItems = syntax::TestItems::Keep;
  };

  ir::ModuleId addModule(Symbol name, ir::ModuleId parent, bool isBlock = false);
  ir::Declaration declaration(const syntax::Item& item, syntax::Name name, ir::ModuleId module);
  void define(const ir::Declaration& declaration, Namespace space, const Meaning& meaning);

  void declareFile(FileId file, Location location);
  void declareItems(syntax::ItemList items, Location location);
  void declareBlocksIn(syntax::Node node, ir::ModuleId module, Symbol owner);

  Meaning declare(const syntax::ErrorItem& node, const syntax::Item& item, Location location);
  Meaning declare(const syntax::FunctionItem& node, const syntax::Item& item, Location location);
  Meaning declare(const syntax::StructItem& node, const syntax::Item& item, Location location);
  Meaning declare(const syntax::EnumItem& node, const syntax::Item& item, Location location);
  Meaning declare(const syntax::AliasItem& node, const syntax::Item& item, Location location);
  Meaning declare(const syntax::ConstItem& node, const syntax::Item& item, Location location);
  Meaning declare(const syntax::TraitItem& node, const syntax::Item& item, Location location);
  Meaning declare(const syntax::ImplItem& node, const syntax::Item& item, Location location);
  Meaning declare(const syntax::ModuleItem& node, const syntax::Item& item, Location location);
  Meaning declare(const syntax::UseItem& node, const syntax::Item& item, Location location);
  Meaning declare(const syntax::ExternItem& node, const syntax::Item& item, Location location);

  ir::FunctionId addFunction(const syntax::FunctionItem& node, const syntax::Item& item,
                             ir::ModuleId module);
  ir::ConstantId addConstant(const syntax::ConstItem& node, const syntax::Item& item,
                             ir::ModuleId module);
  // Declares an associated constant as a function without parameters.
  ir::FunctionId addConstantFunction(const syntax::ConstItem& node, const syntax::Item& item,
                                     ir::ModuleId module);
  ir::AssociatedTypeId addAssociatedType(const syntax::Item& item, ir::TraitId trait);
  ir::DataId addData(const syntax::Item& item, ir::Data data, const syntax::Generics& generics,
                     bool incomplete);
  void addImports(const syntax::UseTree& tree, std::vector<syntax::PathSegment> path,
                  const Import& pattern);
  void noteLostMember(const syntax::Item& member);
  void reportMemberVisibility(const syntax::Item& member);
  // False, with an error, if a sibling has the name.
  bool claimName(HashMap<Symbol, Span>& siblings, syntax::Name name);

  Items& items_;
  ir::Program& program_;
  const FileReader& readFile_;
  Declared declared_;
};

}  // namespace sprout::sema
