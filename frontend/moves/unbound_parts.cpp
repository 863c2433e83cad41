#include "frontend/moves/unbound_parts.h"

#include <algorithm>
#include <vector>

#include "frontend/ir/walk.h"
#include "frontend/moves/destroy.h"

namespace sprout::sema {
namespace {

class UnboundParts {
 public:
  UnboundParts(ir::Program& program, ir::Builder& build,
               const std::function<bool(ir::TypeId)>& needsDestroy)
      : program_(program), build_(build), needsDestroy_(needsDestroy) {}

  ir::Expr* destroyIn(const ir::Pattern& pattern, ir::LocalId value) {
    if (!needsDestroy_(pattern.type) || pattern.as<ir::BindingPattern>() != nullptr)
      return build_.unit();
    if (pattern.as<ir::WildcardPattern>() != nullptr)
      return destroy(program_, build_, build_.read(value));

    std::vector<ir::Arm> arms;
    if (const auto* choice = pattern.as<ir::OrPattern>()) {
      for (const ir::Pattern* each : choice->alternatives)
        arms.push_back({.pattern = withoutBindings(*each), .body = destroyIn(*each, value)});
    } else {
      arms.push_back(takeApart(pattern));
    }
    arms.push_back({.pattern = build_.wildcard(pattern.type),
                    .body = build_.make(ir::kUnit, ir::Unreachable{})});
    return build_.match(build_.read(value), arms);
  }

 private:
  // A copy whose lists of parts are its own.
  ir::Pattern* shallowCopy(const ir::Pattern& pattern) {
    ir::Pattern* copy = program_.arena.make(pattern);
    if (auto* variant = copy->as<ir::VariantPattern>())
      variant->fields = program_.arena.copy(variant->fields);
    if (auto* array = copy->as<ir::ArrayPattern>())
      array->elements = program_.arena.copy(array->elements);
    if (auto* choice = copy->as<ir::OrPattern>())
      choice->alternatives = program_.arena.copy(choice->alternatives);
    return copy;
  }

  ir::Pattern* withoutBindings(const ir::Pattern& pattern) {
    if (const auto* binding = pattern.as<ir::BindingPattern>()) {
      return binding->inner != nullptr ? withoutBindings(*binding->inner)
                                       : build_.wildcard(pattern.type);
    }
    ir::Pattern* copy = shallowCopy(pattern);
    ir::forEachChild(*copy, [&](ir::Pattern*& part) { part = withoutBindings(*part); });
    return copy;
  }

  ir::Arm takeApart(const ir::Pattern& pattern) {
    ir::Pattern* copy = shallowCopy(pattern);
    std::vector<ir::Expr*> statements;
    ir::forEachChild(*copy, [&](ir::Pattern*& part) {
      const ir::LocalId local = build_.temporary(part->type);
      statements.push_back(destroyIn(*part, local));
      part = build_.binding(local);
    });
    // An array's rest is its last part, but lies in the middle.
    if (const auto* array = pattern.as<ir::ArrayPattern>();
        array != nullptr && array->rest != nullptr) {
      std::rotate(statements.begin() + array->frontCount, statements.end() - 1, statements.end());
    }
    return {.pattern = copy, .body = build_.block(statements)};
  }

  ir::Program& program_;
  ir::Builder& build_;
  const std::function<bool(ir::TypeId)>& needsDestroy_;
};

}  // namespace

ir::Expr* destroyUnboundParts(ir::Program& program, ir::Builder& build, const ir::Pattern& pattern,
                              ir::LocalId value,
                              const std::function<bool(ir::TypeId)>& needsDestroy) {
  return UnboundParts(program, build, needsDestroy).destroyIn(pattern, value);
}

}  // namespace sprout::sema
