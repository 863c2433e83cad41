#include "twin/dyn_types.h"

#include <algorithm>

#include <fmt/format.h>

#include "frontend/ir/dyn_types.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/traits/dyn_rules.h"

namespace sprout::twin {
namespace {

class DynWriter {
 public:
  DynWriter(Context& context, ir::TraitId trait, ir::ModuleId module)
      : context_(context),
        program_(context.program),
        span_(program_.traits[trait].span),
        scope_{module},
        traitId_(trait) {
    const ir::TypeList own = program_.identityArguments(program_.traits[trait].generics);
    std::vector<ir::TypeId> parameters(own.begin() + 1, own.end());
    for (std::size_t left = ir::openAssociatedTypes(program_, trait).size(); left > 0; --left)
      parameters.push_back(parameter(parameters.size() + 1, fmt::format("DynItem{}", left)));
    dyn_ = program_.types.dyn(trait, parameters);
    held_ = parameter(0, "DynHeld");

    const Code names = joinEach(parameters, [&](ir::TypeId each) { return spell(each); });
    for (const ir::TypeId each : parameters) generics_ += spell(each) + ": rt::Value, ";
    struct_ = dynStructName(trait) + "<" + names + ">";
    methods_ = fmt::format("__Methods{}<{}>", trait.index, names);
    demands_ = predicates(sema::demandsOfDyn(program_, dyn_));
  }

  Lines write() {
    Lines declarations;
    Lines entries;
    const std::vector<ir::Instance> table = ir::methodTableOf(program_, dyn_, dyn_);
    const std::vector<ir::Instance> heldTable = ir::methodTableOf(program_, dyn_, held_);
    for (std::size_t slot = 0; slot < table.size(); ++slot) {
      if (isHidden(table[slot])) continue;
      const Code receiver =
          changesReceiver(table[slot]) ? "&self, __place: &mut " + struct_ : "&self";
      const Code head = signature(table[slot], fmt::format("__slot{}", slot), receiver);
      declarations.push_back(head + ";");
      entries.push_back(head + " " + entryBody(heldTable[slot]));
    }
    const Code name = dynStructName(traitId_);
    Lines out{
        "#[derive(Clone, Copy)]",
        fmt::format("pub struct {}<{}>(&'static dyn {});", name, generics_, methods_),
        fmt::format("pub trait __Methods{}<{}>: 'static {}", traitId_.index, generics_,
                    braces(declarations)),
        fmt::format("impl<{}{}: rt::Value> {} for {} where {}{} {}", generics_, spell(held_),
                    methods_, spell(held_), demands_,
                    predicates(ir::dynBounds(program_, dyn_, held_)), braces(entries)),
        fmt::format(
            "impl<{}> {} {{ pub fn __of(value: impl {}) -> Self {{ Self(rt::leak(value)) }} }}",
            generics_, struct_, methods_)};
    const std::vector<ir::Predicate> own = ir::dynBounds(program_, dyn_, dyn_);
    for (const ir::Predicate& bound : ir::withSuperBounds(program_, own)) {
      if (!bound.associated && bound.trait != program_.known(ir::KnownTrait::Sized))
        out.push_back(impl(normalised(bound), table));
    }
    return out;
  }

 private:
  ir::TypeId parameter(std::uint32_t index, const std::string& name) {
    return program_.types.parameter(index, program_.symbols.intern(name));
  }
  Code spell(ir::TypeId type) {
    return TypeSpeller(context_, scope_, span_).spell(program_.types.normalise(type));
  }
  Code spell(const ir::Predicate& bound) {
    return TypeSpeller(context_, scope_, span_).spellBound(bound);
  }
  ir::Predicate normalised(const ir::Predicate& bound) const {
    return mapTypes(program_.types, bound,
                    [&](auto type) { return program_.types.normalise(type); });
  }

  Code predicates(ir::Predicates all) {
    Code code;
    for (const ir::Predicate& each : all)
      code += spell(each.self()) + ": " + spell(normalised(each)) + ", ";
    return code;
  }

  bool isHidden(ir::Instance method) const {
    const ir::Function& member = program_.functions[method.function];
    return member.visibleIn && context_.items.isStandard(member.module);
  }
  bool changesReceiver(ir::Instance method) const {
    return program_.functions[method.function].parameters.front().isLent;
  }

  Code signature(ir::Instance method, const Code& name, const Code& receiver) {
    const ir::Function& member = program_.functions[method.function];
    Lines parameters{receiver};
    for (const auto [type, isLent] : member.parameters.subspan(1)) {
      parameters.push_back(fmt::format("__a{}: {}{}", parameters.size(), isLent ? "&mut " : "",
                                       spell(program_.types.substitute(type, method.arguments))));
    }
    return "fn " + name + "(" + join(parameters) + ") -> " +
           spell(program_.types.substitute(member.result, method.arguments));
  }

  Code arguments(ir::Instance method, const Code& receiver) const {
    Lines all{receiver};
    for (std::size_t i = 1; i < program_.functions[method.function].parameters.size(); ++i)
      all.push_back(fmt::format("__a{}", i));
    return "(" + join(all) + ")";
  }

  // A change is made to a copy, which then takes the place of the old value.
  Code entryBody(ir::Instance method) {
    const ir::Predicate trait{{program_.functions[method.function].trait, method.arguments}};
    const Code callee =
        "<Self as " + spell(trait) + ">::" + context_.functionName(method.function, span_);
    if (!changesReceiver(method)) return "{ " + callee + arguments(method, "*self") + " }";
    return braces(Lines{"let mut __copy = *self;",
                        "let __result = " + callee + arguments(method, "&mut __copy") + ";",
                        "__place.0 = rt::leak(__copy);", "__result"});
  }

  Code impl(const ir::Predicate& trait, std::span<const ir::Instance> table) {
    Lines members;
    for (const ir::AssociatedTypeId id : program_.traits[trait.trait].associatedTypes) {
      members.push_back("type " + context_.name(program_.associatedTypes[id].name) + " = " +
                        spell(program_.types.projection(id, trait.arguments)) + ";");
    }
    for (const ir::FunctionId id : program_.traits[trait.trait].members) {
      const ir::Instance method{id, trait.arguments};
      const auto slot = std::ranges::find(table, method);
      if (slot == table.end() || isHidden(method)) continue;
      const bool changes = changesReceiver(method);
      members.push_back(fmt::format(
          "{} {{ <dyn {} as {}>::__slot{}{} }}",
          signature(method, context_.functionName(id, span_), changes ? "&mut self" : "self"),
          methods_, methods_, slot - table.begin(),
          arguments(method, changes ? "self.0, self" : "self.0")));
    }
    if (trait.trait == program_.known(ir::KnownTrait::Show))
      members.emplace_back("rt::format_as_text!();");
    return fmt::format("impl<{}> {} for {} where {} {}", generics_, spell(trait), struct_, demands_,
                       braces(members));
  }

  Context& context_;
  ir::Program& program_;
  Span span_;
  sema::Scope scope_;
  ir::TraitId traitId_;
  ir::TypeId dyn_;   // With a parameter for each of its arguments.
  ir::TypeId held_;  // A parameter for any type behind it.
  Code generics_;
  Code struct_;
  Code methods_;
  Code demands_;
};

}  // namespace

Code dynStructName(ir::TraitId trait) { return fmt::format("__Dyn{}", trait.index); }

Lines writeDynTypes(Context& context, ir::TraitId trait, ir::ModuleId module) {
  return context.isUsedAsDyn(trait) ? DynWriter(context, trait, module).write() : Lines();
}

}  // namespace sprout::twin
