#include "frontend/sema/lower/lowering.h"

#include <utility>

#include "frontend/base/support/internal_error.h"
#include "frontend/base/support/visit.h"
#include "frontend/sema/analysis/late_assignment.h"

namespace sprout::sema {

Lowering::Lowering(LoweringContext& context, ir::FunctionId function, Lowering* outer)
    : context_(context),
      items_(context.items),
      program_(items_.program),
      types_(program_.types),
      typing_(context.typing),
      id_(function),
      function_(function ? program_.functions[function] : ir::Function()),
      outer_(outer),
      closureDepth_(outer != nullptr ? outer->closureDepth_ + 1 : 0),
      build_(program_, body_, function_.span),
      patterns_(items_, typing_, context.constantValue,
                [this](VariableId variable) { return localOf(variable); }) {}

void Lowering::lowerFunction(std::span<const syntax::Parameter> parameters,
                             const syntax::Expr& value) {
  body_.parameters.reserve(function_.parameters.size());
  if (outer_ == nullptr) body_.locals.reserve(typing_.variables.size());
  if (function_.hasReceiver) body_.parameters.push_back(localOf(typing_.receiver));
  Statements unpacking;
  for (const syntax::Parameter& parameter : parameters) {
    const auto* name = parameter.pattern->as<syntax::NamePattern>();
    const auto* variable = typing_[*parameter.pattern].as<VariableId>();
    if (variable != nullptr && name->subpattern == nullptr) {
      body_.parameters.push_back(localOf(*variable));
      continue;
    }
    const auto [type, isLent] = function_.parameters[body_.parameters.size()];
    const ir::LocalId whole =
        build_.temporary(type, isLent ? ir::Storage::Lent : ir::Storage::Owned);
    body_.parameters.push_back(whole);
    if (!isLent) bind(patterns_.lower(*parameter.pattern), build_.read(whole), unpacking);
  }
  finish(build_.block(unpacking, lower(value)));
}

ir::Body Lowering::lowerInitialiser(const syntax::Expr& value) {
  body_.root = lower(value);
  return std::move(body_);
}

void Lowering::finish(ir::Expr* root) {
  for (const Span range : patterns_.emptyRanges()) {
    items_.diagnostics.report(Diag::EmptyRange, range,
                              "this range is empty, so it matches nothing");
  }
  for (const Span constant : patterns_.oversizedConstants()) {
    items_.diagnostics
        .report(Diag::InvalidPattern, constant,
                "this constant is over the limit of 65,536 parts for a pattern")
        .help("compare with it in a guard");
  }
  body_.root = root;
  if (hasLateAssignments_) checkLateAssignments(program_, body_, assignedOnce_, items_.diagnostics);
  context_.bodies.emplace_back(id_, std::move(body_));
}

ir::Expr* Lowering::lower(const Expr& expr) {
  const Span outerSpan = std::exchange(build_.span, expr.span);
  ir::Expr* result = visitInline([&](const auto& node) { return lower(node, expr); }, expr.node);
  if (result->type == ir::kNever && typeOf(expr) != ir::kNever)
    result = build_.diverging(result, typeOf(expr));
  if (context_.tracing != Tracing::Off && isTraced(expr))
    result = traced(program_, build_, function_, expr.span, result);
  if (const TypeId dyn = typing_[expr].convertedTo)
    result = build_.call(ir::KnownFunction::ToDyn, {dyn, result->type}, {result});
  build_.span = outerSpan;
  return result;
}

bool Lowering::isTraced(const Expr& expr) const {
  const TypeId type = typeOf(expr);
  // Brackets and blocks only hand on a value that has been traced.
  if (type == ir::kUnit || type == ir::kNever || expr.as<syntax::ParenExpr>() != nullptr ||
      expr.as<syntax::BlockExpr>() != nullptr)
    return false;
  if (program_.moveOnly.isMoveOnly(type, function_.generics)) return false;
  if (context_.tracing == Tracing::All) return true;
  return ir::isScalar(types_.kind(type)) && expr.as<syntax::LiteralExpr>() == nullptr;
}

ir::Expr* Lowering::lower(const syntax::ErrorExpr& /*node*/, const Expr& /*expr*/) {
  internalError("a syntax error has reached lowering");
}

ir::Expr* Lowering::lower(const syntax::WildcardExpr& /*node*/, const Expr& /*expr*/) {
  internalError("`_` has reached lowering as a value");
}

ir::Expr* Lowering::lower(const syntax::ParenExpr& node, const Expr& /*expr*/) {
  return lower(*node.inner);
}

Lowering::Operands Lowering::lowerAll(syntax::ExprList exprs) {
  Operands operands;
  for (const Expr* expr : exprs) operands.add(lower(*expr));
  return operands;
}

ir::Expr* Lowering::lower(const syntax::BlockExpr& node, const Expr& expr) {
  Statements statements;

  for (const syntax::Stmt& statement : node.statements) {
    if (const auto* let = statement.as<syntax::LetStmt>()) {
      build_.span = statement.span;
      lowerLet(*let, statements);
    } else if (const auto* plain = statement.as<syntax::ExprStmt>()) {
      statements.add(lower(*plain->expr));
    }
  }
  build_.span = expr.span;
  ir::Expr* result = nullptr;
  if (node.tail != nullptr) {
    result = lower(*node.tail);
  } else if (typeOf(expr) != ir::kUnit) {
    result = build_.make(typeOf(expr), ir::Unreachable{});
  }
  ir::Expr* block = build_.block(statements, result);
  if (!statements.empty()) block->as<ir::Block>()->isWritten = true;
  return node.label ? withLabel(expr, &Labels::leave, block) : block;
}

void Lowering::lowerLet(const syntax::LetStmt& node, Statements& out) {
  if (node.value == nullptr) return declareWithoutValue(*node.pattern, out);
  ir::Expr* value = subject(*node.value, out);
  ir::Pattern* pattern = patterns_.lower(*node.pattern);
  if (node.elseBlock == nullptr) {
    bind(pattern, value, out);
    return;
  }
  ir::Expr* otherwise = build_.diverging(lower(*node.elseBlock), ir::kUnit);
  out.add(build_.match(value, {{.pattern = pattern, .body = build_.unit()},
                               {.pattern = build_.wildcard(value->type), .body = otherwise}}));
  out[out.size() - 1]->as<ir::Match>()->declares = true;
}

void Lowering::declareWithoutValue(const syntax::Pattern& pattern, Statements& out) {
  for (const VariableId variable : variablesOf(typing_, pattern)) {
    const ir::LocalId local = localOf(variable);
    out.add(build_.let(local, build_.vacant(typing_.variables[variable].type)));
    if (!typing_.variables[variable].isMutable) assignedOnce_.insert(local.index);
  }
  hasLateAssignments_ = true;
}

void Lowering::bind(ir::Pattern* pattern, ir::Expr* value, Statements& out) {
  const auto* binding = pattern->as<ir::BindingPattern>();
  const auto* parts = pattern->as<ir::VariantPattern>();
  if (binding != nullptr && binding->inner == nullptr) {
    out.add(build_.let(binding->local, value));
  } else if (pattern->as<ir::WildcardPattern>() != nullptr && !value->is<ir::Lend>()) {
    if (!value->is<ir::Read>()) out.add(value);
  } else if (parts != nullptr && value->is<ir::Construct>() &&
             types_.kind(value->type) == ir::TypeKind::Tuple) {
    // `let (a, b) = (x, y)` builds no tuple.
    for (std::size_t index = 0; index < parts->fields.size(); ++index) {
      bind(parts->fields[index], value->as<ir::Construct>()->fields[index], out);
    }
  } else {
    out.add(build_.match(value, {{.pattern = pattern, .body = build_.unit()}}));
    out[out.size() - 1]->as<ir::Match>()->declares = true;
  }
}

ir::LocalId Lowering::localOf(VariableId variable) {
  const Variable& declared = typing_.variables[variable];
  const bool isCapture = declared.closureDepth < closureDepth_;
  ir::LocalId& local = isCapture ? captureLocals_[variable] : context_.locals.grownTo(variable);
  if (local) return local;
  const ir::Storage storage = isCapture         ? ir::Storage::Borrowed
                              : declared.isLent ? ir::Storage::Lent
                                                : ir::Storage::Owned;
  local = body_.locals.add({declared.type, storage, declared.name.symbol, declared.name.span});
  if (isCapture) {
    captured_.push_back(variable);
    body_.captures.push_back(local);
  }
  return local;
}

ir::LocalId Lowering::hold(ir::Expr* value, Statements& out) {
  const ir::LocalId local =
      build_.temporary(value->type, value->is<ir::Lend>() ? ir::Storage::Lent : ir::Storage::Owned);
  out.add(build_.let(local, value));
  return local;
}

bool Lowering::isPlain(const Expr& expr) const {
  const Expr& bare = expr.withoutParens();
  if (typing_[bare].as<FieldPosition>() != nullptr) return isPlain(*stepBase(bare));
  return bare.as<syntax::LiteralExpr>() != nullptr || typing_[bare].as<VariableId>() != nullptr ||
         typing_[bare].as<ir::ConstantId>() != nullptr;
}

Lowering::ExprMaker Lowering::share(const Expr& expr, Statements& out) {
  if (isPlain(expr)) return [this, &expr] { return lower(expr); };
  return [this, local = hold(lower(expr), out)] { return build_.read(local); };
}

}  // namespace sprout::sema
