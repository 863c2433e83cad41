#include "frontend/sema/resolve/declarer.h"

#include <algorithm>

#include "frontend/sema/resolve/attributes.h"
#include "frontend/sema/resolve/generics.h"
#include "frontend/syntax/parse/rust_rules.h"

namespace sprout::sema {
namespace {

// The library's other files are its own business; users reach their items through the prelude.
constexpr std::string_view kPublicModules[] = {
    "prelude", "io",   "fs",        "env",   "process", "time",    "hint",
    "mem",     "json", "primitive", "error", "convert", "default", "cmp",
    "iter",    "path", "random",    "regex", "thread"};

// Whether there is a path such as `T::ZERO` below the node, whose value type arguments may decide.
bool namesGenericMember(syntax::Node node, const syntax::Generics& generics) {
  const syntax::Expr* expr = syntax::exprIn(node);
  if (const auto* named = expr != nullptr ? expr->as<syntax::PathExpr>() : nullptr) {
    const syntax::PathSegment& first = named->path.segments.front();
    const auto isFirst = [&](const auto& each) { return each.name.symbol == first.name.symbol; };
    return named->path.qualified != nullptr || first.kind == syntax::SegmentKind::SelfType ||
           std::ranges::any_of(generics.parameters, isFirst);
  }
  bool found = false;
  syntax::forEachChild(node, [&](auto child) { found |= namesGenericMember(child, generics); });
  return found;
}

// Whether a constant of this impl is evaluated for each list of type arguments, not once for all.
bool hasInstances(const syntax::ConstItem& constant, const syntax::ImplItem& impl) {
  if (impl.trait != nullptr) return true;
  return hasBounds(impl.generics) && namesGenericMember(constant.body->value, impl.generics);
}

}  // namespace

ir::ModuleId Declarer::addModule(Symbol name, ir::ModuleId parent, bool isBlock) {
  ir::Module module =
      parent ? program_.modules[parent] : ir::Module{.root = ir::ModuleId(program_.modules.size())};
  module.name = name;
  module.parent = parent;
  module.isBlock = isBlock;
  return program_.modules.add(module);
}

ir::Declaration Declarer::declaration(const syntax::Item& item, syntax::Name name,
                                      ir::ModuleId module) {
  items_.addComment(name.span, item.doc);
  if (item.visibility == syntax::Visibility::Super &&
      !program_.modules[items_.names.namedModule(module)].parent) {
    syntax::warnOfRustRule(items_.diagnostics, name.span,
                           "`pub(super)` cannot stand in the root module, which has no parent");
  }
  return {name.symbol, name.span, module, items_.names.visibleIn(item.visibility, module)};
}

void Declarer::define(const ir::Declaration& declaration, Namespace space, const Meaning& meaning) {
  items_.names.define(declaration.module, space, declaration.name,
                      {meaning, declaration.visibleIn, declaration.span});
}

bool Declarer::claimName(HashMap<Symbol, Span>& siblings, syntax::Name name) {
  const auto [earlier, isNew] = siblings.emplace(name.symbol, name.span);
  if (!isNew) items_.names.reportDuplicate(name.symbol, earlier->second, name.span);
  return isNew;
}

void Declarer::declareStandardLibrary(std::span<const StandardFile> files) {
  const ir::ModuleId root = addModule(program_.symbols.intern("std"), {});
  program_.modules[root].isStandard = true;
  for (const StandardFile& file : files) {
    const Symbol name = program_.symbols.intern(file.name);
    const ir::ModuleId module = addModule(name, root);
    const bool isPublic = std::ranges::find(kPublicModules, file.name) != std::end(kPublicModules);
    define({name, {}, root, isPublic ? ir::ModuleId() : root}, Namespace::Types, module);
    if (file.name == "prelude") items_.names.setStandardLibrary(root, module);
    declareFile(program_.sources.addStatic(fmt::format("std/{}.spr", file.name), file.text),
                {module});
  }
}

ir::ModuleId Declarer::declareCrate(FileId root, std::string_view name,
                                    syntax::TestItems testItems) {
  const auto folderOf = [](std::string_view path) { return path.substr(0, path.rfind('/') + 1); };
  const ir::ModuleId module = addModule(program_.symbols.intern(name), {});
  const SourceFile& file = program_.sources.file(root);
  declareFile(root, {module, folderOf(file.file()), folderOf(file.path), testItems});
  return module;
}

void Declarer::declareFile(FileId file, Location location) {
  const auto bodies =
      items_.isStandard(location.module) ? syntax::Bodies::Defer : syntax::Bodies::Parse;
  // Tests cannot be checked without their helpers.
  if (location.testItems == syntax::TestItems::DropHelpers &&
      program_.sources.file(file).text.find("cfg(test)") != std::string_view::npos)
    location.testItems = syntax::TestItems::DropAll;
  syntax::ParseContext context = items_.parseContext();
  context.testItems = location.testItems;
  const syntax::ParsedFile parsed = syntax::parseFile(context, file, bodies);
  items_.files.push_back({file, location.module, parsed.items});
  if (parsed.incomplete) {
    items_.names.markIncomplete(location.module);
    items_.mayHaveLostImpls = true;
  }
  if (items_.observer != nullptr) items_.observer->parsed(file, parsed.items);
  declareItems(parsed.items, location);
}

void Declarer::declareItems(syntax::ItemList items, Location location) {
  for (const syntax::Item* item : items) {
    const Meaning meaning =
        std::visit([&](const auto& node) { return declare(node, *item, location); }, item->node);
    applyAttributes(items_, *item, location.module, meaning);
  }
}

void Declarer::declareBlockItems(const syntax::Body& body, const ir::Declaration& owner) {
  if (body.hasItems && body.value != nullptr) declareBlocksIn(body.value, owner.module, owner.name);
}

void Declarer::declareBlocksIn(syntax::Node node, ir::ModuleId module, Symbol owner) {
  if (const auto* item = std::get_if<const syntax::Item*>(&node)) {
    declareItems({item, 1}, {module});
    return;
  }
  const auto* expr = std::get_if<const syntax::Expr*>(&node);
  const auto* block = expr != nullptr ? (*expr)->as<syntax::BlockExpr>() : nullptr;
  if (block != nullptr && block->hasItems) {
    module = addModule(owner, module, true);
    items_.blockModules.emplace(block, module);
  }
  syntax::forEachChild(node, [&](syntax::Node child) { declareBlocksIn(child, module, owner); });
}

Meaning Declarer::declare(const syntax::ErrorItem& node, const syntax::Item& item,
                          Location location) {
  if (node.name) {
    define(declaration(item, node.name, location.module), Namespace::Types, Unresolved{});
    define(declaration(item, node.name, location.module), Namespace::Values, Unresolved{});
  }
  return Unresolved{};
}

ir::FunctionId Declarer::addFunction(const syntax::FunctionItem& node, const syntax::Item& item,
                                     ir::ModuleId module) {
  ir::Function function{declaration(item, node.name, module)};
  function.kind = node.body != nullptr ? ir::FunctionKind::Written : ir::FunctionKind::Required;
  function.hasReceiver = node.receiver.kind != syntax::ReceiverKind::None;
  function.panicsAtCaller = items_.isStandard(module);
  if (node.body != nullptr) function.bodySpan = node.body->span;
  const ir::FunctionId id = program_.functions.add(function);
  items_.functionSyntax.grownTo(id) = &node;
  declared_.functions.push_back(id);
  if (node.body != nullptr) declareBlockItems(*node.body, function);
  return id;
}

Meaning Declarer::declare(const syntax::FunctionItem& node, const syntax::Item& item,
                          Location location) {
  const ir::FunctionId id = addFunction(node, item, location.module);
  define(program_.functions[id], Namespace::Values, node.brokenSignature ? Meaning() : id);
  return id;
}

ir::DataId Declarer::addData(const syntax::Item& item, ir::Data data,
                             const syntax::Generics& generics, bool incomplete) {
  data.generics = declareGenerics(items_, generics, {});
  const ir::DataId id = program_.data.add(data);
  items_.dataSyntax.grownTo(id) = &item;
  if (incomplete) items_.incompleteData.insert(id);
  declared_.data.push_back(id);
  define(data, Namespace::Types, id);
  return id;
}

Meaning Declarer::declare(const syntax::StructItem& node, const syntax::Item& item,
                          Location location) {
  const ir::Declaration declared = declaration(item, node.name, location.module);
  const ir::DataId id = addData(item, {declared}, node.generics, node.incomplete);
  // A second struct of this name has just been reported, and once is enough.
  const bool isDefined =
      items_.names.findDefinition(location.module, Namespace::Types, node.name.symbol)->meaning ==
      Meaning(id);
  if (node.fields.shape != syntax::FieldShape::Named) {
    define(declared, Namespace::Values, isDefined ? Meaning(VariantId{id, 0}) : Meaning());
  }
  return id;
}

Meaning Declarer::declare(const syntax::EnumItem& node, const syntax::Item& item,
                          Location location) {
  const ir::DataId id = addData(item, {declaration(item, node.name, location.module), true},
                                node.generics, node.incomplete);
  for (std::uint32_t index = 0; index < node.variants.size(); ++index) {
    const syntax::Name name = node.variants[index].name;
    items_.addComment(name.span, node.variants[index].doc);
    items_.names.addVariantName(id, name.symbol);
    const std::uint32_t first = items_.members.addVariant({id, index}, name.symbol);
    if (first == index) continue;
    items_.names.reportDuplicate(name.symbol, node.variants[first].name.span, name.span);
    items_.incompleteData.insert(id);
  }
  return id;
}

Meaning Declarer::declare(const syntax::AliasItem& node, const syntax::Item& item,
                          Location location) {
  const AliasId id =
      items_.aliases.add({declaration(item, node.name, location.module), &node,
                          static_cast<std::uint32_t>(node.generics.parameters.size())});
  declared_.aliases.push_back(id);
  define(items_.aliases[id], Namespace::Types, id);
  return id;
}

ir::ConstantId Declarer::addConstant(const syntax::ConstItem& node, const syntax::Item& item,
                                     ir::ModuleId module) {
  const ir::ConstantId id = program_.constants.add({declaration(item, node.name, module)});
  items_.constantSyntax.grownTo(id) = &node;
  declared_.constants.push_back(id);
  return id;
}

Meaning Declarer::declare(const syntax::ConstItem& node, const syntax::Item& item,
                          Location location) {
  const ir::ConstantId id = addConstant(node, item, location.module);
  if (items_.text(node.name.symbol) != "_") define(program_.constants[id], Namespace::Values, id);
  return id;
}

ir::FunctionId Declarer::addConstantFunction(const syntax::ConstItem& node,
                                             const syntax::Item& item, ir::ModuleId module) {
  const syntax::FunctionItem function{.name = node.name, .result = node.type, .body = node.body};
  const ir::FunctionId id = addFunction(*program_.arena.make(function), item, module);
  program_.functions[id].isConstant = true;
  return id;
}

ir::AssociatedTypeId Declarer::addAssociatedType(const syntax::Item& item, ir::TraitId trait) {
  const syntax::AliasItem& node = *item.as<syntax::AliasItem>();
  const ir::Trait& owner = program_.traits[trait];
  const ir::AssociatedTypeId id = program_.associatedTypes.add(
      {{node.name.symbol, node.name.span, owner.module, owner.visibleIn}, trait});
  items_.associatedTypeSyntax.grownTo(id) = &node;
  items_.addComment(node.name.span, item.doc);
  if (item.visibility != syntax::Visibility::Private) reportMemberVisibility(item);
  applyAttributes(items_, item, owner.module, {});
  return id;
}

Meaning Declarer::declare(const syntax::TraitItem& node, const syntax::Item& item,
                          Location location) {
  const ir::TraitId id = program_.traits.add({declaration(item, node.name, location.module)});
  items_.traitSyntax.grownTo(id) = &node;
  declared_.traits.push_back(id);
  define(program_.traits[id], Namespace::Types, id);

  std::vector<ir::FunctionId> members;
  std::vector<ir::AssociatedTypeId> types;
  HashMap<Symbol, Span> siblings;
  HashMap<Symbol, Span> typeNames;
  for (const syntax::Item* member : node.members) {
    if (const auto* type = member->as<syntax::AliasItem>()) {
      if (claimName(typeNames, type->name)) types.push_back(addAssociatedType(*member, id));
      continue;
    }
    const auto* syntax = member->as<syntax::FunctionItem>();
    const auto* constant = member->as<syntax::ConstItem>();
    if (constant == nullptr && (syntax == nullptr || syntax->brokenSignature)) {
      noteLostMember(*member);
      continue;
    }
    if (!claimName(siblings, constant != nullptr ? constant->name : syntax->name)) continue;
    members.push_back(constant != nullptr ? addConstantFunction(*constant, *member, location.module)
                                          : addFunction(*syntax, *member, location.module));
    ir::Function& function = program_.functions[members.back()];
    function.trait = id;
    // In the standard library, a visibility hides a member from programs.
    const bool hasVisibility = member->visibility != syntax::Visibility::Private;
    if (!hasVisibility || !items_.isStandard(location.module)) {
      function.visibleIn = program_.traits[id].visibleIn;
      if (hasVisibility) reportMemberVisibility(*member);
    }
    applyAttributes(items_, *member, location.module, members.back());
    items_.members.addTraitMember(members.back());
  }
  program_.traits[id].members = program_.arena.copy(members);
  program_.traits[id].associatedTypes = program_.arena.copy(types);
  return id;
}

Meaning Declarer::declare(const syntax::ImplItem& node, const syntax::Item& item,
                          Location location) {
  const Span header = Span{item.span.begin, item.span.begin}.to(node.type->span);
  DeclaredImpl impl{program_.impls.add({.span = header, .module = location.module}), &node};
  HashMap<Symbol, Span> siblings;
  HashMap<Symbol, Span> typeNames;
  for (const syntax::Item* member : node.members) {
    const auto* function = member->as<syntax::FunctionItem>();
    const auto* constant = member->as<syntax::ConstItem>();
    Meaning meaning;
    if (function != nullptr && !function->brokenSignature) {
      if (!claimName(siblings, function->name)) continue;
      meaning = impl.functions.emplace_back(addFunction(*function, *member, location.module));
      program_.functions[impl.functions.back()].impl = impl.id;
    } else if (const auto* type = member->as<syntax::AliasItem>()) {
      if (claimName(typeNames, type->name)) impl.types.push_back(type);
    } else if (constant != nullptr && hasInstances(*constant, node)) {
      if (!claimName(siblings, constant->name)) continue;
      meaning =
          impl.functions.emplace_back(addConstantFunction(*constant, *member, location.module));
      program_.functions[impl.functions.back()].impl = impl.id;
    } else if (constant != nullptr) {
      if (!claimName(siblings, constant->name)) continue;
      meaning = impl.constants.emplace_back(addConstant(*constant, *member, location.module));
      program_.constants[impl.constants.back()].impl = impl.id;
    } else {
      noteLostMember(*member);
      impl.isDamaged = true;
      continue;
    }
    const bool hasVisibility = member->visibility != syntax::Visibility::Private;
    if (node.trait != nullptr && hasVisibility && !items_.isStandard(location.module))
      reportMemberVisibility(*member);
    applyAttributes(items_, *member, location.module, meaning);
  }
  declared_.impls.push_back(std::move(impl));
  return Unresolved{};
}

void Declarer::noteLostMember(const syntax::Item& member) {
  const auto* function = member.as<syntax::FunctionItem>();
  const syntax::Name name =
      function != nullptr ? function->name : member.as<syntax::ErrorItem>()->name;
  items_.lostMembers.insert(name.symbol);
  if (!name) items_.mayHaveLostImpls = true;
}

void Declarer::reportMemberVisibility(const syntax::Item& member) {
  items_.diagnostics
      .report(Diag::NeedlessVisibility, member.span, "a trait's members take no `pub`")
      .note("they are as visible as the trait");
}

Meaning Declarer::declare(const syntax::ModuleItem& node, const syntax::Item& item,
                          Location location) {
  const ir::ModuleId module = addModule(node.name.symbol, location.module);
  define(declaration(item, node.name, location.module), Namespace::Types, module);
  const std::string_view name = items_.text(node.name.symbol);
  const std::string folder = fmt::format("{}{}/", location.folder, name);
  const std::string shownFolder = fmt::format("{}{}/", location.shownFolder, name);
  const Location inside{module, folder, shownFolder, location.testItems};
  if (node.isInline) {
    declareItems(node.items, inside);
    return module;
  }

  const std::string path = fmt::format("{}{}.spr", location.folder, name);
  const std::string shown = fmt::format("{}{}.spr", location.shownFolder, name);
  FileContents contents =
      program_.modules[location.module].isBlock
          ? FileContents{.failure = "a module inside a function cannot have a file"}
          : readFile_(path);
  if (contents.text) {
    declareFile(program_.sources.add(shown, std::move(*contents.text), path != shown ? path : ""),
                inside);
  } else {
    items_.diagnostics.report(Diag::MissingModuleFile, item.span,
                              "cannot read module `{}` from {}: {}", name, shown, contents.failure);
    items_.names.markIncomplete(module);
  }
  return module;
}

Meaning Declarer::declare(const syntax::UseItem& node, const syntax::Item& item,
                          Location location) {
  addImports(node.tree, {},
             {.module = location.module,
              .visibleIn = items_.names.visibleIn(item.visibility, location.module)});
  return Unresolved{};
}

void Declarer::addImports(const syntax::UseTree& tree, std::vector<syntax::PathSegment> path,
                          const Import& pattern) {
  path.insert(path.end(), tree.path.begin(), tree.path.end());
  if (tree.kind == syntax::UseKind::Group) {
    for (const syntax::UseTree& child : tree.children()) addImports(child, path, pattern);
    if (!tree.children().empty()) return;
  } else if (path.empty()) {
    items_.diagnostics.report(Diag::WrongKindOfName, tree.span,
                              "`*` must follow a module or an enum");
    return;
  }
  Import import = pattern;
  import.path = program_.arena.copy(path);
  import.span = tree.span;
  import.isEmptyList = tree.kind == syntax::UseKind::Group;
  if (tree.kind == syntax::UseKind::Single) {
    const bool namesParent = path.size() > 1 && path.back().kind == syntax::SegmentKind::SelfValue;
    import.name = tree.alias ? tree.alias : path[path.size() - (namesParent ? 2 : 1)].name;
    if (namesParent && tree.path.size() > 1) {
      const Span self = path.back().name.span;
      syntax::warnOfRustRule(items_.diagnostics, self,
                             "`self` can be imported only in a `{…}` list")
          .suggest("name the module itself", {path[path.size() - 2].name.span.end, self.end}, "");
    } else if (!tree.alias &&
               path[path.size() - (namesParent ? 2 : 1)].kind != syntax::SegmentKind::Name) {
      syntax::warnOfRustRule(items_.diagnostics, tree.span, "this import needs a name")
          .help("give it one with `as`");
    }
  }
  items_.names.addImport(import);
}

Meaning Declarer::declare(const syntax::ExternItem& node, const syntax::Item& /*item*/,
                          Location location) {
  for (const syntax::Item* member : node.members) {
    const Meaning meaning = std::visit(
        [&](const auto& each) { return declare(each, *member, location); }, member->node);
    if (const auto* id = std::get_if<ir::FunctionId>(&meaning)) {
      ir::Function& function = program_.functions[*id];
      function.kind = ir::FunctionKind::Written;
      function.linkName = function.name;
      function.panicsAtCaller = true;
    }
    applyAttributes(items_, *member, location.module, meaning);
  }
  return Unresolved{};
}

}  // namespace sprout::sema
