#pragma once

#include "twin/context.h"

namespace sprout::twin {

// Writes the items of one module or block.
class ItemWriter {
 public:
  ItemWriter(Context& context, ir::ModuleId module) : context_(context), module_(module) {}

  // All that stands between the braces of a module: its imports of the prelude, and its items.
  Lines moduleContents(syntax::ItemList items);
  void write(const syntax::Item& item, Lines& out);

 private:
  using Item = syntax::Item;

  void write(const syntax::ErrorItem& node, const Item& item, Lines& out);
  void write(const syntax::FunctionItem& node, const Item& item, Lines& out);
  void write(const syntax::StructItem& node, const Item& item, Lines& out);
  void write(const syntax::EnumItem& node, const Item& item, Lines& out);
  void write(const syntax::AliasItem& node, const Item& item, Lines& out);
  void write(const syntax::ConstItem& node, const Item& item, Lines& out);
  void write(const syntax::TraitItem& node, const Item& item, Lines& out);
  void write(const syntax::ImplItem& node, const Item& item, Lines& out);
  void write(const syntax::ModuleItem& node, const Item& item, Lines& out);
  void write(const syntax::UseItem& node, const Item& item, Lines& out);
  void write(const syntax::ExternItem& node, const Item& item, Lines& out);

  void writeData(const Item& item, const syntax::Generics& generics, const Code& definition,
                 Lines& out);
  Lines members(syntax::ItemList items);
  void addDefaultTypes(const syntax::ImplItem& node, const Item& item, Lines& out) const;
  Code fields(const syntax::Fields& fields, sema::VariantId variant) const;
  Code parameters(const syntax::Generics& generics, std::string_view leastBound) const;
  Code whereClause(const syntax::Generics& generics) const;
  Code useTree(const syntax::UseTree& tree) const;
  Code preludeImport(syntax::ItemList items) const;
  void shareTraits(syntax::ItemList items, Lines& out) const;

  Context& context_;
  ir::ModuleId module_;
};

}  // namespace sprout::twin
