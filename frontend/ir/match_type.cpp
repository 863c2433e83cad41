#include "frontend/ir/match_type.h"

#include <algorithm>

namespace sprout::ir {
namespace {

class TypeMatcher {
 public:
  TypeMatcher(const TypeTable& types, std::span<TypeId> arguments)
      : types_(types), arguments_(arguments) {}

  // Without `binds`, both sides are parts of the target that one Parameter stands for.
  TypeMatch match(TypeId pattern, TypeId target, bool binds) {
    const Type wanted = types_[pattern];
    const Type found = types_[target];
    if (binds && wanted.kind == TypeKind::Parameter) return bind(arguments_[wanted.index], target);
    if (pattern == target && !(binds && wanted.hasParameter)) return TypeMatch::Yes;
    if (wanted.kind == TypeKind::Error || found.kind == TypeKind::Error) return TypeMatch::Yes;
    if (binds && wanted.kind == TypeKind::Projection) return TypeMatch::Yes;
    if (isUndetermined(wanted) || isUndetermined(found)) return TypeMatch::Maybe;
    if (wanted.kind != found.kind || wanted.index != found.index ||
        wanted.arguments.size() != found.arguments.size()) {
      return TypeMatch::No;
    }
    if (wasMatched(pattern, target, binds)) return TypeMatch::Yes;
    TypeMatch result = TypeMatch::Yes;
    for (std::size_t i = 0; i < wanted.arguments.size() && result != TypeMatch::No; ++i) {
      result = std::min(result, match(wanted.arguments[i], found.arguments[i], binds));
    }
    return result;
  }

 private:
  // Few types are larger, so most matches allocate nothing.
  static constexpr std::size_t kUnrecordedSteps = 16;

  TypeMatch bind(TypeId& argument, TypeId target) {
    if (argument) return match(argument, target, false);
    argument = target;
    return TypeMatch::Yes;
  }

  // The outcome for a pair that was met before is already part of the result.
  bool wasMatched(TypeId pattern, TypeId target, bool binds) {
    return ++steps_ > kUnrecordedSteps && !seen_.insert({{pattern, target}, binds}).second;
  }

  const TypeTable& types_;
  std::span<TypeId> arguments_;
  std::size_t steps_ = 0;
  HashSet<std::pair<std::pair<TypeId, TypeId>, bool>> seen_;
};

}  // namespace

TypeMatch matchType(const TypeTable& types, TypeId pattern, TypeId target,
                    std::span<TypeId> arguments) {
  return TypeMatcher(types, arguments).match(pattern, target, true);
}

TypeMatch compareTypes(const TypeTable& types, TypeId left, TypeId right) {
  return left == right ? TypeMatch::Yes : TypeMatcher(types, {}).match(left, right, false);
}

}  // namespace sprout::ir
