#include "driver/lsp/query/outline.h"

#include <algorithm>

#include "driver/compile/declared_name.h"
#include "frontend/base/support/overloaded.h"

namespace sprout::driver::lsp::query {
namespace {

using Entries = std::vector<OutlineEntry>;

Entries outlineFields(const syntax::Fields& fields, const SourceMap& sources) {
  Entries entries;
  for (const syntax::Field& field : fields.list) {
    if (!field.name) continue;
    entries.push_back({std::string(sources.text(field.name.span)), EntityKind::Field, field.span,
                       field.name.span});
  }
  return entries;
}

Entries outlineVariants(const syntax::EnumItem& item, const SourceMap& sources) {
  Entries entries;
  for (const syntax::Variant& variant : item.variants) {
    const Span name = variant.name.span;
    entries.push_back({std::string(sources.text(name)), EntityKind::Variant, variant.span, name,
                       outlineFields(variant.fields, sources)});
  }
  return entries;
}

}  // namespace

Entries outline(syntax::ItemList items, const SourceMap& sources) {
  using enum EntityKind;
  Entries entries;
  for (const syntax::Item* item : items) {
    const auto add = [&](EntityKind kind, Entries children = {}) {
      const Span name = declaredName(*item).span;
      if (name.begin == name.end) return;  // It has not been typed yet.
      entries.push_back(
          {std::string(sources.text(name)), kind, item->span, name, std::move(children)});
    };
    std::visit(
        Overloaded{
            [&](const syntax::FunctionItem& n) { add(n.receiver.name ? Method : Function); },
            [&](const syntax::StructItem& n) { add(Struct, outlineFields(n.fields, sources)); },
            [&](const syntax::EnumItem& n) { add(Enum, outlineVariants(n, sources)); },
            [&](const syntax::AliasItem&) { add(Type); },
            [&](const syntax::ConstItem&) { add(Constant); },
            [&](const syntax::TraitItem& n) { add(Trait, outline(n.members, sources)); },
            [&](const syntax::ModuleItem& n) { add(Module, outline(n.items, sources)); },
            [&](const syntax::ImplItem& n) {
              const Span head =
                  (n.trait != nullptr ? n.trait->span : n.type->span).to(n.type->span);
              entries.push_back({fmt::format("impl {}", sources.text(head)), Impl, item->span, head,
                                 outline(n.members, sources)});
            },
            [&](const syntax::ExternItem& n) {
              std::ranges::move(outline(n.members, sources), std::back_inserter(entries));
            },
            [](const syntax::UseItem&) {},
            [](const syntax::ErrorItem&) {},
        },
        item->node);
  }
  return entries;
}

}  // namespace sprout::driver::lsp::query
