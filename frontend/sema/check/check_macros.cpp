#include "frontend/sema/check/body_checker.h"

namespace sprout::sema {

using ir::KnownTrait;
using ir::TypeId;
using syntax::MacroKind;

TypeId BodyChecker::infer(const syntax::MacroExpr& node, ExprContext context) {
  if (node.kind == MacroKind::Assert) check(*node.operands[0], ir::kBool);
  if (node.kind == MacroKind::AssertEq || node.kind == MacroKind::AssertNe) {
    const TypeId type = check(*node.operands[1], check(*node.operands[0]));
    requirements_.addTrait(type, context.expr.span, KnownTrait::Eq, syntax::spelling(node.kind));
    if (node.format == nullptr)
      requirements_.addTrait(type, context.expr.span, KnownTrait::Show,
                             syntax::spelling(node.kind));
  }
  if (node.format != nullptr) {
    const bool divergedBefore = diverges_;
    checkFormat(*node.format);
    // An assertion evaluates its message only if it fails.
    if (!node.operands.empty()) diverges_ = divergedBefore;
  }
  switch (node.kind) {
    case MacroKind::Format: return program_.stringType();
    case MacroKind::Panic:
    case MacroKind::Unreachable:
    case MacroKind::Todo: return ir::kNever;
    default: return ir::kUnit;
  }
}

void BodyChecker::checkFormat(const syntax::FormatString& format) {
  for (const Expr* argument : format.arguments) check(*argument);
  if (format.isMalformed) typing_.isSound = false;
  for (const syntax::FormatPiece& piece : format.pieces) {
    const auto* hole = std::get_if<syntax::FormatHole>(&piece);
    if (hole == nullptr) continue;
    for (const syntax::FormatCount& count : {hole->width, hole->precision}) {
      if (count.source != syntax::FormatCount::Source::Argument) continue;
      const Expr& argument = *format.arguments[count.value];
      coerce(typing_[argument].type, ir::kI64, argument.span);
    }
    const Expr& argument = *format.arguments[hole->argument];
    const TypeId type = typing_[argument].type;
    const std::string_view written = program_.sources.text(hole->span);
    const auto needs = [&](KnownTrait numbers) {
      requirements_.add(type, argument.span, NeedsNumber{numbers, false, written});
    };
    if (isRadix(hole->kind)) needs(KnownTrait::Integer);
    if (hole->precision.source != syntax::FormatCount::Source::None && !isExponent(hole->kind)) {
      const bool cutsText = hole->kind == syntax::FormatKind::Display;
      requirements_.add(type, argument.span,
                        NeedsNumber{KnownTrait::Float, false, written, cutsText});
    }
    if (hole->plus || hole->zero || isExponent(hole->kind)) needs(KnownTrait::Number);
    requirements_.addTrait(type, argument.span, KnownTrait::Show, written);
  }
}

}  // namespace sprout::sema
