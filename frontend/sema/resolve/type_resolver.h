#pragma once

#include <functional>
#include <optional>

#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// Turns written types and bounds into IR types. After an error it gives kError.
class TypeResolver {
 public:
  // Makes a type to be inferred. Signatures have none: they are written in full.
  using Inferrer = std::function<ir::TypeId()>;

  TypeResolver(Items& items, const Scope& scope, Inferrer infer = {})
      : items_(items), types_(items.program.types), scope_(scope), infer_(std::move(infer)) {}

  ir::TypeId resolve(const syntax::Type& type);
  // A missing result type is `()`.
  ir::TypeId resolveResult(const syntax::Type* type) {
    return type != nullptr ? resolve(*type) : ir::kUnit;
  }
  // Unset after an error.
  ir::TraitId resolveTrait(const syntax::Path& path);
  // The type that `meaning` names, with the arguments written on `segment`. In an expression they
  // may be left out.
  ir::TypeId apply(const Meaning& meaning, const syntax::PathSegment& segment, bool mayOmit);
  // Exactly `count` type arguments for the item that `segment` names.
  ir::TypeList arguments(const syntax::PathSegment& segment, std::size_t count, bool mayOmit);
  // The alias's type, in terms of its own parameters.
  ir::TypeId expand(AliasId id);

 private:
  ir::TypeId resolvePath(const syntax::Path& path);
  ir::TypeId resolveFunction(const syntax::FunctionType& function);
  std::optional<Meaning> resolveWhole(const syntax::Path& path);

  Items& items_;
  const ir::TypeTable& types_;
  const Scope& scope_;
  Inferrer infer_;
};

// "1 argument", "2 arguments".
std::string countOf(std::size_t count, std::string_view noun);

}  // namespace sprout::sema
