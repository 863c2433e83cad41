#include "codegen/match/demands.h"

#include "frontend/ir/walk.h"

namespace sprout::codegen::match {

std::size_t Path::hash() const {
  const std::uint64_t position = (std::uint64_t{variant} << 32) | index;
  return mixHash(mixHash(parent.index, static_cast<std::uint64_t>(step) << 32), position);
}

bool bindsAnything(const ir::Pattern& pattern) {
  bool binds = false;
  ir::forEachBinding(pattern, [&](ir::LocalId /*local*/) { binds = true; });
  return binds;
}

PathId Demands::intern(Path path) {
  const auto [entry, isNew] = paths_.try_emplace(path);
  if (isNew) entry.value() = graph_.paths.add(path);
  return entry->second;
}

std::size_t Demands::variantCount(ir::TypeId type) const {
  const ir::Type shape = program_.types[type];
  return shape.kind == ir::TypeKind::Data ? program_.data[shape.data()].variants.size() : 1;
}

void Demands::addWhole(const ir::Pattern& pattern, std::vector<Demand>& out) {
  add(intern({}), pattern, out);
}

void Demands::add(PathId path, const ir::Pattern& pattern, std::vector<Demand>& out) {
  if (const auto* binding = pattern.as<ir::BindingPattern>()) {
    if (binding->inner != nullptr) add(path, *binding->inner, out);
  } else if (pattern.as<ir::VariantPattern>() != nullptr && variantCount(pattern.type) == 1) {
    addParts({path, &pattern}, out);
  } else if (pattern.as<ir::WildcardPattern>() == nullptr) {
    out.push_back({path, &pattern});
  }
}

void Demands::addParts(Demand demand, std::vector<Demand>& out) {
  if (const auto* variant = demand.pattern->as<ir::VariantPattern>()) {
    for (std::uint32_t i = 0; i < variant->fields.size(); ++i) {
      add(intern({demand.path, Path::Step::Field, variant->variant, i}), *variant->fields[i], out);
    }
  } else if (const auto* array = demand.pattern->as<ir::ArrayPattern>()) {
    const auto count = static_cast<std::uint32_t>(array->elements.size());
    for (std::uint32_t i = 0; i < count; ++i) {
      const Path path = i < array->frontCount
                            ? Path{demand.path, Path::Step::FromFront, 0, i}
                            : Path{demand.path, Path::Step::FromBack, 0, count - i};
      add(intern(path), *array->elements[i], out);
    }
  }
}

Test Demands::testFor(Demand demand) const {
  const ir::Pattern& pattern = *demand.pattern;
  if (const auto* variant = pattern.as<ir::VariantPattern>()) {
    return {Test::Of::Variant, demand.path, {{variant->variant, variant->variant}}};
  }
  if (const auto* range = pattern.as<ir::RangePattern>()) {
    const ir::TypeKind kind = program_.types.kind(pattern.type);
    return {Test::Of::Number,
            demand.path,
            {{orderedBits(kind, range->low), orderedBits(kind, range->high)}}};
  }
  if (const auto* array = pattern.as<ir::ArrayPattern>()) {
    const std::uint64_t least = array->elements.size();
    return {Test::Of::Length, demand.path, {{least, array->rest != nullptr ? INT64_MAX : least}}};
  }
  return {Test::Of::Text, demand.path, {{.text = pattern.as<ir::TextPattern>()->bytes}}};
}

}  // namespace sprout::codegen::match
