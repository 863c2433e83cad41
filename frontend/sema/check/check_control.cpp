// Branches, jumps, and the loops other than `for`.
#include <utility>

#include "frontend/sema/check/body_checker.h"
#include "frontend/syntax/parse/rust_rules.h"

namespace sprout::sema {

using ir::KnownData;
using ir::TypeId;

bool BodyChecker::checkBranch(const Expr& body, TypeId expected) {
  const bool divergedBefore = std::exchange(diverges_, false);
  check(body, expected);
  return std::exchange(diverges_, divergedBefore);
}

bool BodyChecker::checkArm(const Loan& subject, const Pattern* pattern, const Expr* guard,
                           const Expr* body, TypeId expected) {
  const std::size_t mark = variables_.scopeMark();
  const PatternMode mode = startPattern(subject.isLent);
  if (pattern != nullptr) checkPattern(*pattern, subject.type, mode);
  const VariableId end(typing_.variables.size());
  const UseId begin = variables_.nextUse();
  if (guard != nullptr) {
    const auto showToGuard = [&](bool isSeen) {
      for (VariableId id = mode.first; id < end; ++id.index)
        variables_.state(id).isSeenByGuard = isSeen;
    };
    showToGuard(true);
    checkBranch(*guard, ir::kBool);
    showToGuard(false);
  }
  const UseId guardEnd = variables_.nextUse();
  const bool diverges = body != nullptr && checkBranch(*body, expected);
  if (subject.use)
    checkUnusedWhileLent(subject.use, begin, mode.first == end ? guardEnd : variables_.nextUse());
  variables_.leaveScope(mark);
  return diverges;
}

TypeId BodyChecker::infer(const syntax::IfExpr& node, ExprContext context) {
  const Loan subject = node.pattern != nullptr ? checkSubject(*node.condition)
                                               : Loan{check(*node.condition, ir::kBool)};
  const TypeId result = orFresh(context.expected);
  if (node.elseBranch != nullptr) {
    const bool thenDiverges = checkArm(subject, node.pattern, nullptr, node.thenBlock, result);
    if (checkBranch(*node.elseBranch, result) && thenDiverges) diverges_ = true;
    return result;
  }
  const bool wantsValue = !unifier_.unify(result, ir::kUnit);
  checkArm(subject, node.pattern, nullptr, node.thenBlock, wantsValue ? ir::kError : ir::kUnit);
  if (!wantsValue) return ir::kUnit;
  report(Diag::MissingElse, context.expr.span, "this `if` needs an `else`, as {} is expected of it",
         unifier_.describe(result));
  return ir::kError;
}

TypeId BodyChecker::infer(const syntax::MatchExpr& node, ExprContext context) {
  const Loan subject = checkSubject(*node.subject);
  const TypeId result = orFresh(context.expected);
  bool allDiverge = true;
  // A subject that never finishes needs no arm.
  bool needsCoverage = !(diverges_ && node.arms.empty());
  for (const syntax::MatchArm& arm : node.arms) {
    allDiverge = checkArm(subject, arm.pattern, arm.guard, arm.value, result) && allDiverge;
    needsCoverage = needsCoverage && !faultyPatterns_.contains(arm.pattern->id);
  }
  if (needsCoverage) typing_.coverageChecks.push_back({node.subject->span, nullptr, &node});
  diverges_ = diverges_ || allDiverge;
  return node.arms.empty() ? ir::kNever : result;
}

TypeId BodyChecker::infer(const syntax::MatchesExpr& node, ExprContext /*context*/) {
  checkArm({check(*node.subject)}, node.pattern, node.guard, nullptr, {});
  return ir::kBool;
}

TypeId BodyChecker::infer(const syntax::WhileExpr& node, ExprContext context) {
  targets_.push_back(
      {JumpTarget::Kind::Conditional, node.label.symbol, context.expr.id, ir::kUnit});
  targets_.back().isInCondition = true;
  const Loan subject = node.pattern != nullptr ? checkSubject(*node.condition)
                                               : Loan{check(*node.condition, ir::kBool)};
  targets_.back().isInCondition = false;
  checkArm(subject, node.pattern, nullptr, node.body, ir::kUnit);
  if (targets_.back().isLeft) diverges_ = false;
  targets_.pop_back();
  return ir::kUnit;
}

TypeId BodyChecker::infer(const syntax::LoopExpr& node, ExprContext context) {
  targets_.push_back(
      {JumpTarget::Kind::Loop, node.label.symbol, context.expr.id, orFresh(context.expected)});
  checkBranch(*node.body, ir::kUnit);
  const JumpTarget target = targets_.back();
  targets_.pop_back();
  return target.isLeft ? target.type : ir::kNever;
}

BodyChecker::JumpTarget* BodyChecker::findTarget(syntax::Name label, Span span,
                                                 std::string_view keyword) {
  for (std::size_t index = targets_.size(); index-- > 0;) {
    JumpTarget& target = targets_[index];
    if (label && target.label != label.symbol) continue;
    if (!label && target.isInCondition) {
      syntax::warnOfRustRule(
          items_.diagnostics, span,
          fmt::format("`{}` in the condition of a `while` needs a label", keyword))
          .note("it applies to that `while`, not to a loop around it");
    }
    if (target.kind != JumpTarget::Kind::Block || (label && keyword == "break")) return &target;
    report(Diag::MisplacedJump, span, "inside a labelled block, `{}` must name a loop{}", keyword,
           keyword == "break" ? " or block" : "");
    return nullptr;
  }
  Diagnostic& error =
      label ? report(Diag::MisplacedJump, label.span, "no loop or block here has the label `{}`",
                     items_.text(label.symbol))
            : report(Diag::MisplacedJump, span, "`{}` must stand inside a loop", keyword);
  if (closureDepth_ > 0) error.note("it cannot leave a closure");
  return nullptr;
}

TypeId BodyChecker::infer(const syntax::BreakExpr& node, ExprContext context) {
  TypeId expected = ir::kError;
  if (JumpTarget* target = findTarget(node.label, context.expr.span, "break")) {
    target->isLeft = true;
    typing_.exprs[context.expr.id].resolution = target->id;
    if (node.value != nullptr && target->kind == JumpTarget::Kind::Conditional) {
      report(Diag::MisplacedJump, context.expr.span,
             "only a `loop` can be left with a value, not a `while` or `for`");
    } else {
      expected = target->type;
    }
  }
  checkJumpValue(node.value, expected, context.expr.span);
  return ir::kNever;
}

TypeId BodyChecker::infer(const syntax::ContinueExpr& node, ExprContext context) {
  if (const JumpTarget* target = findTarget(node.label, context.expr.span, "continue")) {
    typing_.exprs[context.expr.id].resolution = target->id;
  }
  return ir::kNever;
}

TypeId BodyChecker::infer(const syntax::ReturnExpr& node, ExprContext context) {
  checkJumpValue(node.value, resultType_, context.expr.span);
  return ir::kNever;
}

void BodyChecker::checkJumpValue(const Expr* value, TypeId expected, Span jump) {
  if (value != nullptr) {
    check(*value, expected);
  } else {
    coerce(ir::kUnit, expected, jump);
  }
}

TypeId BodyChecker::infer(const syntax::TryExpr& node, ExprContext context) {
  const TypeId operand = known(check(*node.operand), node.operand->span);
  const Span mark{context.expr.span.end - 1, context.expr.span.end};
  if (operand == ir::kError) return ir::kError;
  const bool isOption = program_.is(operand, KnownData::Option);
  if (!isOption && !program_.is(operand, KnownData::Result)) {
    report(Diag::InvalidTry, mark, "`?` needs an `Option` or a `Result`, but this is {}",
           unifier_.describe(operand));
    return ir::kError;
  }
  SmallVector<TypeId> arguments(types_[operand].arguments);
  const TypeId value = std::exchange(arguments[0], unifier_.fresh());
  const TypeId returned = types_.withArguments(operand, arguments);
  // `Err(e)?` and `None?` never give a value, so nothing else may decide its type.
  const Expr& written = node.operand->withoutParens();
  const auto* call = written.as<syntax::CallExpr>();
  if (typing_[call != nullptr ? *call->callee : written].as<VariantId>() != nullptr)
    divergingTypes_.push_back(value);
  if (unifier_.unify(returned, resultType_)) return value;
  const TypeId result = unifier_.outermost(resultType_);
  const bool areResults = !isOption && program_.is(result, KnownData::Result);
  if (areResults && convertError(context.expr, arguments[1], types_[result].arguments[1], mark))
    return value;

  Diagnostic& error =
      report(Diag::InvalidTry, mark, "`?` would return {}, but this {} returns {}",
             unifier_.describe(returned), closureDepth_ > 0 ? "closure" : "function",
             unifier_.describe(resultType_));
  if (areResults) {
    error.help("convert it first with `map_err(…)`, or let {} have `From<{}>`",
               unifier_.describe(types_[result].arguments[1]),
               ir::typeName(program_, unifier_.resolve(arguments[1])));
  } else if (program_.is(result, KnownData::Result)) {
    error.help("convert it first, with `ok_or(error)`");
  } else if (program_.is(result, KnownData::Option)) {
    error.help("convert it first, with `ok()`");
  } else if (isOption && closureDepth_ == 0 && function_ != nullptr &&
             items_.text(function_->name.symbol) == "main") {
    error.help("`main` cannot return an `Option`: take the value out with `match` or `unwrap()`");
  } else {
    error.help("let it return {}, or take the value out with `match` or `unwrap()`",
               isOption ? "an `Option`" : "a `Result`");
  }
  return value;
}

}  // namespace sprout::sema
