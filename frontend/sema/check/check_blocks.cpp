#include <algorithm>

#include "frontend/sema/check/body_checker.h"

namespace sprout::sema {

using ir::TypeId;

TypeId BodyChecker::infer(const syntax::BlockExpr& node, ExprContext context) {
  const Scope outerScope = scope_;
  const auto module = node.hasItems ? items_.blockModules.find(&node) : items_.blockModules.end();
  if (module != items_.blockModules.end()) scope_.enterBlock(module->second);
  const std::size_t mark = variables_.scopeMark();

  TypeId type;
  if (node.label) {
    type = orFresh(context.expected);
    targets_.push_back({JumpTarget::Kind::Block, node.label.symbol, context.expr.id, type});
    coerce(checkStatements(node, {context.expr, type}), type, context.expr.span);
    if (targets_.back().isLeft) diverges_ = false;
    targets_.pop_back();
  } else {
    type = checkStatements(node, context);
  }

  variables_.leaveScope(mark);
  scope_ = outerScope;
  return type;
}

TypeId BodyChecker::checkStatements(const syntax::BlockExpr& node, ExprContext context) {
  std::vector<LetLoan> loans;
  std::vector<UseId> statementEnds;  // From the first loan on.
  for (const syntax::Stmt& statement : node.statements) {
    if (const auto* let = statement.as<syntax::LetStmt>()) {
      if (const auto loan = checkLet(*let)) loans.push_back(*loan);
    } else if (const auto* plain = statement.as<syntax::ExprStmt>()) {
      check(*plain->expr, plain->hasSemicolon ? TypeId() : ir::kUnit);
      if (plain->hasSemicolon) discarded_.add(plain->expr);
    }
    if (!loans.empty()) statementEnds.push_back(variables_.nextUse());
  }
  const TypeId type =
      node.tail != nullptr ? check(*node.tail, context.expected) : missingTail(node, context);

  if (!loans.empty()) statementEnds.push_back(variables_.nextUse());
  for (const LetLoan& each : loans) {
    if (const UseId last = variables_.state(each.binding).lastUseThroughLoans) {
      checkUnusedWhileLent(each.loan, each.begin, *std::ranges::upper_bound(statementEnds, last));
    }
  }
  return type;
}

TypeId BodyChecker::missingTail(const syntax::BlockExpr& node, ExprContext context) {
  if (diverges_) return ir::kNever;
  if (!context.expected || unifier_.outermost(context.expected) == ir::kNever ||
      unifier_.unify(ir::kUnit, context.expected)) {
    return ir::kUnit;
  }
  const Span brace{context.expr.span.begin, context.expr.span.begin + 1};
  Diagnostic& error = report(Diag::MismatchedTypes, brace,
                             "mismatched types: expected {}, but this block ends without a value",
                             unifier_.describe(context.expected));
  if (&context.expr == body_.value && function_ != nullptr && function_->result != nullptr) {
    error.label(function_->result->span, "expected because of this return type");
  }
  if (const ir::Type wanted = types_[unifier_.resolve(context.expected)];
      program_.is(unifier_.outermost(context.expected), ir::KnownData::Result) &&
      wanted.element() == ir::kUnit) {
    error.help("end it with `Ok(())`");
    return ir::kError;
  }
  const auto* last =
      node.statements.empty() ? nullptr : node.statements.back().as<syntax::ExprStmt>();
  if (last != nullptr && last->hasSemicolon && typing_[*last->expr].type != ir::kError &&
      unifier_.probe([&] { return unifier_.unify(typing_[*last->expr].type, context.expected); })) {
    const SourceOffset end = node.statements.back().span.end;
    error.suggest("remove this semicolon to give the value", {end - 1, end}, "");
  }
  return ir::kError;
}

std::optional<BodyChecker::LetLoan> BodyChecker::checkLet(const syntax::LetStmt& node) {
  const TypeId declared = node.type != nullptr ? typeResolver().resolve(*node.type) : TypeId();
  if (node.value == nullptr) {
    const PatternMode mode = startPattern();
    checkIrrefutable(*node.pattern, orFresh(declared), mode);
    for (VariableId id = mode.first; id.index < typing_.variables.size(); ++id.index)
      typing_.variables[id].isAssignedLater = true;
    return std::nullopt;
  }
  const auto* name = node.pattern->as<syntax::NamePattern>();
  const bool mayLend = name != nullptr && name->subpattern == nullptr && node.elseBlock == nullptr;
  const Loan value =
      mayLend ? checkSubject(*node.value, declared) : Loan{check(*node.value, declared)};
  const TypeId type = declared ? declared : value.type;

  if (node.elseBlock != nullptr) {
    checkBranch(*node.elseBlock, ir::kNever);
    checkPattern(*node.pattern, type, startPattern());
    return std::nullopt;
  }
  checkIrrefutable(*node.pattern, type, startPattern(value.isLent));
  const auto* binding = typing_[*node.pattern].as<VariableId>();
  if (!value.use || binding == nullptr) return std::nullopt;
  variables_.state(*binding).lender = variables_.variableOf(value.use);
  return LetLoan{*binding, value.use, variables_.nextUse()};
}

}  // namespace sprout::sema
