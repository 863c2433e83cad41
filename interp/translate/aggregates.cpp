// Making tuples, structs, variants, arrays, closures and `dyn` values.

#include <algorithm>

#include "interp/translate/tree_builder.h"
#include "interp/translate/word_packer.h"
#include "interp/values/variants.h"

namespace sprout::interp {

using ir::Expr;

Value TreeBuilder::build(const ir::Construct& node, const Expr& expr, const Target& target) {
  return construct(expr.type, node.variant, node.fields, target);
}

Value TreeBuilder::construct(ir::TypeId type, std::uint32_t variant, ir::ExprList fields,
                             const Target& target) {
  const ir::Layout& layout = layoutOf(type);
  const ir::VariantLayout& shape = layout.variants[variant];
  const bool isCell = isBoxed(layout);
  if (isCell && shape.cellSize == 0) return Value::constant(variant);
  const std::optional<Word> tag = tagOf(layout, variant);
  if (!isCell && !tag && fields.size() == 1) return build(*fields.front(), target);

  const bool isBlock = !isCell && layout.size > kWordSize;
  const bool isFilledAtOnce =
      !target.isFresh && target.kind == Target::Kind::Slot && wordsIn(layout.size) <= kMaxSources;
  Value slot;
  if (isBlock) slot = isFilledAtOnce ? target.slot : freshSlot(target, layout.size);

  WordPacker packer(code_, nodes_, isCell ? shape.cellSize : layout.size);
  if (isCell) packer.add(Value::constant(1), 0, sizeof(runtime::Object));
  if (tag) packer.add(Value::constant(*tag), layout.tag.offset, layout.tag.width);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::size_t offset = shape.fields[i].offset;
    const std::size_t size = sizeOf(shape.fields[i].type);
    const bool goesInPlace =
        isBlock && !isFilledAtOnce && size != 0 && (offset | size) % kWordSize == 0;
    const Target place = goesInPlace ? Target::fresh(slot.part(offset, size)) : Target{};
    Value value = operand(*fields[i], place);
    if (goesInPlace && (!value.isStable() || size > kMaxSources * kWordSize)) {
      code_.store(value, place.slot);
      value = place.slot;
    }
    packer.add(code_.stable(value), offset, size);
  }

  if (isCell) return packer.inNewCell();
  if (layout.size == 0) return {};
  if (!isBlock) {
    Value word = packer.asWord();
    word.changes = true;  // It may be a local's own slot.
    return word;
  }
  packer.writeTo(slot);
  return slot;
}

void TreeBuilder::storeZeros(const Value& pinned) {
  for (std::size_t offset = 0; offset < pinned.size; offset += kWordSize) {
    code_.store(Value::constant(0), pinned.part(offset, std::min(kWordSize, pinned.size - offset)));
  }
}

// `array` is pinned. A value that is larger than a word must be stable.
void TreeBuilder::push(const Value& value, const Value& array, const Witness& witness) {
  const std::size_t size = witness.element->size;
  if (size <= kWordSize) return code_.emit(nodes_.push(value, array, witness));
  code_.store(value, cellOf(nodes_.grow(array, witness)).part(0, size));
}

Value TreeBuilder::build(const ir::ArrayLiteral& node, const Expr& expr, const Target& target) {
  // A long list of constants is built once and shared. A short one is likely to be changed.
  constexpr std::size_t kLongTable = 16;
  const auto isLiteral = [](const Expr* item) {
    return item->is<ir::Scalar>() || item->is<ir::Text>();
  };
  if (node.elements.empty() ||
      (node.elements.size() >= kLongTable && std::ranges::all_of(node.elements, isLiteral))) {
    return nodes_.retained(staticValue(expr));
  }

  const Witness& witness = witnessOf(expr.type);
  const Value array = freshSlot(target, kWordSize);
  const WordSource capacity = Value::constant(node.elements.size()).source();
  code_.store(nodes_.newArray(ir::Intrinsic::WithCapacity, witness, {&capacity, 1}, kNoSite),
              array);
  const std::size_t top = code_.top();
  for (const Expr* item : node.elements) {
    push(witness.element->size > kWordSize ? stableOperand(*item) : build(*item), array, witness);
    code_.setTop(top);
  }
  return array;
}

std::vector<ir::FieldLayout> TreeBuilder::layOutCaptures(std::span<const ir::TypeId> types) {
  std::vector<ir::FieldLayout> fields;
  std::size_t offset = sizeof(ClosureHeader);
  for (const ir::TypeId type : types) {
    fields.push_back({type, offset});
    offset += paddedSize(sizeOf(type));
  }
  return fields;
}

Value TreeBuilder::build(const ir::Closure& node, const Expr& expr, const Target& /*target*/) {
  Function& function = functions_.find(node.function, node.typeArguments);
  const Value site = context_.program.functions[node.function].panicsAtCaller
                         ? siteValue(expr)
                         : Value::constant(kNoSite);
  if (node.captures.empty() && site.is(Shape::Constant)) {
    return nodes_.retained(
        Value::constant(context_.statics.closure(function, site.operand.constant)));
  }

  std::vector<ir::TypeId> types;
  std::size_t size = sizeof(ClosureHeader);
  for (const Expr* capture : node.captures) {
    types.push_back(capture->type);
    size += paddedSize(sizeOf(capture->type));
  }
  const std::vector<ir::FieldLayout> fields = layOutCaptures(types);
  Contents& contents = function;
  if (contents.cellSize == 0) contents = context_.witnesses.contentsOf(fields, size);

  WordPacker packer(code_, nodes_, size);
  packer.add(Value::constant(1), 0, sizeof(runtime::Object));
  packer.add(site, offsetof(ClosureHeader, site), sizeof(Site));
  packer.add(Value::constant(toWord(&contents)), offsetof(ClosureHeader, contents), kWordSize);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    packer.add(stableOperand(*node.captures[i]), fields[i].offset, sizeOf(types[i]));
  }
  return packer.inNewCell();
}

Value TreeBuilder::build(const ir::MakeDyn& node, const Expr& expr, const Target& /*target*/) {
  const ir::VariantLayout& cell = layoutOf(context_.program.dynCell(node.value->type)).variants[0];
  const auto methods = nodes_.arena().list<const Code*>(node.methods.size());
  for (std::size_t slot = 0; slot < methods.size(); ++slot) {
    methods[slot] = &functions_.find(node.methods[slot], {});
  }
  DynCases& cases = *witnessOf(expr.type).cases;
  cases.resize(std::max<std::size_t>(cases.size(), node.number + 1));
  cases[node.number] = {context_.witnesses.contentsOf(cell.fields, cell.cellSize), methods};

  WordPacker packer(code_, nodes_, cell.cellSize);
  packer.add(Value::constant(1), 0, sizeof(runtime::Object));
  packer.add(Value::constant(node.number), ir::kDynNumber.offset, ir::kDynNumber.width);
  packer.add(stableOperand(*node.value), cell.fields[0].offset, sizeOf(node.value->type));
  return packer.inNewCell();
}

}  // namespace sprout::interp
