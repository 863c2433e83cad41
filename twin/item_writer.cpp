#include "twin/item_writer.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "frontend/base/support/internal_error.h"
#include "frontend/ir/dyn_types.h"
#include "twin/body_writer.h"
#include "twin/derived.h"
#include "twin/dyn_types.h"
#include "twin/prelude.h"

namespace sprout::twin {
namespace {

Code spelling(syntax::Visibility visibility) {
  constexpr const char* kSpellings[] = {"", "pub(super) ", "pub(crate) ", "pub "};
  return kSpellings[static_cast<std::size_t>(visibility)];
}

bool hasGlob(const syntax::UseTree& tree) {
  return tree.kind == syntax::UseKind::Glob || std::ranges::any_of(tree.children(), hasGlob);
}

}  // namespace

Lines ItemWriter::moduleContents(syntax::ItemList items) {
  Lines out{"use rt::{methods::*, " + preludeImport(items) + "};"};
  const syntax::Name std{context_.program.symbols.intern("std"), {}};
  if (!context_.items.names.findInModule(module_, sema::Namespace::Types, std))
    out.emplace_back("use rt::library as std;");
  if (context_.sharesTraits) shareTraits(items, out);
  for (const Item* item : items) write(*item, out);
  return out;
}

// The prelude gives way to a glob, but in Rust two globs clash. So beside one, its names are
// listed.
Code ItemWriter::preludeImport(syntax::ItemList items) const {
  const auto isGlob = [](const Item* item) {
    return item->as<syntax::UseItem>() != nullptr && hasGlob(item->as<syntax::UseItem>()->tree);
  };
  if (std::ranges::none_of(items, isGlob)) return "prelude::*";
  sema::NameTable& names = context_.items.names;
  std::set<Code> listed;
  for (const ir::ModuleId id : context_.program.modules.ids()) {
    const ir::Module& module = context_.program.modules[id];
    if (!module.isStandard || context_.items.text(module.name) != "prelude") continue;
    names.forEachName(id, [&](sema::Namespace, Symbol name, const sema::Binding&) {
      const bool isTaken = names.findInModule(module_, sema::Namespace::Types, {name, {}}) ||
                           names.findInModule(module_, sema::Namespace::Values, {name, {}});
      if (!isTaken && preludeMentions(context_.items.text(name)))
        listed.insert(context_.name(name));
    });
  }
  return "prelude::{" + joinEach(listed, std::identity()) + "}";
}

// Each module offers its traits and those of its children, without their names and as far as they
// are visible. It imports the offers of all modules around it.
void ItemWriter::shareTraits(syntax::ItemList items, Lines& out) const {
  constexpr const char* kOneLevelDown[] = {"pub(super)", "pub(in super::super)", "pub", "pub"};
  Lines offers;
  for (const Item* item : items) {
    if (const auto* trait = item->as<syntax::TraitItem>()) {
      offers.push_back(kOneLevelDown[static_cast<std::size_t>(item->visibility)] +
                       (" use super::" + context_.name(trait->name) + " as _;"));
    } else if (const auto* child = item->as<syntax::ModuleItem>()) {
      offers.push_back("pub use super::" + context_.name(child->name) + "::__traits::*;");
    }
  }
  out.push_back("pub mod __traits " + braces(offers));
  Code prefix = "self::";
  for (ir::ModuleId around = module_; around; around = context_.program.modules[around].parent) {
    if (context_.program.modules[around].isBlock) continue;
    out.push_back("use " + prefix + "__traits::*;");
    prefix += "super::";
  }
}

void ItemWriter::write(const Item& item, Lines& out) {
  const sema::Scope outer = std::exchange(context_.scope, {module_});
  std::visit([&](const auto& node) { write(node, item, out); }, item.node);
  context_.scope = outer;
}

void ItemWriter::write(const syntax::ErrorItem& /*node*/, const Item& /*item*/, Lines& /*out*/) {
  internalError("a checked item has an error");
}

void ItemWriter::write(const syntax::ExternItem& /*node*/, const Item& item, Lines& /*out*/) {
  context_.refuse(item.span, "a twin cannot call C");
}

Code ItemWriter::parameters(const syntax::Generics& generics, std::string_view leastBound) const {
  if (generics.parameters.empty()) return "";
  return "<" + join(context_.parameters(generics, leastBound)) + ">";
}

Code ItemWriter::whereClause(const syntax::Generics& generics) const {
  return generics.predicates.empty() ? ""
                                     : " where " + join(context_.predicates(generics.predicates));
}

void ItemWriter::write(const syntax::FunctionItem& node, const Item& item, Lines& out) {
  constexpr const char* kReceivers[] = {"", "self", "mut self", "&mut self"};
  const ir::FunctionId id = context_.idOf(node);
  const ir::Function& function = context_.program.functions[id];
  // It would inherit the `#[track_caller]` of the prelude's, and so misplace its panics.
  if (function.impl && context_.items.text(function.name) == "clamp" &&
      context_.program.impls[function.impl].trait == context_.program.known(ir::KnownTrait::Ord)) {
    context_.refuse(node.name.span, "a twin cannot replace `Ord::clamp`");
  }
  std::optional<BodyWriter> body;
  if (node.body != nullptr)
    body.emplace(context_, *node.body, context_.items.scopeOf(function), id);

  Lines list;
  Lines prologue;
  if (node.receiver.kind != syntax::ReceiverKind::None)
    list.emplace_back(kReceivers[static_cast<std::size_t>(node.receiver.kind)]);
  for (const syntax::Parameter& parameter : node.parameters) {
    list.push_back((body ? body->valuePattern(*parameter.pattern, prologue) : "_") + ": " +
                   context_.parameterType(parameter));
  }
  // The struct that stands for a `dyn` must have such a member, though nothing calls it.
  const Code missingBody =
      function.trait && ir::isExemptFromDyn(context_.program, id) ? " { unreachable!() }" : ";";
  out.push_back(spelling(item.visibility) + "fn " + context_.functionName(id, node.name.span) +
                parameters(node.generics, ": rt::Value") + "(" + join(list) + ")" +
                context_.resultType(node.result) + whereClause(node.generics) +
                (body ? " " + body->block(*node.body->value, prologue) : missingBody));
}

void ItemWriter::write(const syntax::ConstItem& node, const Item& item, Lines& out) {
  if (const syntax::FunctionItem* function = context_.functionFor(node))
    return write(*function, item, out);
  const ir::ConstantId id = context_.idOf(node);
  const sema::Scope scope = context_.items.scopeOf(context_.program.constants[id]);
  const Code value = BodyWriter(context_, *node.body, scope, {}).write(*node.body->value);
  const Code type = context_.type(*node.type);
  out.push_back(spelling(item.visibility) + "const " + context_.name(node.name) + ": " +
                (context_.isLazy(id) ? "fn() -> " + type + " = || rt::constant(|| " + value + ");"
                                     : type + " = " + value + ";"));
}

Code ItemWriter::fields(const syntax::Fields& fields, sema::VariantId variant) const {
  const ir::Data& data = context_.program.data[variant.data];
  const Code unused =
      context_.hasUnusedParameter(variant.data) ? "(" + context_.parameterNames(data) + ",)" : "";
  if (!context_.marker(&variant).empty())
    return Code(data.isEnum ? " { " : " { pub ") + "__marker: ::std::marker::PhantomData<" +
           unused + "> }";
  Lines list;
  for (const syntax::Field& field : fields.list) {
    Code type = context_.type(*field.type);
    if (context_.isBoxed(variant, list.size()))
      type = fmt::format("rt::Boxed<{}{}{}>", type, unused.empty() ? "" : ", ", unused);
    list.push_back(spelling(field.visibility) +
                   (field.name ? context_.name(field.name) + ": " : "") + type);
  }
  if (fields.shape == syntax::FieldShape::Named) return " { " + join(list) + " }";
  return (fields.shape == syntax::FieldShape::Tuple ? "(" + join(list) + ")" : "") +
         (data.isEnum ? "" : ";");
}

void ItemWriter::writeData(const Item& item, const syntax::Generics& generics,
                           const Code& definition, Lines& out) {
  out.emplace_back("#[derive(Clone, Copy)]");
  out.push_back(spelling(item.visibility) + definition);
  out.push_back(writeDerivedTraits(context_, context_.idOf(item), generics));
}

void ItemWriter::write(const syntax::StructItem& node, const Item& item, Lines& out) {
  Code body = fields(node.fields, {context_.idOf(item), 0});
  body.insert(body.ends_with(';') ? body.size() - 1 : 0, whereClause(node.generics));
  writeData(item, node.generics,
            "struct " + context_.name(node.name) + parameters(node.generics, ": 'static") + body,
            out);
}

void ItemWriter::write(const syntax::EnumItem& node, const Item& item, Lines& out) {
  Lines variants;
  for (const syntax::Variant& variant : node.variants) {
    const sema::VariantId id{context_.idOf(item), static_cast<std::uint32_t>(variants.size())};
    // Rust counts on from the numbers that are written.
    const Code number =
        variant.number != nullptr ? fmt::format(" = {}", context_.numberOf(id)) : "";
    variants.push_back(context_.name(variant.name) + fields(variant.fields, id) + number + ",");
  }
  if (std::ranges::any_of(node.variants, &syntax::Variant::number))
    out.emplace_back("#[repr(i64)]");
  writeData(item, node.generics,
            "enum " + context_.name(node.name) + parameters(node.generics, ": 'static") +
                whereClause(node.generics) + " " + braces(variants),
            out);
}

void ItemWriter::write(const syntax::AliasItem& node, const Item& item, Lines& out) {
  out.push_back(spelling(item.visibility) + "type " + context_.name(node.name) +
                parameters(node.generics, "") + " = " + context_.type(*node.type) + ";");
}

Lines ItemWriter::members(syntax::ItemList items) {
  Lines lines;
  for (const Item* item : items) write(*item, lines);
  return lines;
}

void ItemWriter::write(const syntax::TraitItem& node, const Item& item, Lines& out) {
  Lines lines;
  for (const Item* member : node.members) {
    if (const auto* type = member->as<syntax::AliasItem>()) {
      const Code name = context_.name(type->name);
      lines.push_back("type " + name + ": rt::Value" +
                      context_.bounds(type->bounds, "Self::" + name) + ";");
    } else {
      write(*member, lines);
    }
  }
  out.push_back(spelling(item.visibility) + "trait " + context_.name(node.name) +
                parameters(node.generics, ": rt::Value") + ": rt::Value" +
                context_.bounds(node.supertraits, "Self") + whereClause(node.generics) + " " +
                braces(lines));
  for (Code& line : writeDynTypes(context_, context_.idOf(node), module_))
    out.push_back(std::move(line));
}

void ItemWriter::addDefaultTypes(const syntax::ImplItem& node, const Item& item, Lines& out) const {
  const ir::Program& program = context_.program;
  const ir::Impl& impl = program.impls[context_.implAt(item)];
  const sema::Scope scope{module_, impl.generics};
  for (std::size_t index = 0; index < impl.associatedTypes.size(); ++index) {
    const Symbol name =
        program.associatedTypes[program.traits[impl.trait].associatedTypes[index]].name;
    const auto givesIt = [&](const Item* member) {
      const auto* type = member->as<syntax::AliasItem>();
      return type != nullptr && type->name.symbol == name;
    };
    if (std::ranges::any_of(node.members, givesIt)) continue;
    const ir::TypeId type = impl.associatedTypes[index];
    const Code value =
        type == impl.self ? "Self" : TypeSpeller(context_, scope, item.span).spell(type);
    out.push_back("type " + context_.name(name) + " = " + value + ";");
  }
}

void ItemWriter::write(const syntax::ImplItem& node, const Item& item, Lines& out) {
  Lines lines = members(node.members);
  addDefaultTypes(node, item, lines);
  out.push_back("impl" + parameters(node.generics, ": rt::Value") + " " +
                (node.trait != nullptr ? context_.path(*node.trait) + " for " : "") +
                context_.type(*node.type) + whereClause(node.generics) + " " + braces(lines));
}

void ItemWriter::write(const syntax::ModuleItem& node, const Item& item, Lines& out) {
  const auto binding =
      context_.items.names.findDefinition(module_, sema::Namespace::Types, node.name.symbol);
  const Lines contents = ItemWriter(context_, std::get<ir::ModuleId>(binding->meaning))
                             .moduleContents(node.isInline ? node.items : context_.nextFile());
  const Code name = context_.name(node.name);
  out.push_back(spelling(item.visibility) + "mod " + name + " " + braces(contents));
  if (context_.sharesTraits && context_.program.modules[module_].isBlock)
    out.push_back("use " + name + "::__traits::*;");
}

Code ItemWriter::useTree(const syntax::UseTree& tree) const {
  Code path = context_.segments(tree.path);
  if (tree.kind == syntax::UseKind::Single)
    return tree.alias ? path + " as " + context_.name(tree.alias) : path;
  if (!path.empty()) path += "::";
  if (tree.kind == syntax::UseKind::Glob) return path + "*";
  return path + "{" + joinEach(tree.children(), [&](const auto& each) { return useTree(each); }) +
         "}";
}

void ItemWriter::write(const syntax::UseItem& node, const Item& item, Lines& out) {
  out.push_back(spelling(item.visibility) + "use " + useTree(node.tree) + ";");
}

}  // namespace sprout::twin
