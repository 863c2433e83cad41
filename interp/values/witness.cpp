#include "interp/values/witness.h"

#include "frontend/base/support/internal_error.h"
#include "interp/values/counting.h"

namespace sprout::interp {

using ir::Representation;

const Witness& Witnesses::of(ir::TypeId type) {
  if (const Witness* known = tables_.grownTo(type)) return *known;
  const ir::Layout& layout = layouts_.of(type);
  const ir::TypeId wrapped = wrappedWord(layout);
  const Witness& witness = wrapped ? of(wrapped) : describe(type, layout);
  tables_[type] = &witness;
  return witness;
}

// If the whole value is a counted word of another type, that type. Any other variants are then
// numbers in that word, which counting passes over.
ir::TypeId Witnesses::wrappedWord(const ir::Layout& layout) {
  const bool isInline = layout.representation == Representation::Record ||
                        layout.representation == Representation::Niche;
  if (!isInline || layout.isTrivial || layout.size != kWordSize) return {};
  for (const ir::FieldLayout& field : layout.variants[layout.payloadVariant].fields) {
    if (!layouts_.of(field.type).isTrivial) return field.type;
  }
  internalError("a type that needs a drop has no part that does");
}

const Witness& Witnesses::describe(ir::TypeId type, const ir::Layout& layout) {
  Witness& witness = *arena_.make(Witness{{layout.size, kWordSize, nullptr}});
  if (layout.isTrivial) return witness;

  witness.retain = retainElements;
  witness.release = dropElements;
  witness.tag = layout.tag;
  witness.tagMask = byteMask(layout.tag.width);
  witness.firstTag = layout.firstValue;
  witness.otherwise = layout.payloadVariant;
  switch (layout.representation) {
    case Representation::Scalar:
    case Representation::Record: witness.kind = Witness::Kind::Record; break;
    case Representation::Tagged:
    case Representation::Niche: witness.kind = Witness::Kind::Enum; break;
    case Representation::Array: witness.destroy = destroyArray; break;
    case Representation::Function: witness.destroy = destroyClosure; break;
    case Representation::Dyn:
      witness.destroy = destroyDyn;
      witness.cases = &dynCases_.emplace_back();
      break;
    case Representation::Boxed: witness.destroy = destroyBox; break;
  }
  if (witness.destroy != nullptr) witness.kind = Witness::Kind::Counted;

  tables_[type] = &witness;  // Its parts may lead back to it.
  if (layout.representation == Representation::Array) {
    witness.element = &of(program_.types[type].element());
  }
  const std::span<Contents> variants = arena_.list<Contents>(layout.variants.size());
  for (std::size_t i = 0; i < variants.size(); ++i) {
    variants[i] = contentsOf(layout.variants[i].fields, layout.variants[i].cellSize);
  }
  witness.variants = variants;
  return witness;
}

Contents Witnesses::contentsOf(std::span<const ir::FieldLayout> fields, std::size_t cellSize) {
  std::vector<Part> parts;
  addParts(fields, 0, parts);
  return {arena_.copy(parts), cellSize};
}

void Witnesses::addParts(std::span<const ir::FieldLayout> fields, std::size_t base,
                         std::vector<Part>& out) {
  for (const ir::FieldLayout& field : fields) {
    const ir::Layout& layout = layouts_.of(field.type);
    if (layout.isTrivial) continue;
    if (layout.representation == Representation::Record && layout.size > kWordSize) {
      addParts(layout.variants.front().fields, base + field.offset, out);
    } else {
      out.push_back({base + field.offset, &of(field.type)});
    }
  }
}

}  // namespace sprout::interp
