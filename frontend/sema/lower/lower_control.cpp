// Branches, jumps, and the loops other than `for`.
#include "frontend/sema/lower/lowering.h"

namespace sprout::sema {

ir::Expr* Lowering::choose(const syntax::Pattern* pattern, const Expr& condition, const Expr& then,
                           const ExprMaker& otherwise) {
  Statements statements;
  ir::Expr* value = subject(condition, statements);
  ir::Pattern* wanted = pattern != nullptr ? patterns_.lower(*pattern) : nullptr;
  ir::Expr* first = lower(then);
  ir::Expr* second = otherwise();
  if (wanted == nullptr) return build_.branch(value, first, second);
  return build_.block(
      statements, build_.match(value, {{.pattern = wanted, .body = first},
                                       {.pattern = build_.wildcard(value->type), .body = second}}));
}

ir::Expr* Lowering::lower(const syntax::IfExpr& node, const Expr& /*expr*/) {
  return choose(node.pattern, *node.condition, *node.thenBlock, [&] {
    return node.elseBranch != nullptr ? lower(*node.elseBranch) : build_.unit();
  });
}

ir::Expr* Lowering::lower(const syntax::MatchExpr& node, const Expr& expr) {
  Statements statements;
  ir::Expr* value = subject(*node.subject, statements);
  if (node.arms.empty()) {
    hold(value, statements);
    return build_.block(statements, build_.make(typeOf(expr), ir::Unreachable{}));
  }
  SmallVector<ir::Arm> arms;
  for (const syntax::MatchArm& arm : node.arms) {
    arms.add({patterns_.lower(*arm.pattern), arm.guard != nullptr ? lower(*arm.guard) : nullptr,
              lower(*arm.value)});
  }
  return build_.block(statements, build_.match(value, arms));
}

ir::Expr* Lowering::lower(const syntax::MatchesExpr& node, const Expr& /*expr*/) {
  ir::Expr* value = lower(*node.subject);
  return build_.match(
      value, {{patterns_.lower(*node.pattern), node.guard != nullptr ? lower(*node.guard) : nullptr,
               build_.boolean(true)},
              {.pattern = build_.wildcard(value->type), .body = build_.boolean(false)}});
}

ir::LabelId Lowering::labelFor(syntax::ExprId target, ir::LabelId Labels::* which) {
  ir::LabelId& label = labels_[target].*which;
  if (!label) label = build_.label();
  return label;
}

ir::Expr* Lowering::withLabel(const Expr& target, ir::LabelId Labels::* which, ir::Expr* body) {
  const auto found = labels_.find(target.id);
  return found != labels_.end() && found->second.*which
             ? build_.labelled(found->second.*which, body)
             : body;
}

ir::Expr* Lowering::lower(const syntax::WhileExpr& node, const Expr& expr) {
  ir::Expr* round = choose(node.pattern, *node.condition, *node.body,
                           [&] { return build_.leave(labelFor(expr.id, &Labels::leave)); });
  return withLabel(expr, &Labels::leave,
                   build_.make(ir::kUnit, ir::Loop{withLabel(expr, &Labels::next, round)}));
}

ir::Expr* Lowering::lower(const syntax::LoopExpr& node, const Expr& expr) {
  ir::Expr* round = withLabel(expr, &Labels::next, lower(*node.body));
  return withLabel(expr, &Labels::leave, build_.make(typeOf(expr), ir::Loop{round}));
}

ir::Expr* Lowering::lower(const syntax::BreakExpr& node, const Expr& expr) {
  ir::Expr* value = node.value != nullptr ? lower(*node.value) : build_.unit();
  return build_.make(
      typeOf(expr),
      ir::Break{labelFor(*typing_[expr].as<syntax::ExprId>(), &Labels::leave), value});
}

ir::Expr* Lowering::lower(const syntax::ContinueExpr& /*node*/, const Expr& expr) {
  return build_.diverging(
      build_.leave(labelFor(*typing_[expr].as<syntax::ExprId>(), &Labels::next)), typeOf(expr));
}

ir::Expr* Lowering::lower(const syntax::ReturnExpr& node, const Expr& expr) {
  return build_.make(typeOf(expr),
                     ir::Return{node.value != nullptr ? lower(*node.value) : build_.unit()});
}

ir::Expr* Lowering::lower(const syntax::TryExpr& node, const Expr& expr) {
  ir::Expr* operand = lower(*node.operand);
  const TypeId type = operand->type;
  const bool isOption = program_.is(type, ir::KnownData::Option);
  const ir::LocalId value = build_.temporary(types_[type].arguments[0]);
  const ir::Arm success{
      .pattern = build_.variant(type, isOption ? ir::kSomeVariant : ir::kOkVariant,
                                {build_.binding(value)}),
      .body = build_.read(value)};

  ir::Pattern* failure = build_.wildcard(type);
  ir::Expr* returned = build_.construct(function_.result, ir::kNoneVariant, {});
  if (!isOption) {
    const ir::LocalId error = build_.temporary(types_[type].arguments[1]);
    failure = build_.variant(type, ir::kErrVariant, {build_.binding(error)});
    ir::Expr* cause = build_.read(error);
    if (const auto* conversion = typing_[expr].as<ir::Instance>())
      cause = build_.call(conversion->function, conversion->arguments, {cause});
    returned = build_.construct(function_.result, ir::kErrVariant, {cause});
  }
  return build_.match(operand, {success,
                                {.pattern = failure,
                                 .body = build_.make(success.body->type, ir::Return{returned})}});
}

}  // namespace sprout::sema
