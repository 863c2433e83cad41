// Type parameters and bounds. Rust's associated types have no defaults, so a bound names those that
// Sprout assumes.
#include <algorithm>

#include "frontend/sema/resolve/type_resolver.h"
#include "twin/context.h"

namespace sprout::twin {

Code Context::bound(const syntax::Path& trait, const Code& subject) const {
  const syntax::PathSegment& last = trait.segments.back();
  const ir::Trait& declared = program.traits[sema::TypeResolver(items, scope).resolveTrait(trait)];
  Lines parts;
  // A default is spelled at these, each of which stands for a piece of text.
  std::vector<ir::TypeId> arguments;
  const auto addArgument = [&](const Code& text) {
    arguments.push_back(program.types.parameter(0, program.symbols.intern(" " + text)));
  };
  addArgument(subject);
  for (const syntax::Type* argument : last.arguments)
    addArgument(parts.emplace_back(type(*argument)));
  for (const ir::TypeParameter& omitted : declared.generics.subspan(arguments.size()))
    arguments.push_back(program.types.substituteAsWritten(omitted.defaultType, arguments));

  for (const syntax::TypeBinding& binding : last.bindings)
    parts.push_back(name(binding.name) + " = " + type(*binding.type));
  for (const ir::AssociatedTypeId id : declared.associatedTypes) {
    const ir::AssociatedType& member = program.associatedTypes[id];
    const auto isMember = [&](const auto& each) { return each.name.symbol == member.name; };
    if (!member.value || std::ranges::any_of(last.bindings, isMember)) continue;
    if (subject.empty() && program.types[member.value].hasParameter)
      refuse(trait.span, "Rust cannot name the default of an `impl Trait`");
    const ir::TypeId value = program.types.substituteAsWritten(member.value, arguments);
    parts.push_back(name(member.name) + " = " + TypeSpeller(*this, scope, trait.span).spell(value));
  }

  std::vector<syntax::PathSegment> bare(trait.segments.begin(), trait.segments.end());
  bare.back().arguments = {};
  return segments(bare) + (parts.empty() ? "" : "<" + join(parts) + ">");
}

Code Context::bounds(std::span<const syntax::Bound> written, const Code& subject) const {
  Code code;
  for (const syntax::Bound& each : written) {
    if (!each.relaxed) code += " + " + bound(each.trait, subject);
  }
  return code;
}

Lines Context::parameters(const syntax::Generics& generics, std::string_view leastBound) const {
  Lines list;
  for (const syntax::TypeParameter& each : generics.parameters) {
    list.push_back(name(each.name).append(leastBound) + bounds(each.bounds, name(each.name)) +
                   (each.defaultType != nullptr ? " = " + type(*each.defaultType) : ""));
  }
  return list;
}

Lines Context::predicates(std::span<const syntax::WherePredicate> written) const {
  Lines list;
  for (const syntax::WherePredicate& each : written) {
    const Code subject = type(*each.subject);
    list.push_back(subject + ": rt::Value" + bounds(each.bounds, subject));
  }
  return list;
}

}  // namespace sprout::twin
