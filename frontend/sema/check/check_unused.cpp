// Warnings about variables and results that nothing uses.
#include <algorithm>

#include "frontend/sema/check/body_checker.h"

namespace sprout::sema {

void BodyChecker::warnOfUnusedVariables() {
  for (const VariableId id : typing_.variables.ids()) {
    const Variable& variable = typing_.variables[id];
    const std::string_view name = items_.text(variable.name.symbol);
    if (variables_.state(id).lastUse || id == typing_.receiver || name.starts_with('_')) continue;
    Diagnostic& warning =
        report(Diag::UnusedVariable, variable.name.span, "unused variable `{}`", name);
    const ir::Type type = types_[variable.type];
    if (type.kind == ir::TypeKind::Data &&
        items_.members.variant(type.data(), variable.name.symbol)) {
      const std::string path =
          fmt::format("{}::{}", items_.text(program_.data[type.data()].name), name);
      warning.suggest("it matches any value; to match the variant, write its path",
                      variable.name.span, path);
    } else {
      warning.help("if that is meant, call it `_{}`", name);
    }
  }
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
