// Variables, and the places inside them.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kLongestPath = 3;

class PlaceSearch {
 public:
  PlaceSearch(Generator& g, Access access, const TypeTest& test)
      : g_(g), access_(access), test_(test) {}

  std::optional<Place> inside(std::size_t index) {
    Variable& variable = g_.scope[index];
    const bool keepsLength = access_ == Access::Write && variable.pinned > 0;
    const Place whole{variable.name, variable.type, index, {}, variable.name + "."};
    std::optional<Place> place =
        keepsLength ? element(whole, kLongestPath) : at(whole, kLongestPath);
    if (place)
      variable.wasRead =
          access_ == Access::Read && (g_.context().focusType || place->code == variable.name);
    return place;
  }

 private:
  std::optional<Place> at(const Place& place, int stepsLeft) {
    const bool prefersPart = g_.random.percent(g_.context().focusType ? 45 : 25);
    if (!prefersPart && test_(place.type)) return place;
    std::optional<Place> part;
    if (stepsLeft > 0) {
      const bool isIndexed = place.type->kind == Kind::Array || is(place.type, "Map");
      part = isIndexed ? element(place, stepsLeft) : field(place, stepsLeft);
    }
    return !part && prefersPart && test_(place.type) ? place : part;
  }

  std::optional<Place> field(const Place& owner, int stepsLeft) {
    if (owner.type->data != nullptr && owner.type->data->isEnum) return {};
    for (const Variant& variant : variantsOf(owner.type)) {
      const std::uint64_t start = g_.random.below(8);
      for (std::size_t tried = 0; tried < variant.fields.size(); ++tried) {
        const std::size_t index = (start + tried) % variant.fields.size();
        Place place = owner;
        place.code += "." + variant.fieldName(index);
        if (place.code.find('[') == Code::npos) place.fixedPart = place.code + ".";
        place.type = variant.fields[index];
        if (auto found = at(place, stepsLeft - 1)) return found;
      }
    }
    return {};
  }

  std::optional<Place> element(const Place& owner, int stepsLeft) {
    Place place = owner;
    place.type = owner.type->arguments.back();
    if (owner.type->kind == Kind::Array) {
      place.code += cat(
          {"[", index(owner, place.checks),
           g_.context().mayCrossBoundary && g_.random.percent(60) ? " + 9 * past as i64]" : "]"});
    } else if (const Type& keyType = owner.type->arguments.front(); keyType->kind <= Kind::String) {
      const Code key = scalarLiteral(g_, expected(keyType));
      place.checks.push_back(cat({owner.code, ".contains_key(", key, ")"}));
      place.code += cat({"[", key, "]"});
    } else {
      return {};
    }
    return at(place, stepsLeft - 1);
  }

  Code index(const Place& array, std::vector<Code>& checks) {
    const Variable& root = g_.scope[array.variable];
    const bool isWhole = array.code == root.name;
    Code chosen = std::to_string(g_.random.oneOf({0, 0, 0, 0, 1}));
    for (const Variable& candidate : g_.scope) {
      if (candidate.hidden > 0 || candidate.type != kI64) continue;
      if (isWhole && candidate.indexInto == array.variable && g_.random.percent(85)) {
        return candidate.name;
      }
      if ((candidate.isSmall || candidate.indexInto) && g_.random.percent(50)) {
        chosen = candidate.name;
      }
    }
    const bool isLiteral = chosen.size() == 1;
    if (isWhole && root.minLength > 0) {
      if (!isLiteral) return cat({chosen, " % ", std::to_string(root.minLength)});
      chosen = std::to_string(g_.random.below(root.minLength));
    } else if (isLiteral && g_.random.percent(15)) {
      checks.push_back(cat({"!", array.code, ".is_empty()"}));
      return array.code + ".len() - 1";
    } else if (!g_.sometimes(Feature::Panics, 10)) {
      checks.push_back(cat({chosen, " < ", array.code, ".len()"}));
    }
    return g_.sometimes(Feature::SideEffects, 10) ? cat({"noted(", chosen, ")"}) : chosen;
  }

  Generator& g_;
  Access access_;
  const TypeTest& test_;
};

}  // namespace

std::vector<std::size_t> usableVariables(Generator& g, Access access) {
  std::vector<std::size_t> usable;
  const bool writes = access == Access::Write;
  for (std::size_t i = g.scope.size(); i-- > (writes ? g.context().firstWritable : 0);) {
    const Variable& variable = g.scope[i];
    if (variable.hidden == 0 && (!writes || (variable.isMutable && variable.frozen == 0))) {
      usable.push_back(i);
    }
  }
  if (g.random.percent(60)) g.random.shuffle(usable);
  const auto focus = std::ranges::find(usable, g.scope.preferred());
  if (g.context().focusType && focus != usable.end() && g.random.percent(55))
    std::iter_swap(usable.begin(), focus);
  return usable;
}

std::optional<Place> findPlace(Generator& g, Access access, const TypeTest& test) {
  PlaceSearch search(g, access, test);
  for (const std::size_t variable : usableVariables(g, access)) {
    if (auto place = search.inside(variable)) return place;
  }
  return {};
}

std::optional<Place> findPlaceIn(Generator& g, std::size_t variable, const TypeTest& test) {
  return PlaceSearch(g, Access::Read, test).inside(variable);
}

bool overlap(const Place& a, const Place& b) {
  return a.fixedPart.starts_with(b.fixedPart) || b.fixedPart.starts_with(a.fixedPart);
}

Code checked(Generator& g, const std::vector<Code>& checks, Code code, const Type& type) {
  if (checks.empty()) return code;
  Code test = checks.front();
  for (std::size_t i = 1; i < checks.size(); ++i) test += " && " + checks[i];
  if (!type) return cat({"if ", test, " ", braced(code), "\n"});
  return cat({"if ", test, " ", bracedValue(code), " else ", bracedValue(leaf(g, expected(type)))});
}

}  // namespace sprout::difftest::generate
