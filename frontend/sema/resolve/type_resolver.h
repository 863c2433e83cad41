#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// Turns written types and bounds into IR types. After an error it gives kError.
class TypeResolver {
 public:
  // Makes a type to be inferred. Signatures have none: they are written in full.
  using Inferrer = std::function<ir::TypeId()>;
  // Takes a type whose definition has bounds, or an associated type, and gives what stands for it.
  // Without one, the type stays as written and is added to Items::demands.
  using User = std::function<ir::TypeId(ir::TypeId, Span)>;

  TypeResolver(Items& items, const Scope& scope, Inferrer infer = {}, User use = {})
      : items_(items),
        types_(items.program.types),
        scope_(scope),
        infer_(std::move(infer)),
        use_(std::move(use)) {}

  ir::TypeId resolve(const syntax::Type& type);
  // A missing result type is `()`.
  ir::TypeId resolveResult(const syntax::Type* type) {
    return type != nullptr ? resolve(*type) : ir::kUnit;
  }
  // The same for the result of a function, where each `impl Trait` becomes an Opaque type.
  ir::TypeId resolveResultOf(ir::FunctionId function, const syntax::Type* type);
  // The type that `meaning` names, with the arguments written on `segment`. In an expression they
  // may be left out.
  ir::TypeId apply(const Meaning& meaning, const syntax::PathSegment& segment, bool mayOmit);
  // Exactly `count` type arguments for the item that `segment` names.
  ir::TypeList arguments(const syntax::PathSegment& segment, std::size_t count, bool mayOmit);
  // The alias's type, in terms of its own parameters.
  ir::TypeId expand(AliasId id);

  // trait_paths.cpp
  // What a trait's arguments are where they are left out.
  enum class Omitted : std::uint8_t { Default, Inferred };
  // Unset after an error.
  ir::TraitId resolveTrait(const syntax::Path& path);
  std::optional<ir::TraitRef> resolveTrait(const syntax::Path& path, ir::TypeId self,
                                           Omitted omitted = Omitted::Default);
  ir::TraitRef applyTrait(ir::TraitId id, const syntax::PathSegment& segment, ir::TypeId self,
                          Omitted omitted);
  // Adds all that a bound says of `self`: the trait, and then what `resolveBindings` adds. `Copy`
  // and a relaxed bound add nothing.
  void resolveBound(const syntax::Bound& bound, ir::TypeId self, std::vector<ir::Predicate>& out);
  std::optional<ir::TraitRef> resolveBoundTrait(const syntax::Bound& bound, ir::TypeId self);
  // Adds each `Name = Type` of the path, and the defaults of the associated types that it omits.
  void resolveBindings(const syntax::Path& path, ir::TraitRef trait,
                       std::vector<ir::Predicate>& out);
  // The associated type `owner::name`, by the bounds in force or by the impl around it.
  // In a blanket impl, `Self::Name` is the impl's own and `T::Name` that of a bound.
  ir::TypeId resolveAssociated(ir::TypeId owner, const syntax::PathSegment& segment,
                               bool isWrittenSelf = true);
  // The associated type `<Self as Trait>::name`.
  ir::TypeId resolveAssociated(ir::TraitRef trait, const syntax::PathSegment& segment);

 private:
  // Each associated type of this name that the predicates give to `owner`, with its trait.
  std::vector<ir::Predicate> findAssociated(ir::Predicates predicates, ir::TypeId owner,
                                            Symbol name) const;
  std::optional<ir::Predicate> chooseAssociated(const std::vector<ir::Predicate>& found,
                                                syntax::Name name);
  void reportUnknownAssociated(ir::TraitRef trait, syntax::Name name);
  void reportUnknownAssociated(ir::TypeId owner, syntax::Name name);
  ir::TypeId project(const std::vector<ir::Predicate>& found, const syntax::PathSegment& segment);
  void rejectBindings(const syntax::PathSegment& segment);

  ir::TypeId resolveImplTrait(const syntax::ImplTraitType& node, Span span);
  ir::TypeId use(ir::TypeId type, Span span);
  ir::TypeId useParts(ir::TypeId type, Span span, HashMap<ir::TypeId, ir::TypeId>& used);
  ir::TypeId resolvePath(const syntax::Path& path);
  ir::TypeId resolveFunction(const syntax::FunctionType& function);
  // dyn_resolver.cpp
  ir::TypeId resolveDyn(const syntax::DynType& written, Span span);

  Items& items_;
  const ir::TypeTable& types_;
  const Scope& scope_;
  Inferrer infer_;
  User use_;
  ir::FunctionId resultOwner_;  // While the result of a function is being resolved.
  bool isInAlias_ = false;      // What an alias demands is checked where it is used.
};

// The text of an `impl Trait`, on one line.
Symbol implTraitName(ir::Program& program, Span span);

// What a type asks of its own arguments: a struct's or enum's bounds, or the trait of an associated
// type. They are as written.
std::vector<ir::Predicate> demandsOf(const ir::Program& program, ir::TypeId type);
// The name of the definition that asks.
std::string_view demanderOf(const ir::Program& program, ir::TypeId type);

// "1 argument", "2 arguments".
std::string countOf(std::size_t count, std::string_view noun);

}  // namespace sprout::sema
