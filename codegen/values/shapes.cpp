#include "codegen/values/shapes.h"

#include <algorithm>

namespace sprout::codegen {
namespace {

constexpr std::size_t kMaxParts = 8;

void countBareVariants(Shape& shape) {
  for (std::uint32_t variant = 0; variant < shape.layout.variants.size(); ++variant) {
    if (!shape.isBare(variant)) continue;
    ++shape.bareVariants;
    shape.lastBareVariant = variant;
  }
}

}  // namespace

std::optional<std::uint64_t> Shape::tagFor(std::uint32_t variant) const {
  if (layout.representation == ir::Representation::Niche) {
    return isBare(variant) ? std::optional(layout.firstValue + variant) : std::nullopt;
  }
  return layout.tag.width != 0 ? std::optional(variant) : std::nullopt;
}

Shapes::Shapes(const ir::Program& program, ir::Layouts& layouts, Module& module, bool tracksAliases)
    : program_(program),
      layouts_(layouts),
      module_(module),
      tracksAliases_(tracksAliases),
      aliases_{newAlias("value"), newAlias("count"), newAlias("free list")},
      anyHeader_(newAlias("header")) {}

const Shape& Shapes::of(ir::TypeId type) {
  if (const Shape* known = shapes_.grownTo(type)) return *known;
  const Shape& shape = storage_.emplace_back(compute(type));
  shapes_[type] = &shape;
  return shape;
}

Shapes::HeaderAliases Shapes::headerAliasesOf(ir::TypeId array) {
  if (program_.types[array].hasParameter) return {};
  const auto [entry, isNew] = headerAliases_.try_emplace(array);
  if (isNew) {
    const AliasClass whole = newAlias("header " + ir::typeName(program_, array), anyHeader_);
    entry.value() = {whole, newAlias("size", whole), newAlias("elements", whole)};
  }
  return entry->second;
}

AliasClass Shapes::newAlias(std::string_view name, AliasClass parent) {
  return tracksAliases_ ? module_.addAliasClass(name, parent) : AliasClass{};
}

Shape Shapes::compute(ir::TypeId type) {
  using enum ir::Representation;
  Shape shape{layouts_.of(type)};
  const ir::Representation form = shape.layout.representation;
  if (program_.types[type].hasParameter) shape.openType = type;
  if (form == Boxed || form == Niche) countBareVariants(shape);
  if (form == Record || form == Tagged || form == Niche) {
    gatherParts(shape);
  } else if (ir::isAbstract(program_.types.kind(type))) {
    shape.isOpaque = shape.isInMemory = true;
  } else if (shape.openType || program_.is(type, ir::KnownData::DynCell)) {
    // Other code sees the same word as another type: an instance, or a `dyn`.
    shape.parts = {{0, Kind::Pointer, aliases_.value}};
  } else {
    const Kind kind = form == Scalar ? scalarKind(program_.types.kind(type)) : Kind::Pointer;
    shape.parts = {{0, kind, newAlias("type " + ir::typeName(program_, type), aliases_.value)}};
  }
  return shape;
}

void Shapes::gatherParts(Shape& shape) {
  std::vector<Part> parts;
  if (shape.layout.representation == ir::Representation::Tagged) {
    const ir::TagSlot tag = shape.layout.tag;
    parts.push_back({tag.offset, integerOfBytes(tag.width),
                     shape.openType ? aliases_.value : newAlias("tag", aliases_.value)});
  }
  for (const ir::VariantLayout& variant : shape.layout.variants) {
    for (const ir::FieldLayout& field : variant.fields) {
      const Shape& inner = of(field.type);
      shape.isOpaque |= inner.isOpaque;
      shape.isInMemory |= inner.isInMemory;
      for (const Part& part : inner.parts) {
        parts.push_back({field.offset + part.offset, part.kind, part.alias});
      }
    }
  }
  parts = mergeOverlaps(std::move(parts));
  shape.isInMemory |= parts.size() > kMaxParts;
  if (!shape.isInMemory) shape.parts = std::move(parts);
}

// Parts are aligned powers of two, so of two that overlap one contains the other.
std::vector<Part> Shapes::mergeOverlaps(std::vector<Part> parts) const {
  std::ranges::sort(parts, [](const Part& a, const Part& b) {
    return std::pair(a.offset, bytesOf(b.kind)) < std::pair(b.offset, bytesOf(a.kind));
  });
  std::vector<Part> merged;
  for (const Part& part : parts) {
    if (merged.empty() || !merged.back().covers(part.offset)) {
      merged.push_back(part);
      continue;
    }
    Part& whole = merged.back();
    if (whole.kind != part.kind) whole.kind = integerOfBytes(bytesOf(whole.kind));
    if (whole.alias.node != part.alias.node) whole.alias = aliases_.value;
  }
  return merged;
}

}  // namespace sprout::codegen
