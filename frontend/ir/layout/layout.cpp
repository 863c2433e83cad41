#include "frontend/ir/layout/layout.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "frontend/base/support/internal_error.h"
#include "frontend/ir/layout/boxing.h"

namespace sprout::ir {
namespace {

constexpr std::uint8_t kWordSize = 8;
constexpr std::uint64_t kCountSize = sizeof(runtime::Object);
constexpr std::uint64_t kCharLimit = 0x110000;

constexpr std::uint64_t alignUp(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) & ~(alignment - 1);
}

constexpr std::uint8_t tagWidth(std::size_t variantCount) {
  if (variantCount <= 1U << 8) return 1;
  return variantCount <= 1U << 16 ? 2 : 4;
}

// The values of a slot narrower than a word, from `first` up.
constexpr SpareValues spareFrom(TagSlot slot, std::uint64_t first) {
  return {slot, first, (std::uint64_t{1} << (8 * slot.width)) - first};
}

Layout scalarLayout(TypeKind kind) {
  const std::uint8_t size = bitWidth(kind) / 8;
  Layout layout{Representation::Scalar, size, size};
  layout.scalarParts = 1;
  if (kind == TypeKind::Bool) layout.spare = spareFrom({.width = size}, 2);
  if (kind == TypeKind::Char) layout.spare = spareFrom({.width = size}, kCharLimit);
  return layout;
}

Layout wordLayout(Representation representation, std::uint64_t numbersUsed = 0) {
  return {.representation = representation,
          .size = kWordSize,
          .alignment = kWordSize,
          .isTrivial = false,
          .scalarParts = 1,
          .spare = {{.width = kWordSize}, numbersUsed, kFirstAddress - numbersUsed}};
}

// A variant without fields is just its position, if that is no address.
bool hasCell(const Data& data, std::size_t variant) {
  return !data.variants[variant].fields.empty() || variant >= kFirstAddress;
}

}  // namespace

class Layouts::Calculator {
 public:
  explicit Calculator(const Program& program) : boxing(program), program_(program) {}

  const Layout& complete(TypeId type) {
    const Layout& layout = outline(type);
    while (!withoutCells_.empty()) {
      const TypeId boxed = withoutCells_.back();
      withoutCells_.pop_back();
      addCells(boxed, *layouts_[boxed]);
    }
    return layout;
  }

  Boxing boxing;

 private:
  // The fields of one variant, laid out.
  struct Packing {
    std::span<FieldLayout> fields;
    std::uint64_t end = 0;
    std::uint64_t alignment = 1;
    std::uint64_t scalarParts = 0;
    bool isTrivial = true;
    SpareValues spare;
  };

  // All but the cells, which wait because they may hold a type that is still being laid out.
  const Layout& outline(TypeId type) {
    if (const Layout* known = layouts_.grownTo(type)) return *known;
    Layout* layout = arena_.make(calculate(type));
    layout->mayNestDeeply = !layout->isTrivial && boxing.mayNestDeeply(type);
    return *(layouts_[type] = layout);
  }

  Layout calculate(TypeId id) {
    const Type type = program_.types[id];
    if (isScalar(type.kind)) return scalarLayout(type.kind);
    switch (type.kind) {
      case TypeKind::Array: return wordLayout(Representation::Array);
      // A stand-in, for generic code that is compiled once. Of a type that holds it in place, the
      // layout then tells only what the fields are, and that it is not trivial.
      case TypeKind::Parameter:
      case TypeKind::Projection:
      case TypeKind::Function: return wordLayout(Representation::Function);
      case TypeKind::Dyn: return wordLayout(Representation::Dyn);
      case TypeKind::Never:
      case TypeKind::Tuple: return record(type.arguments);
      case TypeKind::Data: return dataLayout(id, type.data());
      default: internalError("`{}` has no layout", typeName(program_, id));
    }
  }

  Layout dataLayout(TypeId type, DataId definition) {
    const Data& data = program_.data[definition];
    const std::size_t count = data.variants.size();
    if (boxing.isBoxed(definition)) {
      withoutCells_.push_back(type);
      std::size_t numbersUsed = count;
      while (numbersUsed != 0 && hasCell(data, numbersUsed - 1)) --numbersUsed;
      return wordLayout(Representation::Boxed, numbersUsed);
    }
    if (data.extension != nullptr)
      return record(program_.fieldTypes(type), data.extension->alignment);
    if (count <= 1) return record(count == 0 ? TypeList() : program_.fieldTypes(type));
    std::vector<Packing> variants = packAll(type, count, 0);
    if (const std::optional<Layout> layout = niche(variants)) return *layout;

    const TagSlot tag{.width = tagWidth(count)};
    Layout layout = overlay(Representation::Tagged, packAll(type, count, tag.width), tag.width);
    layout.tag = tag;
    layout.spare = spareFrom(tag, count);
    layout.scalarParts = std::max<std::uint64_t>(layout.scalarParts, 1);
    return layout;
  }

  Layout record(TypeList fields, std::uint64_t leastAlignment = 1) {
    const Packing packing = pack(fields, 0);
    Layout layout = overlay(Representation::Record, {&packing, 1}, leastAlignment);
    layout.spare = packing.spare;
    return layout;
  }

  std::optional<Layout> niche(std::span<const Packing> variants) {
    const auto takesSpace = [](const Packing& variant) { return variant.end != 0; };
    if (std::ranges::count_if(variants, takesSpace) != 1) return std::nullopt;
    const std::size_t payload = std::ranges::find_if(variants, takesSpace) - variants.begin();
    const std::size_t needed = payload + 1 == variants.size() ? payload : variants.size();
    const SpareValues spare = variants[payload].spare;
    if (spare.count < needed) return std::nullopt;

    Layout layout = overlay(Representation::Niche, variants);
    layout.tag = spare.slot;
    layout.payloadVariant = payload;
    layout.firstValue = spare.first;
    layout.valueCount = needed;
    layout.spare = {spare.slot, spare.first + needed, spare.count - needed};
    return layout;
  }

  // A value with room for any one of the variants.
  Layout overlay(Representation representation, std::span<const Packing> variants,
                 std::uint64_t leastAlignment = 1) {
    Layout layout{.representation = representation, .alignment = leastAlignment};
    const std::span<VariantLayout> layouts = arena_.list<VariantLayout>(variants.size());
    for (std::size_t i = 0; i < variants.size(); ++i) {
      layouts[i].fields = variants[i].fields;
      layout.size = std::max(layout.size, variants[i].end);
      layout.alignment = std::max(layout.alignment, variants[i].alignment);
      layout.scalarParts = std::max(layout.scalarParts, variants[i].scalarParts);
      layout.isTrivial &= variants[i].isTrivial;
    }
    layout.size = alignUp(layout.size, layout.alignment);
    layout.variants = layouts;
    return layout;
  }

  void addCells(TypeId type, Layout& layout) {
    const Data& data = program_.data[program_.types[type].data()];
    std::vector<std::uint32_t> withCells;
    for (std::uint32_t i = 0; i < data.variants.size(); ++i) {
      if (hasCell(data, i)) withCells.push_back(i);
    }
    layout.payloadVariant = withCells.front();
    if (withCells.size() > 1) layout.tag = {kCountSize, tagWidth(data.variants.size())};
    const std::span<VariantLayout> variants = arena_.list<VariantLayout>(data.variants.size());
    const TagSlot header = program_.is(type, KnownData::DynCell) ? kDynNumber : layout.tag;
    for (const std::uint32_t i : withCells) {
      const Packing cell = pack(program_.fieldTypes(type, i), kCountSize + header.width);
      const std::uint64_t alignment = std::max<std::uint64_t>(cell.alignment, kWordSize);
      variants[i] = {cell.fields, alignUp(cell.end, alignment), alignment};
    }
    layout.variants = variants;
  }

  std::vector<Packing> packAll(TypeId type, std::size_t count, std::uint64_t start) {
    std::vector<Packing> variants;
    variants.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      variants.push_back(pack(program_.fieldTypes(type, i), start));
    }
    return variants;
  }

  // Puts next the most strictly aligned field that needs no padding, or else the least aligned one.
  Packing pack(TypeList types, std::uint64_t start) {
    Packing packing{.fields = arena_.list<FieldLayout>(types.size()), .end = start};
    std::vector<std::vector<std::uint32_t>> byAlignment;  // Each in falling order of position.
    for (std::size_t i = types.size(); i-- > 0;) {
      const std::size_t level = std::countr_zero(outline(types[i]).alignment);
      byAlignment.resize(std::max(byAlignment.size(), level + 1));
      byAlignment[level].push_back(i);
    }
    for (std::size_t placed = 0; placed < types.size(); ++placed) {
      std::vector<std::uint32_t>* best = nullptr;
      for (std::size_t level = 0; level < byAlignment.size(); ++level) {
        const bool fits = std::cmp_greater_equal(std::countr_zero(packing.end), level);
        if (!byAlignment[level].empty() && (fits || best == nullptr)) best = &byAlignment[level];
      }
      packing.fields[best->back()] = append(packing, types[best->back()]);
      best->pop_back();
    }
    return packing;
  }

  FieldLayout append(Packing& packing, TypeId type) {
    const Layout& field = outline(type);
    const std::uint64_t offset = alignUp(packing.end, field.alignment);
    packing.end = offset + field.size;
    packing.alignment = std::max(packing.alignment, field.alignment);
    packing.scalarParts = std::min(packing.scalarParts + field.scalarParts, kMaxScalarParts + 1);
    packing.isTrivial &= field.isTrivial;
    if (field.spare.count > packing.spare.count) {
      packing.spare = field.spare;
      packing.spare.slot.offset += offset;
    }
    return {type, offset};
  }

  const Program& program_;
  Arena arena_;
  IdVector<TypeId, Layout*> layouts_;
  std::vector<TypeId> withoutCells_;
};

Layouts::Layouts(const Program& program) : calculator_(std::make_unique<Calculator>(program)) {}
Layouts::~Layouts() = default;

const Layout& Layouts::of(TypeId type) { return calculator_->complete(type); }
bool Layouts::isBoxed(DataId definition) { return calculator_->boxing.isBoxed(definition); }

}  // namespace sprout::ir
