#include "frontend/base/support/internal_error.h"
#include "interp/translate/tree_builder.h"

namespace sprout::interp {

using ir::Expr;
using ir::Intrinsic;

Value TreeBuilder::build(const ir::IntrinsicCall& node, const Expr& expr, const Target& target) {
  switch (node.intrinsic) {
    case Intrinsic::Length: {
      const std::size_t mark = temporaries_.size();
      return endBorrows(Value::length(holderOf(borrow(*node.arguments[0]))), mark, target);
    }
    case Intrinsic::Push: {
      const Expr& array = *node.arguments[0]->as<ir::Lend>()->place;
      const Emitter::Deferred deferred = code_.defer(operand(*node.arguments[1]));
      const Value place = code_.pin(prepareToWrite(array));
      push(code_.resume(deferred), place, witnessOf(array.type));
      return {};
    }
    case Intrinsic::WithCapacity:
    case Intrinsic::Repeat:
    case Intrinsic::Reserve:
    case Intrinsic::AppendRange:
    case Intrinsic::CopyRange:
    case Intrinsic::Shorten:
    case Intrinsic::SwapElements:
    case Intrinsic::MoveElement: return arrayIntrinsic(node, expr, target);
    case Intrinsic::TakeLast:
    case Intrinsic::Replace:
    case Intrinsic::Swap:
    case Intrinsic::SharedGet:
    case Intrinsic::SharedReplace: return placeIntrinsic(node, expr, target);
    case Intrinsic::SharedNew: return construct(expr.type, 0, node.arguments, target);
    case Intrinsic::Vacant: {
      if (sizeOf(expr.type) <= kWordSize) return Value::constant(0);
      const Value slot = freshSlot(target, sizeOf(expr.type));
      storeZeros(slot);
      return slot;
    }
    case Intrinsic::AddOverflows:
    case Intrinsic::SubOverflows:
    case Intrinsic::MulOverflows:
    case Intrinsic::FoldedMultiply:
    case Intrinsic::CountOnes:
    case Intrinsic::LeadingZeros:
    case Intrinsic::TrailingZeros:
    case Intrinsic::RotateLeft:
    case Intrinsic::Abs:
    case Intrinsic::Sqrt:
    case Intrinsic::Floor:
    case Intrinsic::Ceil:
    case Intrinsic::Trunc:
    case Intrinsic::Round: return numberIntrinsic(node);
    case Intrinsic::Reinterpret:
    case Intrinsic::BlackBox: return build(*node.arguments[0], target);
    case Intrinsic::SizeOf: return Value::constant(sizeOf(node.typeArguments[0]));
    case Intrinsic::AlignOf: return Value::constant(layoutOf(node.typeArguments[0]).alignment);
    case Intrinsic::CallerSite: return siteValue(expr);
    case Intrinsic::WrappingAdd:
    case Intrinsic::WrappingSub:
    case Intrinsic::WrappingMul: break;
  }
  internalError("`{}` was not lowered", ir::describe(node.intrinsic).name);
}

Value TreeBuilder::numberIntrinsic(const ir::IntrinsicCall& node) {
  const Expr& first = *node.arguments.front();
  const ir::TypeKind kind = kindOf(first.type);
  if (node.arguments.size() == 1) return nodes_.scalarIntrinsic(node.intrinsic, kind, build(first));
  const auto [left, right] = operands(first, *node.arguments[1]);
  return nodes_.scalarIntrinsic(node.intrinsic, kind, left, right);
}

Value TreeBuilder::arrayIntrinsic(const ir::IntrinsicCall& node, const Expr& expr,
                                  const Target& target) {
  const std::size_t mark = temporaries_.size();
  const std::string_view passing = ir::describe(node.intrinsic).passing;
  std::vector<Value> values = stableOperands(node.arguments, passing);
  if (node.intrinsic == Intrinsic::Repeat) {
    const Value item = code_.inSlot(values[0]);
    temporaries_.push_back({item, &witnessOf(node.arguments[0]->type)});
    values[0] = code_.stable(nodes_.addressOf(item));
  }
  const bool changesArray = passing[0] == 'm';
  std::vector<WordSource> sources;
  for (const Value& value : std::span(values).subspan(changesArray ? 1 : 0)) {
    sources.push_back(value.source());
  }
  if (!changesArray) {
    return endBorrows(nodes_.newArray(node.intrinsic, witnessOf(expr.type), sources, siteOf(expr)),
                      mark, target);
  }
  code_.emit(nodes_.changeArray(node.intrinsic, values[0], witnessOf(node.arguments[0]->type),
                                sources, siteOf(expr)));
  return endBorrows({}, mark);
}

// These move values out of places and into them.
Value TreeBuilder::placeIntrinsic(const ir::IntrinsicCall& node, const Expr& expr,
                                  const Target& target) {
  const std::size_t mark = temporaries_.size();
  const ir::IntrinsicInfo& info = ir::describe(node.intrinsic);
  const std::vector<Value> values = stableOperands(node.arguments, info.passing);
  const ir::TypeId type = node.arguments[0]->type;
  if (node.intrinsic == Intrinsic::TakeLast) {
    const std::size_t size = sizeOf(expr.type);
    if (size == kWordSize) return nodes_.pop(values[0], witnessOf(type));
    return part(cellOf(nodes_.shrink(values[0], witnessOf(type))), 0, size);
  }
  const Value place = info.borrows(0) ? fieldOf(values[0], type, 0) : values[0];
  if (node.intrinsic == Intrinsic::SharedGet) {
    return endBorrows(copyOf(place, expr.type, target), mark, target);
  }

  const bool swaps = node.intrinsic == Intrinsic::Swap;
  const Value old = swaps ? code_.allocate(place.size) : freshSlot(target, place.size);
  code_.store(place, old);
  code_.store(values[1], place);
  if (!swaps) return endBorrows(old, mark);
  code_.store(old, values[1]);
  return {};
}

}  // namespace sprout::interp
