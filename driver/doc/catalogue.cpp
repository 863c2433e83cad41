#include "driver/doc/catalogue.h"

#include <algorithm>

#include "driver/compile/declared_name.h"
#include "frontend/base/support/overloaded.h"
#include "frontend/ir/predicates.h"

namespace sprout::driver::doc {
namespace {

// Empty for an item that has no page.
std::string kindOfPage(const syntax::Item& item) {
  return item.as<syntax::ModuleItem>()   ? "module"
         : item.as<syntax::StructItem>() ? "struct"
         : item.as<syntax::EnumItem>()   ? "enum"
         : item.as<syntax::TraitItem>()  ? "trait"
                                         : "";
}

std::string fileOfPath(std::string path) {
  for (std::size_t at = 0; (at = path.find("::")) != std::string::npos;) path.replace(at, 2, ".");
  return path + ".html";
}

}  // namespace

Catalogue::Catalogue(sema::Items& items, const std::vector<ir::ModuleId>& roots)
    : items_(items), program_(items.program) {
  for (const sema::ModuleFile& file : items.files) index(file.items, file.module);
  for (const ir::ModuleId root : roots) {
    const std::string name(items.text(program_.modules[root].name));
    Page& page = pages_.emplace_back(
        Page{"package", name, pages_.empty() ? "index.html" : name + "-package.html"});
    for (std::deque waiting{std::pair(&page, root)}; !waiting.empty(); waiting.pop_front())
      addEntries(*waiting.front().first, waiting.front().second, waiting);
  }
  for (const ir::Impl& impl : program_.impls) {
    if (std::ranges::count(roots, program_.modules[impl.module].root) != 0) addImpl(impl);
  }
  for (Page& page : pages_) std::ranges::stable_sort(page.entries, {}, &Entry::name);
}

void Catalogue::index(syntax::ItemList list, ir::ModuleId module) {
  for (const syntax::Item* item : list) {
    const syntax::Name name = declaredName(*item);
    written_[name ? name.span.begin : item->span.begin] = {item, module};
    if (const auto* block = item->as<syntax::ExternItem>()) index(block->members, module);
    if (const auto* inner = item->as<syntax::ModuleItem>()) {
      const auto binding = items_.names.findDefinition(module, sema::Namespace::Types, name.symbol);
      index(inner->items, std::get<ir::ModuleId>(binding->meaning));
    }
  }
}

SourceOffset Catalogue::keyOf(const sema::Meaning& meaning) const {
  return std::visit(Overloaded{[&](ir::ModuleId id) {
                                 const ir::Module& module = program_.modules[id];
                                 if (!module.parent) return Span();
                                 return items_.names
                                     .findDefinition(module.parent, sema::Namespace::Types,
                                                     module.name)
                                     ->span;
                               },
                               [&](ir::DataId id) { return program_.data[id].span; },
                               [&](ir::TraitId id) { return program_.traits[id].span; },
                               [&](sema::AliasId id) { return items_.aliases[id].span; },
                               [&](ir::FunctionId id) { return program_.functions[id].span; },
                               [&](ir::ConstantId id) { return program_.constants[id].span; },
                               [](const auto&) { return Span(); }},
                    meaning)
      .begin;
}

void Catalogue::addEntries(Page& page, ir::ModuleId module,
                           std::deque<std::pair<Page*, ir::ModuleId>>& waiting) {
  items_.names.forEachName(module, [&](sema::Namespace, Symbol name, const sema::Binding& binding) {
    const SourceOffset key = keyOf(binding.meaning);
    const auto* inner = std::get_if<ir::ModuleId>(&binding.meaning);
    // A module of the standard library is a file that no item declares.
    const bool isStandardModule =
        inner != nullptr && program_.modules[*inner].parent == module && key == 0;
    if (binding.visibleIn || (!isStandardModule && !written_.contains(key))) return;
    Entry entry{std::string(items_.text(name)), isStandardModule ? Written() : written_.at(key)};
    const std::string kind = isStandardModule ? "module" : kindOfPage(*entry.written.item);
    if (kind.empty()) {
      addresses_.try_emplace(key, page.file + '#' + entry.name);
    } else if (pageOf_.contains(key)) {
      entry.page = pageOf_.at(key);
    } else {
      const std::string path = page.path + "::" + entry.name;
      Page& own = pages_.emplace_back(Page{kind, path, fileOfPath(path), &page, entry.written});
      entry.page = &own;
      if (inner != nullptr) waiting.emplace_back(&own, *inner);
      if (key != 0) {
        pageOf_.emplace(key, &own);
        addresses_.emplace(key, own.file);
      }
    }
    page.entries.push_back(std::move(entry));
  });
}

void Catalogue::addImpl(const ir::Impl& impl) {
  const auto found = written_.find(impl.span.begin);
  if (found == written_.end() || !found->second.item->as<syntax::ImplItem>()) return;
  const auto pageOf = [&](const ir::Declaration& definition) {
    return pageOf_.contains(definition.span.begin) ? pageOf_.at(definition.span.begin) : nullptr;
  };
  const auto isHidden = [&](const ir::Declaration& definition) {
    return pageOf(definition) == nullptr &&
           (definition.visibleIn || !items_.isStandard(definition.module) ||
            items_.isStandard(impl.module));
  };
  const ir::Type self = program_.types[impl.self];
  const ir::Data* data = self.kind == ir::TypeKind::Data ? &program_.data[self.data()] : nullptr;
  if ((data != nullptr && isHidden(*data)) || (impl.trait && isHidden(program_.traits[impl.trait])))
    return;
  Page* ofType = data != nullptr ? pageOf(*data) : nullptr;
  if (data == nullptr && !impl.trait && items_.isStandard(impl.module))
    ofType = &builtInPage(impl.self);
  if (self.kind == ir::TypeKind::Dyn && !impl.trait)
    ofType = pageOf(program_.traits[self.dynTrait()]);
  for (Page* page : {ofType, impl.trait ? pageOf(program_.traits[impl.trait]) : nullptr}) {
    if (page != nullptr) page->impls.push_back(found->second);
  }
}

Page& Catalogue::builtInPage(ir::TypeId type) {
  const ir::TypeKind kind = program_.types.kind(type);
  const std::string name =
      kind == ir::TypeKind::Array ? "array"
      : kind == ir::TypeKind::Parameter
          ? std::string(items_.text(program_.traits[ir::firstBound(program_, type)].name))
          : ir::typeName(program_, type);
  Page*& page = builtIn_[name];
  if (page != nullptr) return *page;
  Page& top = pages_.front();
  page = &pages_.emplace_back(Page{"built-in type", name, name + "-type.html", &top});
  top.entries.push_back({name, {}, page});
  return *page;
}

std::string Catalogue::addressOf(const sema::Meaning& meaning) const {
  const auto found = addresses_.find(keyOf(meaning));
  return found != addresses_.end() ? found->second : "";
}

}  // namespace sprout::driver::doc
