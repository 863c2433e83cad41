// Warnings about a body that has no errors: unused variables and results, and private types.
#include <algorithm>
#include <utility>

#include "frontend/sema/check/body_checker.h"
#include "frontend/syntax/parse/rust_rules.h"

namespace sprout::sema {

void BodyChecker::warnOfUnusedVariables() {
  for (const VariableId id : typing_.variables.ids()) {
    const Variable& variable = typing_.variables[id];
    const std::string_view name = items_.text(variable.name.symbol);
    if (variables_.state(id).lastUse || id == typing_.receiver || name.starts_with('_')) continue;
    report(Diag::UnusedVariable, variable.name.span, "unused variable `{}`", name)
        .help("if that is meant, write `{}`", variables_.state(id).namesField
                                                  ? fmt::format("{}: _", name)
                                                  : fmt::format("_{}", name));
  }
}

void BodyChecker::warnOfPrivateTypes() {
  const auto visit = [&](const auto& self, TypeId id, Span span) -> void {
    if (std::exchange(typesSeenFrom_.grownTo(id), scope_.module) == scope_.module) return;
    const ir::Type type = types_[id];
    for (const TypeId argument : type.arguments) self(self, argument, span);
    if (type.kind != ir::TypeKind::Data) return;
    const ir::Data& data = program_.data[type.data()];
    if (items_.isStandard(data.module) || items_.names.isVisible(data.visibleIn, scope_.module))
      return;
    syntax::warnOfRustRule(
        items_.diagnostics, span,
        fmt::format("the private type `{}` is used outside its module", items_.text(data.name)))
        .label(data.span, "defined here")
        .help("make the type `pub`; its fields stay private");
  };
  const auto isNew = [&](const TypedNode& node) {
    return node.type && typesSeenFrom_.grownTo(node.type) != scope_.module;
  };
  if (std::ranges::none_of(typing_.exprs, isNew)) return;
  // Operands come first, so that the warning points to where the value arrives.
  const auto walk = [&](const auto& self, syntax::Node node) -> void {
    if (std::holds_alternative<const syntax::Item*>(node)) return;
    syntax::forEachChild(node, [&](syntax::Node child) { self(self, child); });
    const Expr* expr = syntax::exprIn(node);
    if (expr != nullptr && isNew(typing_[*expr])) visit(visit, typing_[*expr].type, expr->span);
  };
  walk(walk, body_.value);
}

void BodyChecker::warnOfDiscarded(const Expr& statement) {
  const Expr& expr = statement.withoutParens();
  const TypeId type = typing_[expr].type;
  if (type == ir::kUnit) return;
  const auto* call = expr.as<syntax::MethodCallExpr>();
  const ir::Function* method =
      call != nullptr ? &program_.functions[typing_[expr].as<ir::Instance>()->function] : nullptr;

  if (method != nullptr && method->parameters[0].isLent && !placeVariable(*call->receiver)) {
    report(Diag::UnseenChange, call->method.span,
           "`{}` changes a temporary copy, which nobody can see", items_.text(method->name))
        .help("call it on a place, such as `map[key]` or `xs[i]`");
  } else if (program_.is(type, ir::KnownData::Result)) {
    report(Diag::UnusedResult, expr.span, "unused `Result`, which may be an error")
        .help("handle it, or write `let _ = …;` to ignore it");
  } else if (const auto* binary = expr.as<syntax::BinaryExpr>()) {
    if (binary->op >= syntax::BinaryOp::And) return;
    report(Diag::UnusedValue, expr.span, "the result of this `{}` is not used",
           syntax::spelling(binary->op));
  } else if (method != nullptr && type == typing_[*call->receiver].type &&
             std::ranges::none_of(method->parameters, &ir::Parameter::isLent)) {
    report(Diag::UnusedValue, call->method.span, "the result of `{}` is not used",
           items_.text(method->name))
        .note("it gives a new value and leaves its receiver as it was");
  }
}

}  // namespace sprout::sema
