#include "frontend/passes/optimise/folding.h"

#include <algorithm>

#include "frontend/ir/places.h"
#include "frontend/ir/scalar_arithmetic.h"
#include "frontend/passes/optimise/tails.h"

namespace sprout::ir {
namespace {

std::optional<std::uint64_t> valueOf(const ScalarResult& result) {
  return result.panic.empty() ? std::optional(result.bits) : std::nullopt;
}

std::optional<BinaryOp> oppositeOf(BinaryOp op) {
  switch (op) {
    case BinaryOp::Equal: return BinaryOp::NotEqual;
    case BinaryOp::NotEqual: return BinaryOp::Equal;
    case BinaryOp::Less: return BinaryOp::GreaterEqual;
    case BinaryOp::LessEqual: return BinaryOp::Greater;
    case BinaryOp::Greater: return BinaryOp::LessEqual;
    case BinaryOp::GreaterEqual: return BinaryOp::Less;
    default: return std::nullopt;
  }
}

bool isCommutative(BinaryOp op) {
  using enum BinaryOp;
  return std::ranges::count(
             std::array{Add, Mul, WrappingAdd, WrappingMul, And, Or, Xor, Equal, NotEqual}, op) !=
         0;
}

// Whether `x op constant` is `x` for every integer.
bool isIdentity(BinaryOp op, std::uint64_t constant) {
  if (op == BinaryOp::Mul || op == BinaryOp::WrappingMul || op == BinaryOp::Div)
    return constant == 1;
  return constant == 0 && !isComparison(op) && op != BinaryOp::Rem && op != BinaryOp::And;
}

}  // namespace

Expr* Folder::fold(Expr* expr) {
  builder_.span = expr->span;
  Expr* better = std::visit([&](auto& node) { return rule(*expr, node); }, expr->node);
  madeProgress |= better != nullptr;
  return better != nullptr ? better : expr;
}

Expr* Folder::effectsOf(Expr* expr) {
  builder_.span = expr->span;
  if (isPureStep(program_.types, *expr)) {
    SmallVector<Expr*> effects;
    forEachChild(*expr, [&](Expr* child) {
      if (Expr* effect = effectsOf(child)) effects.add(effect);
    });
    if (effects.size() > 1) return builder_.block(effects);
    return effects.empty() ? nullptr : effects[0];
  }
  if (auto* choice = expr->as<If>();
      choice && isUnit(*choice->then) && isUnit(*choice->otherwise)) {
    return effectsOf(choice->condition);
  }
  if (expr->type == kUnit || !hasTails(*expr)) return expr;
  Tails tails(expr);
  if (!tails.isComplete()) return expr;
  for (Expr** tail : tails.slots()) *tail = builder_.block({*tail});
  tails.retype(kUnit);
  madeProgress = true;
  return expr;
}

Expr* Folder::duplicate(const Expr& expr) {
  Expr* copy = program_.arena.make(expr);
  if (const auto* read = copy->as<Read>()) ++usage_[read->local].reads;
  if (const auto* jump = copy->as<Break>()) ++usage_.breaks(jump->label);
  if (auto* construct = copy->as<Construct>()) construct->fields = builder_.list(construct->fields);
  if (auto* match = copy->as<Match>()) match->arms = program_.arena.copy(match->arms);
  forEachChild(*copy, [this](Expr*& child) { child = duplicate(*child); });
  return copy;
}

Expr* Folder::after(Expr* first, Expr* value) {
  Expr* effects = effectsOf(first);
  return effects != nullptr ? builder_.block({effects}, value) : value;
}

template <class Compute>
Expr* Folder::computeInTails(const Expr& expr, Expr*& operand, Compute compute) {
  const auto valueFor = [&](const Expr& tail) -> std::optional<std::uint64_t> {
    if (const auto* scalar = tail.as<Scalar>()) return compute(scalar->bits);
    if (const auto* variant = tail.as<Construct>()) return compute(variant->variant);
    return std::nullopt;
  };
  if (!hasTails(*operand)) {
    const std::optional<std::uint64_t> bits = valueFor(*operand);
    return bits ? builder_.make(expr.type, Scalar{*bits}) : nullptr;
  }
  Tails tails(operand);
  if (!tails.isComplete() || !std::ranges::all_of(tails.slots(), [&](Expr** tail) {
        return valueFor(**tail).has_value();
      })) {
    return nullptr;
  }
  for (Expr** tail : tails.slots()) *tail = builder_.make(expr.type, Scalar{*valueFor(**tail)});
  tails.retype(expr.type);
  return operand;
}

Expr* Folder::rule(Expr& /*expr*/, Field& field) {
  const auto* construct = field.base->as<Construct>();
  if (construct == nullptr) return nullptr;
  const ExprList fields = construct->fields;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (i != field.index && !isConstant(*fields[i]) && !fields[i]->is<Read>()) return nullptr;
  }
  return fields[field.index];
}

// Where there is nothing to count, or a last use moves anyway, a plain read does as well.
Expr* Folder::rule(Expr& expr, Take& take) {
  const auto* read = take.place->as<Read>();
  const bool isOwned = read != nullptr && body_.locals[read->local].storage == Storage::Owned;
  return isOwned || layouts_.of(expr.type).isTrivial ? take.place : nullptr;
}

Expr* Folder::rule(Expr& expr, Unary& unary) {
  if (unary.op == UnaryOp::Not) {
    if (const auto* inner = unary.operand->as<Unary>(); inner && inner->op == UnaryOp::Not) {
      return inner->operand;
    }
    auto* test = unary.operand->as<Binary>();
    if (test != nullptr && oppositeOf(test->op) &&
        !isFloat(program_.types.kind(test->left->type))) {
      test->op = *oppositeOf(test->op);
      return unary.operand;
    }
  }
  return computeInTails(expr, unary.operand, [&](std::uint64_t bits) {
    return valueOf(applyUnary(unary.op, program_.types.kind(expr.type), bits));
  });
}

Expr* Folder::rule(Expr& expr, Binary& binary) {
  const TypeKind kind = program_.types.kind(binary.left->type);
  if (binary.left->is<Scalar>() && isInteger(kind) && isCommutative(binary.op)) {
    std::swap(binary.left, binary.right);
  }
  const auto* right = binary.right->as<Scalar>();
  if (right == nullptr) return nullptr;
  if (isInteger(kind) && isIdentity(binary.op, right->bits)) return binary.left;
  return computeInTails(expr, binary.left, [&](std::uint64_t bits) {
    return valueOf(applyBinary(binary.op, kind, bits, right->bits));
  });
}

Expr* Folder::rule(Expr& expr, Cast& cast) {
  if (cast.operand->type == expr.type) return cast.operand;
  const TypeKind from = program_.types.kind(cast.operand->type);
  return computeInTails(expr, cast.operand, [&](std::uint64_t bits) {
    return applyCast(isScalar(from) ? from : TypeKind::I64, program_.types.kind(expr.type), bits);
  });
}

Expr* Folder::rule(Expr& /*expr*/, IntrinsicCall& call) {
  switch (call.intrinsic) {
    case Intrinsic::SizeOf:
    case Intrinsic::AlignOf: {
      if (program_.types[call.typeArguments[0]].hasParameter) return nullptr;
      const Layout& layout = layouts_.of(call.typeArguments[0]);
      return builder_.integer(call.intrinsic == Intrinsic::SizeOf ? layout.size : layout.alignment);
    }
    case Intrinsic::Length: {
      const auto* field = call.arguments[0]->as<Field>();
      const Expr* array = field != nullptr ? field->base : call.arguments[0];
      if (const auto* use = array->as<ConstantUse>()) {
        array = program_.constants[use->constant].value;
        if (const auto* literal = array->as<ArrayLiteral>())
          return builder_.integer(literal->elements.size());
      }
      const auto* text = array->as<Text>();
      return text != nullptr ? builder_.integer(text->bytes.size()) : nullptr;
    }
    default: return nullptr;
  }
}

Expr* Folder::rule(Expr& /*expr*/, Labelled& labelled) {
  std::uint32_t& breaks = usage_.breaks(labelled.label);
  if (breaks != 0) {
    const std::uint32_t removed = removeFinalBreaks(program_.arena, labelled);
    breaks -= removed;
    madeProgress |= removed != 0;
  }
  return breaks == 0 ? labelled.body : nullptr;
}

}  // namespace sprout::ir
