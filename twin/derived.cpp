#include "twin/derived.h"

#include <set>

#include <fmt/format.h>

#include "frontend/ir/layout/containment.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/resolve/generics.h"

namespace sprout::twin {
namespace {

using ir::KnownTrait;

// Each comes before the one that it implies.
constexpr KnownTrait kDerivable[] = {KnownTrait::Show, KnownTrait::Json, KnownTrait::Hash,
                                     KnownTrait::Ord,  KnownTrait::Eq,   KnownTrait::Default};

using Bounds = std::vector<std::vector<ir::TraitId>>;  // Of each subject.

// What a derived trait may need of a type's arguments: its parameters, then their associated types.
std::vector<ir::TypeId> subjectsOf(const ir::Program& program, ir::DataId id) {
  const ir::TypeList parameters = program.identityArguments(program.data[id].generics);
  std::vector<ir::TypeId> subjects(parameters.begin(), parameters.end());
  ir::forEachTypeIn(program, id, [&](ir::TypeId written) {
    const ir::TypeId type = program.types.normalise(written);
    if (program.types.kind(type) == ir::TypeKind::Projection) subjects.push_back(type);
  });
  return subjects;
}

bool holdsWith(Context& context, const ir::Data& data, ir::TypeId self, ir::TypeList subjects,
               ir::TraitId trait, const Bounds& bounds) {
  ir::Program& program = context.program;
  const ir::Predicates written = program.predicatesOf(data.generics);
  std::vector<ir::Predicate> predicates(written.begin(), written.end());
  for (std::size_t index = 0; index < bounds.size(); ++index) {
    for (const ir::TraitId bound : bounds[index])
      predicates.push_back(predicateOn(program.types, subjects[index], bound));
  }
  const std::span<ir::TypeParameter> scope = program.arena.copy(data.generics);
  sema::openEnvironment(program, scope, predicates);
  const ir::TypeId bounded = program.types.withArguments(self, program.identityArguments(scope));
  return context.items.solver.prove(bounded, trait) == sema::Proof::Holds;
}

// Sprout asks whether the fields have the trait, where Rust needs bounds on the parameters. This
// finds the fewest that will do, if any will.
std::optional<Bounds> leastBounds(Context& context, ir::DataId id, ir::TypeList subjects,
                                  ir::TraitId trait) {
  const ir::Program& program = context.program;
  const ir::Data& data = program.data[id];
  const ir::TypeId self = program.types.data(id, program.identityArguments(data.generics));
  std::vector<ir::TraitId> all;
  for (const KnownTrait each : kDerivable) all.push_back(program.known(each));
  Bounds bounds(subjects.size(), all);
  if (!holdsWith(context, data, self, subjects, trait, bounds)) return std::nullopt;
  for (std::vector<ir::TraitId>& kept : bounds) {
    for (const ir::TraitId bound : all) {
      std::erase(kept, bound);
      if (!holdsWith(context, data, self, subjects, trait, bounds)) kept.push_back(bound);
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

Code writeDerivedTraits(Context& context, ir::DataId id, const syntax::Generics& written) {
  const ir::Program& program = context.program;
  const ir::Data& data = program.data[id];
  const auto traitName = [&](ir::TraitId trait) {
    return context.name(program.traits[trait].name);
  };
  Lines lines{fmt::format("{}<{}>, \"{}\", [", context.name(data.name),
                          context.parameterNames(data),
                          data.isEnum ? context.items.text(data.name) : "")};
  // The default variant comes first.
  for (std::uint32_t index = 0; index < data.variants.size(); ++index) {
    lines.insert(data.variants[index].isDefault ? lines.begin() + 1 : lines.end(),
                 "    " + describeVariant(context, {id, index}));
  }
  lines.emplace_back("]");

  const std::vector<ir::TypeId> subjects = subjectsOf(program, id);
  TypeSpeller speller(context, context.scope, data.span);
  for (const KnownTrait each : kDerivable) {
    const ir::TraitId trait = program.known(each);
    if (context.hasWrittenImpl(id, trait)) continue;
    const std::optional<Bounds> bounds = leastBounds(context, id, subjects, trait);
    if (!bounds) continue;
    Lines generics = context.parameters(written, ": rt::Value");
    Lines predicates = context.predicates(written.predicates);
    for (std::size_t index = 0; index < bounds->size(); ++index) {
      if (index >= generics.size() && (*bounds)[index].empty()) continue;
      Code& bounded = index < generics.size()
                          ? generics[index]
                          : predicates.emplace_back(speller.spell(subjects[index]) + ": rt::Value");
      for (const ir::TraitId bound : (*bounds)[index])
        bounded += " + rt::prelude::" + traitName(bound);
    }
    lines.back() += " " + traitName(trait) + "[" + join(generics) + "]";
    if (!predicates.empty()) lines.back() += ": [" + join(predicates) + "]";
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
