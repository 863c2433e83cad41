// What a constant may be built from, and which constants may be patterns.
#include <algorithm>
#include <vector>

#include "frontend/sema/check/body_checker.h"

namespace sprout::sema {
namespace {

template <class... Kinds>
bool isOneOf(const syntax::Expr& expr) {
  return (std::holds_alternative<Kinds>(expr.node) || ...);
}

bool hasOwnEq(const Items& items, ir::DataId data) {
  const ir::Program& program = items.program;
  if (items.isStandard(program.data[data].module)) return false;
  const auto isWritten = [&](ir::FunctionId member) {
    return member && program.functions[member].kind == ir::FunctionKind::Written;
  };
  return std::ranges::any_of(program.impls, [&](const ir::Impl& impl) {
    return impl.trait == program.known(ir::KnownTrait::Eq) &&
           program.types.kind(impl.self) == ir::TypeKind::Data &&
           program.types[impl.self].data() == data && std::ranges::any_of(impl.members, isWritten);
  });
}

// A type inside `whole` on which a pattern, which compares part by part, could disagree with `==`.
ir::TypeId findUnmatchable(const Items& items, ir::TypeId whole) {
  const ir::Program& program = items.program;
  HashSet<ir::TypeId> seenTypes;
  HashSet<ir::DataId> seenData;
  // A definition's fields are looked at once, as written. Its parameters are among the arguments.
  std::vector<ir::TypeId> waiting{whole};
  while (!waiting.empty()) {
    const ir::TypeId id = waiting.back();
    waiting.pop_back();
    if (!seenTypes.insert(id).second) continue;
    const ir::Type type = program.types[id];
    if (ir::isFloat(type.kind)) return id;
    waiting.insert(waiting.end(), type.arguments.begin(), type.arguments.end());
    if (type.kind != ir::TypeKind::Data || !seenData.insert(type.data()).second) continue;
    if (hasOwnEq(items, type.data())) return id;
    for (const ir::Variant& variant : program.data[type.data()].variants) {
      for (const ir::FieldDefinition& field : variant.fields) waiting.push_back(field.type);
    }
  }
  return {};
}

}  // namespace

void BodyChecker::checkConstantPattern(TypeId type, Span span) {
  type = unifier_.resolve(type);
  if (ir::isInteger(types_.kind(type))) return;
  const TypeId part = findUnmatchable(items_, type);
  if (!part) return;
  Diagnostic& error = report(Diag::InvalidPattern, span,
                             "a constant of type {} cannot be a pattern", unifier_.describe(type));
  if (!ir::isFloat(types_.kind(part))) {
    error.note("a pattern would not call the `eq` of {}", unifier_.describe(part));
  } else if (part != type) {
    error.note("it holds a float");
  }
  error.help("compare with it in a guard");
}

BodyChecker::NamedValue BodyChecker::constantOf(ir::Instance instance,
                                                const PatternContext& context) {
  const Span span = context.pattern.span;
  unifier_.unify(signatureOf(instance, span).result, context.type);
  obligations_.solve();
  unifier_.settleLiterals(types_.tuple(instance.arguments));
  instance.arguments = unifier_.resolve(instance.arguments);
  const ir::Type arguments = types_[types_.tuple(instance.arguments)];
  if (arguments.hasError) return {};
  if (arguments.hasParameter || arguments.hasVariable || arguments.hasOpaque) {
    report(Diag::InvalidPattern, span, "a pattern cannot be a constant of a type that is not known")
        .help("compare with it in a guard");
    return {};
  }
  const ir::TraitId trait = program_.functions[instance.function].trait;
  if (trait && items_.solver.prove({{trait, instance.arguments}}) != Proof::Holds) return {};
  const ir::ConstantId id = program_.constantOf(instance);
  return {id, program_.constants[id].type};
}

void BodyChecker::checkConstantForm(const Expr& expr) {
  const TypedNode& typed = typing_[expr];
  bool isAllowed =
      isOneOf<syntax::LiteralExpr, syntax::ParenExpr, syntax::TupleExpr, syntax::ArrayExpr,
              syntax::RepeatExpr, syntax::StructExpr, syntax::UnaryExpr, syntax::BinaryExpr,
              syntax::CastExpr, syntax::FieldExpr, syntax::TupleFieldExpr, syntax::IndexExpr>(expr);
  if (const auto* call = expr.as<syntax::CallExpr>())
    isAllowed = typing_[*call->callee].as<VariantId>() != nullptr;
  if (expr.as<syntax::PathExpr>() != nullptr) {
    const bool isFunctionValue =
        typed.type && types_.kind(unifier_.outermost(typed.type)) == ir::TypeKind::Function;
    isAllowed = !isFunctionValue;
  }
  if (!isAllowed || typed.convertedTo) {
    const bool isCall = !isAllowed && isOneOf<syntax::CallExpr, syntax::MethodCallExpr>(expr);
    report(Diag::NotConstant, expr.span, "a constant cannot {}",
           isCall      ? "call a function"
           : isAllowed ? "hold a `dyn` value"
                       : "hold this")
        .note(
            "it is built from literals, built-in operators, casts, constructors, arrays and other "
            "constants");
    return;
  }
  syntax::forEachChild(&expr, [&](syntax::Node child) {
    if (const auto* operand = std::get_if<const Expr*>(&child)) checkConstantForm(**operand);
  });
}

}  // namespace sprout::sema
