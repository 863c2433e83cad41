#include "frontend/sema/check/body_checker.h"

#include <utility>

#include "frontend/base/support/visit.h"
#include "frontend/sema/check/mismatch.h"

namespace sprout::sema {

using ir::TypeId;

BodyChecker::BodyChecker(Items& items, Workspace& workspace, const Scope& scope,
                         const syntax::Body& body)
    : items_(items),
      program_(items.program),
      types_(items.program.types),
      unifier_(workspace.unifier),
      typesSeenFrom_(workspace.typesSeenFrom),
      scope_(scope),
      body_(body),
      errorsBefore_(items.diagnostics.errorCount()),
      typing_{.exprs = decltype(Typing::exprs)(body.exprCount),
              .patterns = decltype(Typing::patterns)(body.patternCount)},
      variables_(typing_, workspace.variables, body),
      requirements_(items, unifier_),
      obligations_(items, unifier_, requirements_, scope.generics) {
  unifier_.startBody();
  checked_.reserve(body.exprCount);
}

Typing BodyChecker::checkFunction(const ir::Function& function,
                                  const syntax::FunctionItem& written) && {
  std::span<const ir::Parameter> parameters = function.parameters;
  if (function.hasReceiver) {
    const bool isMutable = written.receiver.kind != syntax::ReceiverKind::Value;
    typing_.receiver = variables_.declare(
        {written.receiver.name, parameters[0].type, isMutable, parameters[0].isLent});
    parameters = parameters.subspan(1);
  }
  const PatternMode mode = startPattern();
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    checkParameter(written.parameters[index], parameters[index], mode);
  }
  function_ = &written;
  resultType_ = function.declaredResult ? openResult(function) : function.result;
  check(*body_.value, resultType_);
  if (function.isConstant && items_.diagnostics.errorCount() == errorsBefore_)
    checkConstantForm(*body_.value);
  finish();
  return std::move(typing_);
}

Typing BodyChecker::checkConstant(const ir::Constant& constant) && {
  resultType_ = ir::kError;
  check(*body_.value, constant.type);
  if (items_.diagnostics.errorCount() == errorsBefore_ + changeErrors_.size())
    checkConstantForm(*body_.value);
  finish();
  return std::move(typing_);
}

TypeId BodyChecker::check(const Expr& expr, TypeId expected) {
  const bool divergedBefore = std::exchange(diverges_, false);
  const TypeId found =
      visitInline([&](const auto& node) { return infer(node, {expr, expected}); }, expr.node);
  obligations_.solve();
  const bool converts = convertsToDyn(found, expected);
  TypeId type = typing_.exprs[expr.id].type =
      coerce(found, converts ? TypeId() : expected, expr.span);
  if (converts) type = typing_.exprs[expr.id].convertedTo = requireDyn(type, expected, expr.span);
  obligations_.solve();
  if (types_[found].hasVariable) checked_.push_back(&expr);
  diverges_ = diverges_ || divergedBefore;
  return type;
}

TypeId BodyChecker::coerce(TypeId found, TypeId expected, Span span) {
  found = unifier_.outermost(found);
  if (found == ir::kNever) {
    diverges_ = true;
    return divergingTypes_.emplace_back(orFresh(expected));
  }
  if (types_[found].hasError) typing_.isSound = false;
  if (expected && types_[found].hasOpaque && fitsAsHidden(found, expected)) return expected;
  if (!expected || unifier_.unify(found, expected)) return found;
  Mismatch(items_, unifier_, typing_, found, expected)
      .report(span, {*body_.value, function_, resultType_});
  unifier_.unify(found, ir::kError);
  return ir::kError;
}

TypeId BodyChecker::known(TypeId type, Span span) {
  if (unifier_.isUnknown(unifier_.outermost(type), Unknown::Any)) obligations_.hurry(type);
  type = unifier_.outermost(type);
  if (!unifier_.isUnknown(type, Unknown::Any)) return type;
  report(Diag::TypeNeeded, span, "the type of this must be known here: add a type annotation");
  unifier_.unify(type, ir::kError);
  return ir::kError;
}

TypeResolver BodyChecker::typeResolver() {
  const auto use = [this](TypeId type, Span span) {
    for (const ir::Predicate& bound : demandsOf(program_, type))
      obligations_.require(bound, span, demanderOf(program_, type));
    return obligations_.normalise(type, span);
  };
  return {items_, scope_, [this] { return unifier_.fresh(); }, use};
}

TypeId BodyChecker::knownType(ir::KnownData name, ir::TypeList arguments) {
  return types_.data(program_.known(name), arguments);
}

void BodyChecker::finish() {
  obligations_.finish();
  unifier_.settleAllLiterals();
  for (const TypeId type : textPatterns_) {
    if (unifier_.isUnknown(unifier_.outermost(type), Unknown::Any))
      unifier_.unify(type, program_.stringType());
  }
  for (const TypeId type : divergingTypes_) {
    if (unifier_.isUnknown(unifier_.outermost(type), Unknown::Any)) unifier_.unify(type, ir::kUnit);
  }
  obligations_.solve();
  const auto hasFailed = [&] {
    return !typing_.isSound ||
           items_.diagnostics.errorCount() != errorsBefore_ + changeErrors_.size();
  };
  if (!hasFailed()) reportUnknownTypes();

  const auto resolve = [&](TypedNode& node) {
    if (auto* instance = std::get_if<ir::Instance>(&node.resolution)) {
      instance->arguments = unifier_.resolve(instance->arguments);
    }
    if (node.convertedTo) {
      node.convertedTo = unifier_.resolve(node.convertedTo);
      if (types_[node.convertedTo].hasOpaque) typing_.hasOpaqueTypes = true;
    }
    if (!node.type) return;
    node.type = unifier_.resolve(node.type);
    if (types_[node.type].hasError) typing_.isSound = false;
    if (types_[node.type].hasOpaque) typing_.hasOpaqueTypes = true;
  };
  for (TypedNode& node : typing_.exprs) resolve(node);
  for (TypedNode& node : typing_.patterns) resolve(node);
  for (Variable& variable : typing_.variables) variable.type = unifier_.resolve(variable.type);
  requirements_.checkAll();
  finishHiddenTypes();
  rejectVariablesNamedAsVariants();
  adviseOnChanges(items_, typing_, variables_, {*body_.value, function_}, changeErrors_);

  typing_.isSound = !hasFailed();
  if (!typing_.isSound || items_.isStandard(scope_.module)) return;
  warnOfUnusedVariables();
  warnOfPrivateTypes();
  for (const Expr* statement : discarded_) warnOfDiscarded(*statement);
}

}  // namespace sprout::sema
