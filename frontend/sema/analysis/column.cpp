#include "frontend/sema/analysis/column.h"

#include <algorithm>

#include <fmt/core.h>

namespace sprout::sema {
namespace {

using ir::TypeKind;
using ir::WideInteger;

std::string joinedByCommas(std::span<const std::string> parts) {
  std::string out;
  for (const std::string& part : parts) out += (out.empty() ? "" : ", ") + part;
  return out;
}

}  // namespace

Column::Column(const ir::Program& program, ir::TypeId type,
               std::span<const ir::Pattern* const> patterns)
    : program_(program), type_(type) {
  const TypeKind kind = program.types.kind(type);
  if (kind == TypeKind::Array) {
    kind_ = Kind::Lengths;
    measureArrays(patterns);
  } else if (program.is(type, ir::KnownData::String)) {
    kind_ = Kind::Texts;
  } else {
    kind_ = ir::isScalar(kind) ? Kind::Values : Kind::Variants;
  }
  HashMap<std::string_view, std::size_t> texts;
  taken_.reserve(patterns.size());
  for (const ir::Pattern* pattern : patterns) {
    if (const auto* range = pattern->as<ir::RangePattern>()) {
      taken_.push_back({ir::integerValue(kind, range->low), ir::integerValue(kind, range->high)});
    } else if (const auto* variant = pattern->as<ir::VariantPattern>()) {
      taken_.push_back({variant->variant, variant->variant});
    } else if (const auto* array = pattern->as<ir::ArrayPattern>()) {
      const std::size_t length = array->elements.size();
      taken_.push_back({length, array->rest != nullptr ? last_ : length});
    } else {
      const std::size_t number =
          texts.try_emplace(pattern->as<ir::TextPattern>()->bytes, last_).first->second;
      last_ = texts.size();
      taken_.push_back({number, number});
    }
  }
  cut(wholeDomain());
}

void Column::measureArrays(std::span<const ir::Pattern* const> patterns) {
  std::size_t frontCount = 0;
  for (const ir::Pattern* pattern : patterns) {
    const ir::ArrayPattern& array = *pattern->as<ir::ArrayPattern>();
    if (array.rest == nullptr) {
      last_ = std::max(last_, array.elements.size() + 1);
    } else {
      frontCount = std::max<std::size_t>(frontCount, array.frontCount);
      backCount_ = std::max(backCount_, array.elements.size() - array.frontCount);
    }
  }
  last_ = std::max(last_, frontCount + backCount_);
}

std::vector<Interval> Column::wholeDomain() const {
  const ir::Type type = program_.types[type_];
  if (type.kind == TypeKind::Char) return {{0, 0xd7ff}, {0xe000, ir::highestValue(type.kind)}};
  if (type.kind == TypeKind::Bool) return {{0, 0}, {1, 1}};
  if (kind_ == Kind::Values) return {{ir::lowestValue(type.kind), ir::highestValue(type.kind)}};
  if (kind_ != Kind::Variants || type.kind == TypeKind::Tuple) return {{0, last_}};
  return {{0, WideInteger{program_.data[type.data()].variants.size()} - 1}};
}

void Column::cut(std::span<const Interval> domain) {
  std::vector<WideInteger> starts;
  for (const Interval& interval : taken_) {
    starts.push_back(interval.low);
    starts.push_back(interval.high + 1);
  }
  // Arrays of different lengths have different parts.
  for (std::size_t length = 0; kind_ == Kind::Lengths && length <= last_; ++length) {
    starts.push_back(length);
  }
  std::ranges::sort(starts);
  for (Interval rest : domain) {
    for (const WideInteger start : starts) {
      if (start <= rest.low || start > rest.high) continue;
      pieces_.push_back({rest.low, start - 1});
      rest.low = start;
    }
    if (rest.low <= rest.high) pieces_.push_back(rest);
  }
}

std::pair<std::size_t, std::size_t> Column::piecesOf(std::size_t index) const {
  const auto position = [&](WideInteger low) -> std::size_t {
    return std::ranges::lower_bound(pieces_, low, {}, &Interval::low) - pieces_.begin();
  };
  return {position(taken_[index].low), position(taken_[index].high + 1)};
}

ir::TypeList Column::fieldTypes(Interval piece) const {
  return kind_ == Kind::Variants ? program_.fieldTypes(type_, piece.low) : ir::TypeList();
}

std::size_t Column::arity(Interval piece) const {
  return kind_ == Kind::Lengths ? static_cast<std::size_t>(piece.low) : fieldTypes(piece).size();
}

const ir::Pattern* Column::part(const ir::Pattern& pattern, Interval piece,
                                std::size_t index) const {
  if (kind_ == Kind::Variants) return pattern.as<ir::VariantPattern>()->fields[index];
  const ir::ArrayPattern& array = *pattern.as<ir::ArrayPattern>();
  if (index < array.frontCount) return array.elements[index];
  const std::size_t skipped = arity(piece) - array.elements.size();
  return index < array.frontCount + skipped ? nullptr : array.elements[index - skipped];
}

std::string Column::describe(Interval piece, std::span<const std::string> parts) const {
  switch (kind_) {
    case Kind::Texts: return "_";
    case Kind::Variants: return describeVariant(piece.low, parts);
    case Kind::Values:
      if (piece.low == piece.high) return describeValue(piece.low);
      return describeValue(piece.low) + "..=" + describeValue(piece.high);
    case Kind::Lengths: break;
  }
  std::vector<std::string> elements(parts.begin(), parts.end());
  if (piece.low == last_) elements.insert(elements.end() - backCount_, "..");
  return "[" + joinedByCommas(elements) + "]";
}

std::string Column::describeValue(WideInteger value) const {
  const TypeKind kind = program_.types.kind(type_);
  const auto bits = static_cast<std::uint64_t>(value);
  if (kind == TypeKind::Bool) return value != 0 ? "true" : "false";
  if (kind == TypeKind::Char) {
    const bool isPlain = value >= ' ' && value <= '~' && value != '\'' && value != '\\';
    return isPlain ? fmt::format("'{}'", static_cast<char>(bits))
                   : fmt::format("'\\u{{{:x}}}'", bits);
  }
  if (ir::bitWidth(kind) > 8 && value != 0) {
    if (value == ir::lowestValue(kind)) return ir::typeName(program_, type_) + "::MIN";
    if (value == ir::highestValue(kind)) return ir::typeName(program_, type_) + "::MAX";
  }
  return value < 0 ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
}

std::string Column::describeVariant(std::uint32_t position,
                                    std::span<const std::string> parts) const {
  const ir::Type type = program_.types[type_];
  if (type.kind == TypeKind::Tuple) {
    return "(" + joinedByCommas(parts) + (parts.size() == 1 ? ",)" : ")");
  }
  const ir::Data& data = program_.data[type.data()];
  const ir::Variant& variant = data.variants[position];
  std::string name(program_.symbols.text(data.isEnum ? variant.name : data.name));
  if (data.isEnum && !program_.is(type_, ir::KnownData::Option) &&
      !program_.is(type_, ir::KnownData::Result)) {
    name = fmt::format("{}::{}", program_.symbols.text(data.name), name);
  }
  if (variant.style == ir::FieldStyle::None) return name;
  if (variant.style == ir::FieldStyle::Positional) return name + "(" + joinedByCommas(parts) + ")";
  std::vector<std::string> fields;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i] == "_") continue;
    fields.push_back(
        fmt::format("{}: {}", program_.symbols.text(variant.fields[i].name), parts[i]));
  }
  if (fields.size() < parts.size() || fields.empty()) fields.emplace_back("..");
  return name + " { " + joinedByCommas(fields) + " }";
}

}  // namespace sprout::sema
