#include "driver/lsp/query/mentions.h"

#include <algorithm>

#include "driver/compile/declared_name.h"
#include "frontend/base/support/overloaded.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/resolve/type_resolver.h"

namespace sprout::driver::lsp::query {
namespace {

using sema::Namespace;

class MentionCollector {
 public:
  MentionCollector(Analysis& analysis, const NodeContext& place, std::vector<Mention>& mentions)
      : analysis_(analysis), items_(analysis.items()), place_(place), mentions_(mentions) {}

  void operator()(const syntax::Type* type) {
    if (const auto* named = type->as<syntax::PathType>()) path(named->path, Namespace::Types);
    if (const auto* hidden = type->as<syntax::ImplTraitType>()) bounds(hidden->bounds);
    if (const auto* dyn = type->as<syntax::DynType>()) {
      const syntax::Bound bound{dyn->trait, false};
      bounds({&bound, 1});
    }
  }

  void operator()(const syntax::Pattern* pattern) {
    const sema::TypedNode typed = place_.typing ? (*place_.typing)[*pattern] : sema::TypedNode();
    if (const auto* name = pattern->as<syntax::NamePattern>()) {
      if (const auto entity = entityOf(typed)) add(name->name, *entity);
    } else if (const auto* constant = pattern->as<syntax::PathPattern>()) {
      path(constant->path, Namespace::Values, typed);
    } else if (const auto* variant = pattern->as<syntax::TupleStructPattern>()) {
      path(variant->path, Namespace::Values, typed);
    } else if (const auto* record = pattern->as<syntax::StructPattern>()) {
      path(record->path, Namespace::Types, typed);
      for (const syntax::FieldPattern& each : record->fields) {
        field(typed, each.name, each.shorthand ? each.pattern->span.begin : 0);
      }
    }
  }

  void operator()(const syntax::Expr* expr) {
    if (place_.typing == nullptr) return;
    const sema::TypedNode& typed = (*place_.typing)[*expr];
    if (const auto* named = expr->as<syntax::PathExpr>()) {
      path(named->path, Namespace::Values, typed);
    } else if (const auto* record = expr->as<syntax::StructExpr>()) {
      path(*record->path, Namespace::Types, typed);
      for (const syntax::FieldInit& each : record->fields) {
        field(typed, each.name, each.shorthand ? each.name.span.begin : 0);
      }
    } else if (const auto* call = expr->as<syntax::MethodCallExpr>()) {
      if (const auto entity = entityOf(typed)) add(call->method, *entity);
    } else if (const auto* access = expr->as<syntax::FieldExpr>()) {
      const ir::TypeId owner = (*place_.typing)[*access->base].type;
      if (!owner || items_.program.types.kind(owner) != ir::TypeKind::Data) return;
      field({.resolution = sema::VariantId{items_.program.types[owner].data(), 0}}, access->field);
    }
  }

  void operator()(const syntax::Stmt* /*statement*/) {}

  void operator()(const syntax::Item* item) {
    const syntax::Name name = declaredName(*item);
    const std::optional<sema::Meaning> own = analysis_.meaningOf(*item, place_.scope);
    if (own) add(name, *own);
    if (const auto* type = item->as<syntax::AliasItem>(); type != nullptr && !own) member(*type);
    const auto* data = own ? std::get_if<ir::DataId>(&*own) : nullptr;
    if (data != nullptr) contents(*data);
    std::visit([&](const auto& node) { header(node); }, item->node);
  }

 private:
  void add(syntax::Name name, const Entity& entity, SourceOffset shorthand = 0) {
    mentions_.push_back({name.span, entity, definitionOf(analysis_, entity), shorthand});
  }

  std::optional<Entity> entityOf(const sema::TypedNode& typed) const {
    using Result = std::optional<Entity>;
    return std::visit(
        Overloaded{
            [&](sema::VariableId id) { return Result(place_.typing->variables[id]); },
            [](ir::Instance instance) { return Result(sema::Meaning(instance.function)); },
            [&](ir::ConstantId id) {
              const ir::FunctionId origin = items_.program.constants[id].origin.function;
              return Result(origin ? sema::Meaning(origin) : sema::Meaning(id));
            },
            [](sema::VariantId id) { return Result(sema::Meaning(id)); },
            [](const auto&) { return Result(); },
        },
        typed.resolution);
  }

  // Only the checker knows a variable, or a member that is reached through a type.
  void path(const syntax::Path& path, Namespace space, const sema::TypedNode& typed = {}) {
    const std::optional<Entity> checked = entityOf(typed);
    const bool isVariable = checked && std::holds_alternative<sema::Variable>(*checked);
    if (path.qualified != nullptr && path.qualified->trait != nullptr) {
      this->path(*path.qualified->trait, Namespace::Types);
    }
    const bool isWhole = !isVariable && path.qualified == nullptr && segments(path.segments, space);
    if (isWhole) return;
    if (checked) add(path.segments.back().name, *checked);
    if (!isVariable) associatedTypes(path, space == Namespace::Types && !checked ? 0 : 1);
  }

  // Those that the path names before its last `skipped` segments.
  void associatedTypes(syntax::Path path, std::size_t skipped) {
    path.segments = path.segments.first(path.segments.size() - skipped);
    const std::size_t first = path.qualified != nullptr ? 0 : 1;
    if (path.segments.size() <= first ||
        (first != 0 &&
         items_.names.resolvePrefix(place_.scope, Namespace::Types, path.segments).length ==
             path.segments.size())) {
      return;
    }
    const auto note = [&](ir::TypeId id, Span span) {
      const ir::Type type = items_.program.types[id];
      for (const syntax::PathSegment& segment : path.segments.subspan(first)) {
        if (type.kind == ir::TypeKind::Projection && segment.name.span == span)
          add(segment.name, type.associated());
      }
      return id;
    };
    sema::TypeResolver(
        items_, place_.scope, [] { return ir::kError; }, note)
        .resolve({path.span, syntax::PathType{path}});
  }

  // The associated type of this name in a trait or its supertraits.
  void associatedType(ir::TraitId trait, syntax::Name name) {
    const ir::Program& program = items_.program;
    std::vector<ir::TraitId> traits{trait};
    std::ranges::copy(program.traits[trait].supertraits, std::back_inserter(traits));
    for (const ir::TraitId each : traits) {
      for (const ir::AssociatedTypeId id : program.traits[each].associatedTypes) {
        if (program.associatedTypes[id].name == name.symbol) return add(name, id);
      }
    }
  }

  // `type Name` in a trait or an impl. A trait's first bound is the trait itself.
  void member(const syntax::AliasItem& type) {
    const sema::Scope& scope = place_.scope;
    if (!scope.self) return;
    const ir::TraitId trait = scope.impl ? items_.program.impls[scope.impl].trait
                                         : ir::firstBound(items_.program, scope.self);
    if (trait) associatedType(trait, type.name);
    bounds(type.bounds);
  }

  // Whether the last one was found.
  bool segments(sema::PathSegments path, Namespace space, std::size_t first = 0) {
    for (std::size_t count = first + 1; count <= path.size(); ++count) {
      const auto [meaning, length] = items_.names.resolvePrefix(
          place_.scope, count == path.size() ? space : Namespace::Types, path.first(count));
      if (meaning == sema::Meaning() || length != count) return false;
      const auto* type = std::get_if<ir::TypeId>(&meaning);
      if (type != nullptr && items_.program.types.kind(*type) == ir::TypeKind::Parameter) {
        add(path[count - 1].name,
            TypeVariable{place_.scope.generics[items_.program.types[*type].index]});
      } else {
        add(path[count - 1].name, meaning);
      }
    }
    return true;
  }

  void field(const sema::TypedNode& record, syntax::Name name, SourceOffset shorthand = 0) {
    const auto* owner = record.as<sema::VariantId>();
    if (const auto index =
            owner != nullptr ? items_.members.field(*owner, name.symbol) : std::nullopt) {
      add(name, FieldId{*owner, *index}, shorthand);
    }
  }

  void contents(ir::DataId id) {
    const ir::Data& data = items_.program.data[id];
    for (std::uint32_t position = 0; position < data.variants.size(); ++position) {
      const ir::Variant& variant = data.variants[position];
      if (data.isEnum)
        add({variant.name, variant.span}, sema::Meaning(sema::VariantId{id, position}));
      for (std::uint32_t index = 0; index < variant.fields.size(); ++index) {
        const ir::FieldDefinition& field = variant.fields[index];
        if (field.name) add({field.name, field.span}, FieldId{{id, position}, index});
      }
    }
  }

  // The names of an item that are not inside any of its child nodes.
  template <class Item>
  void header(const Item& item) {
    if constexpr (requires { item.generics; }) generics(item.generics);
    if constexpr (requires { item.supertraits; }) bounds(item.supertraits);
    if constexpr (requires { item.tree; }) imports(item.tree, {});
    if constexpr (requires { item.trait; }) {
      if (item.trait != nullptr) path(*item.trait, Namespace::Types);
    }
  }

  void generics(const syntax::Generics& written) {
    for (const syntax::TypeParameter& parameter : written.parameters) {
      const auto found =
          std::ranges::find(place_.scope.generics, parameter.name.span, &ir::TypeParameter::span);
      if (found != place_.scope.generics.end()) add(parameter.name, TypeVariable{*found});
      bounds(parameter.bounds);
    }
    for (const syntax::WherePredicate& predicate : written.predicates) bounds(predicate.bounds);
  }

  void bounds(std::span<const syntax::Bound> all) {
    for (const syntax::Bound& bound : all) {
      if (bound.trait.qualified != nullptr || !segments(bound.trait.segments, Namespace::Types))
        continue;
      const auto* meaning = std::get_if<sema::Meaning>(&mentions_.back().entity);
      if (meaning == nullptr || !std::holds_alternative<ir::TraitId>(*meaning)) continue;
      const auto trait = std::get<ir::TraitId>(*meaning);
      for (const syntax::TypeBinding& binding : bound.trait.segments.back().bindings)
        associatedType(trait, binding.name);
    }
  }

  void imports(const syntax::UseTree& tree, std::vector<syntax::PathSegment> path) {
    const std::size_t first = path.size();
    path.insert(path.end(), tree.path.begin(), tree.path.end());
    bool found = segments(path, Namespace::Types, first);
    if (!found && tree.kind == syntax::UseKind::Single)
      found = segments(path, Namespace::Values, path.size() - 1);
    if (found && tree.alias) add(tree.alias, Entity(mentions_.back().entity));
    for (const syntax::UseTree& child : tree.children()) imports(child, path);
  }

  Analysis& analysis_;
  sema::Items& items_;
  const NodeContext& place_;
  std::vector<Mention>& mentions_;
};

}  // namespace

Mentions::Mentions(Analysis& analysis) {
  analysis.walk([&](syntax::Node node, const NodeContext& place) {
    std::visit(MentionCollector(analysis, place, mentions_), node);
    return true;
  });
  // A shorthand's field stays before its variable.
  std::ranges::stable_sort(mentions_, {},
                           [](const Mention& mention) { return mention.span.begin; });
  for (std::size_t index = 1; index < mentions_.size(); ++index) {
    const Mention& before = mentions_[index - 1];
    if (before.span == mentions_[index].span) mentions_[index].shorthand = before.shorthand;
  }
}

const Mention* Mentions::at(SourceOffset offset) const {
  const auto after = std::ranges::upper_bound(
      mentions_, offset, {}, [](const Mention& mention) { return mention.span.begin; });
  return after != mentions_.begin() && touches(after[-1].span, offset) ? &after[-1] : nullptr;
}

std::vector<const Mention*> Mentions::of(Span definition) const {
  std::vector<const Mention*> found;
  for (const Mention& mention : mentions_) {
    if (definition && mention.definition == definition) found.push_back(&mention);
  }
  return found;
}

}  // namespace sprout::driver::lsp::query
