#include "twin/derived.h"

#include <set>

#include <fmt/format.h>

namespace sprout::twin {
namespace {

using ir::KnownTrait;

// Each comes before the one that it implies.
constexpr KnownTrait kDerivable[] = {KnownTrait::Show, KnownTrait::Json, KnownTrait::Hash,
                                     KnownTrait::Ord, KnownTrait::Eq};

using Bounds = std::vector<std::vector<ir::TraitId>>;  // Of each type parameter.

bool holdsWith(Context& context, const ir::Data& data, ir::TypeId self, ir::TraitId trait,
               const Bounds& bounds) {
  // The solver remembers its answers by the address of the scope, so each needs its own.
  const std::span<ir::TypeParameter> scope = context.program.arena.copy(data.generics);
  for (std::size_t index = 0; index < scope.size(); ++index)
    scope[index].bounds = context.program.arena.copy(bounds[index]);
  return context.items.solver.prove(self, trait, scope) == sema::Proof::Holds;
}

// Sprout asks whether the fields have the trait, where Rust needs bounds on the parameters. This
// finds the fewest that will do, if any will.
std::optional<Bounds> leastBounds(Context& context, ir::DataId id, ir::TraitId trait) {
  const ir::Program& program = context.program;
  const ir::Data& data = program.data[id];
  const ir::TypeId self = program.types.data(id, program.identityArguments(data.generics));
  std::vector<ir::TraitId> all;
  for (const KnownTrait each : kDerivable) all.push_back(program.known(each));
  Bounds bounds(data.generics.size(), all);
  if (!holdsWith(context, data, self, trait, bounds)) return std::nullopt;
  for (std::vector<ir::TraitId>& kept : bounds) {
    for (const ir::TraitId bound : all) {
      std::erase(kept, bound);
      if (!holdsWith(context, data, self, trait, bounds)) kept.push_back(bound);
    }
  }
  return bounds;
}

Code describeVariant(const Context& context, sema::VariantId id) {
  constexpr std::string_view kShapes[] = {"Unit", "Positional", "Named"};
  const ir::Data& data = context.program.data[id.data];
  const ir::Variant& variant = data.variants[id.index];
  const auto pattern = [&](char side) {
    Lines parts;
    for (const ir::FieldDefinition& field : variant.fields) {
      const Code name = field.name ? context.name(field.name) : std::to_string(parts.size());
      parts.push_back(fmt::format("{}: __{}{}", name, side, parts.size()));
    }
    return (data.isEnum ? "Self::" + context.name(variant.name) : "Self") +
           (variant.style == ir::FieldStyle::None ? context.marker(&id)
                                                  : " { " + join(parts) + " }");
  };
  Lines fields;
  for (const ir::FieldDefinition& field : variant.fields) {
    fields.push_back(fmt::format("\"{0}\" __a{1} __b{1}",
                                 field.name ? context.items.text(field.name) : "", fields.size()));
  }
  return fmt::format("{} \"{}\" {} ({}) ({}) [{}]", context.numberOf(id),
                     context.items.text(variant.name),
                     kShapes[static_cast<std::size_t>(variant.style)], pattern('a'), pattern('b'),
                     join(fields, " "));
}

}  // namespace

Code writeDerivedTraits(Context& context, ir::DataId id) {
  const ir::Program& program = context.program;
  const ir::Data& data = program.data[id];
  const auto traitName = [&](ir::TraitId trait) {
    return context.name(program.traits[trait].name);
  };
  Lines lines{fmt::format("{}<{}>, \"{}\", [", context.name(data.name),
                          context.parameterNames(data),
                          data.isEnum ? context.items.text(data.name) : "")};
  for (std::uint32_t index = 0; index < data.variants.size(); ++index)
    lines.push_back("    " + describeVariant(context, {id, index}));
  lines.emplace_back("]");

  for (const KnownTrait each : kDerivable) {
    const ir::TraitId trait = program.known(each);
    if (context.hasWrittenImpl(id, trait)) continue;
    const std::optional<Bounds> bounds = leastBounds(context, id, trait);
    if (!bounds) continue;
    Lines generics;
    for (const ir::TypeParameter& parameter : data.generics) {
      Code bounded = context.name(parameter.name) + ": rt::Value";
      for (const ir::TraitId bound : (*bounds)[generics.size()])
        bounded += " + rt::prelude::" + traitName(bound);
      generics.push_back(bounded);
    }
    lines.back() += " " + traitName(trait) + "[" + join(generics) + "]";
  }
  return "rt::derive! " + braces(lines);
}

Lines writeDerivedTuples(const ir::Program& program) {
  constexpr std::size_t kLongestInPrelude = 3;
  std::set<std::size_t> lengths;
  for (std::size_t index = 0; index < program.types.size(); ++index) {
    const ir::Type type = program.types[ir::TypeId(index)];
    if (type.kind == ir::TypeKind::Tuple && type.arguments.size() > kLongestInPrelude)
      lengths.insert(type.arguments.size());
  }
  Lines lines;
  for (const std::size_t length : lengths) {
    Lines fields;
    while (fields.size() < length)
      fields.push_back(fmt::format("__T{0} __a{0} __b{0}", fields.size()));
    lines.push_back("rt::derive_tuple!(" + join(fields, " ") + ");");
  }
  return lines;
}

}  // namespace sprout::twin
