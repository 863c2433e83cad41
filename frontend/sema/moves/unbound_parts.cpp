#include "frontend/sema/moves/unbound_parts.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "frontend/ir/walk.h"
#include "frontend/sema/moves/destroy.h"

namespace sprout::sema {
namespace {

class UnboundParts {
 public:
  UnboundParts(ir::Program& program, ir::Builder& build,
               const std::function<bool(ir::TypeId)>& needsDestroy)
      : program_(program), build_(build), needsDestroy_(needsDestroy) {}

  ir::Expr* destroyIn(const ir::Pattern& pattern, ir::LocalId value, ir::LocalId way) {
    if (!needsDestroy_(pattern.type) || pattern.as<ir::BindingPattern>() != nullptr)
      return build_.unit();
    if (pattern.as<ir::WildcardPattern>() != nullptr)
      return destroy(program_, build_, build_.read(value));

    std::vector<ir::Arm> arms;
    if (const auto* choice = pattern.as<ir::OrPattern>()) {
      if (way) return destroyInChosen(choice->alternatives, value, way);
      for (const ir::Pattern* each : choice->alternatives)
        arms.push_back({.pattern = withoutBindings(*each), .body = destroyIn(*each, value, {})});
    } else {
      arms.push_back(takeApart(pattern, way));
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

  ir::LocalId keep(ir::Expr* value, std::vector<ir::Expr*>& out) {
    const ir::LocalId local = build_.temporary(value->type);
    out.push_back(build_.let(local, value));
    return local;
  }
  ir::Expr* apply(ir::BinaryOp op, ir::LocalId left, ir::LocalId right) {
    return build_.binary(op, build_.read(left), build_.read(right));
  }

  // A guard that always fails runs once for each way.
  ir::LocalId countWays(const ir::Pattern& pattern, ir::LocalId value,
                        std::vector<ir::Expr*>& out) {
    const ir::LocalId count = keep(build_.integer(0), out);
    ir::Expr* guard = build_.block({countOneMore(build_, count)}, build_.boolean(false));
    out.push_back(build_.match(
        build_.read(value), {{withoutBindings(pattern), guard, build_.unit()},
                             {.pattern = build_.wildcard(pattern.type), .body = build_.unit()}}));
    return count;
  }

  // The ways of a `|` are those of its first alternative, and then those of the others.
  ir::Expr* destroyInChosen(ir::PatternList alternatives, ir::LocalId value, ir::LocalId way) {
    const ir::Pattern& first = *alternatives.front();
    if (alternatives.size() == 1) return destroyIn(first, value, way);
    std::vector<ir::Expr*> statements;
    const ir::LocalId count = countWays(first, value, statements);
    const ir::LocalId wayOfOthers = keep(apply(ir::BinaryOp::Sub, way, count), statements);
    ir::Expr* inFirst = destroyIn(first, value, way);
    ir::Expr* inOthers = destroyInChosen(alternatives.subspan(1), value, wayOfOthers);
    return build_.block(statements,
                        build_.branch(apply(ir::BinaryOp::Less, way, count), inFirst, inOthers));
  }

  struct Part {
    const ir::Pattern* pattern;
    ir::LocalId value;
    ir::LocalId way;
  };

  // The number for the whole is in mixed radix, with a digit for each part and the last part
  // lowest.
  void splitWay(ir::LocalId way, std::span<Part> parts, std::vector<ir::Expr*>& out) {
    for (Part& part : std::views::reverse(parts)) {
      if (!hasAlternatives(*part.pattern)) continue;
      const ir::LocalId count = countWays(*part.pattern, part.value, out);
      part.way = keep(apply(ir::BinaryOp::Rem, way, count), out);
      way = keep(apply(ir::BinaryOp::Div, way, count), out);
    }
  }

  ir::Arm takeApart(const ir::Pattern& pattern, ir::LocalId way) {
    ir::Pattern* copy = shallowCopy(pattern);
    std::vector<Part> parts;
    ir::forEachChild(*copy, [&](ir::Pattern*& part) {
      parts.push_back({part, build_.temporary(part->type)});
      part = build_.binding(parts.back().value);
    });
    // An array's rest is its last part, but lies in the middle.
    if (const auto* array = pattern.as<ir::ArrayPattern>();
        array != nullptr && array->rest != nullptr) {
      std::rotate(parts.begin() + array->frontCount, parts.end() - 1, parts.end());
    }
    std::vector<ir::Expr*> statements;
    if (way) splitWay(way, parts, statements);
    for (const Part& part : parts)
      statements.push_back(destroyIn(*part.pattern, part.value, part.way));
    return {.pattern = copy, .body = build_.block(statements)};
  }

  ir::Program& program_;
  ir::Builder& build_;
  const std::function<bool(ir::TypeId)>& needsDestroy_;
};

}  // namespace

ir::Expr* destroyUnboundParts(ir::Program& program, ir::Builder& build, const ir::Pattern& pattern,
                              ir::LocalId value, ir::LocalId way,
                              const std::function<bool(ir::TypeId)>& needsDestroy) {
  return UnboundParts(program, build, needsDestroy).destroyIn(pattern, value, way);
}

bool hasAlternatives(const ir::Pattern& pattern) {
  bool found = pattern.as<ir::OrPattern>() != nullptr;
  ir::forEachChild(pattern,
                   [&](const ir::Pattern* part) { found = found || hasAlternatives(*part); });
  return found;
}

ir::Expr* countOneMore(ir::Builder& build, ir::LocalId counter) {
  return build.assign(build.read(counter),
                      build.binary(ir::BinaryOp::Add, build.read(counter), build.integer(1)));
}

}  // namespace sprout::sema
