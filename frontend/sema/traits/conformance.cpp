#include "frontend/sema/traits/conformance.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frontend/base/support/small_vector.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/traits/unmet.h"
#include "frontend/syntax/lex/identifier.h"

namespace sprout::sema {
namespace {

bool listsTrait(std::span<const ir::TraitId> traits, ir::TraitId trait) {
  return std::ranges::find(traits, trait) != traits.end();
}

class ConformanceChecker {
 public:
  ConformanceChecker(ir::Program& program, TraitSolver& solver, const ir::Impl& impl,
                     Diagnostics& diagnostics)
      : program_(program),
        solver_(solver),
        impl_(impl),
        trait_(program.traits[impl.trait]),
        diagnostics_(diagnostics) {}

  void checkMembers() {
    if (impl_.isDerived) return checkParts();
    std::vector<ir::FunctionId> missing;
    for (std::size_t i = 0; i < trait_.members.size(); ++i) {
      const ir::Function& declared = program_.functions[trait_.members[i]];
      if (impl_.members[i]) {
        checkMember(trait_.members[i], impl_.members[i]);
      } else if (declared.kind == ir::FunctionKind::Required) {
        missing.push_back(trait_.members[i]);
      }
    }
    if (!missing.empty()) reportMissing(missing);
  }

  void checkSupertraits() {
    for (const ir::Predicate& written : trait_.superBounds) {
      const ir::Predicate bound = substitute(program_.types, written, impl_.arguments);
      if (!fails(bound)) continue;
      // A missing indirect supertrait is reported at the impl of the trait in between.
      const bool isIndirect = std::ranges::any_of(trait_.supertraits, [&](ir::TraitId other) {
        return listsTrait(program_.traits[other].supertraits, bound.trait);
      });
      if (!isIndirect || bound.arguments.size() > 1 || bound.associated) reportSupertrait(bound);
    }
  }

  // The first of the trait's own predicates is the one that this impl makes true.
  void checkTraitArguments() {
    for (const ir::Predicate& written : program_.predicatesOf(trait_.generics).subspan(1))
      require(written, text(trait_.name));
  }

  void checkAssociatedTypes() {
    const bool mayBeMoveOnly =
        program_.moveOnly.isMoveOnly(headerOf(program_.types, impl_.traitRef()), impl_.generics);
    for (std::size_t i = 0; i < trait_.associatedTypes.size(); ++i) {
      const ir::AssociatedType& member = program_.associatedTypes[trait_.associatedTypes[i]];
      const ir::TypeId value = program_.types.normalise(impl_.associatedTypes[i]);
      for (const ir::Predicate& written : member.bounds)
        require(written, fmt::format("{}::{}", text(trait_.name), text(member.name)));
      if (mayBeMoveOnly || !program_.moveOnly.isMoveOnly(value, impl_.generics)) continue;
      diagnostics_
          .report(Diag::InvalidAssociatedType, impl_.span, "`{}` cannot be the move-only type `{}`",
                  text(member.name), ir::typeName(program_, value))
          .note("generic code may copy the associated types of any type that it may copy");
    }
  }

 private:
  std::string_view text(Symbol name) const { return program_.symbols.text(name); }
  bool isStandard() const { return program_.modules[trait_.module].isStandard; }

  void checkParts() {
    const ir::Data& data = program_.data[program_.types[impl_.self].data()];
    if (data.isEnum && impl_.trait == program_.known(ir::KnownTrait::Default)) {
      if (std::ranges::none_of(data.variants, &ir::Variant::isDefault))
        reportMissing(trait_.members);
      return;
    }
    if (data.extension != nullptr || program_.moveOnly.isMoveOnly(impl_.self, impl_.generics))
      return reportMissing(trait_.members.first(1));
    for (std::uint32_t variant = 0; variant < data.variants.size(); ++variant) {
      for (const ir::TypeId part : program_.fieldTypes(impl_.self, variant)) {
        const ir::Predicate bound = predicateOn(program_.types, part, impl_.trait);
        if (fails(bound))
          return reportUnmet(diagnostics_, program_, solver_, bound, impl_.span, text(data.name));
      }
    }
  }

  // An associated type of a trait that does not hold is no second mistake.
  bool fails(const ir::Predicate& bound) {
    return solver_.prove(bound) == Proof::Fails &&
           (!bound.associated || solver_.prove({ir::TraitRef(bound)}) != Proof::Fails);
  }

  void require(const ir::Predicate& written, std::string_view user) {
    const ir::Predicate bound = substitute(program_.types, written, impl_.arguments);
    if (fails(bound)) reportUnmet(diagnostics_, program_, solver_, bound, impl_.span, user);
  }

  // The member's own type parameters with their bounds, as in `<T: Show>`. One that has the name of
  // a parameter of the impl is renamed, in `arguments` too.
  std::string ownGenerics(const ir::Function& function, std::span<ir::TypeId> arguments) const {
    const std::size_t first = program_.inheritedCount(function);
    const auto isIn = [](ir::Generics generics, Symbol name) {
      return std::ranges::find(generics, name, &ir::TypeParameter::name) != generics.end();
    };
    for (std::size_t i = first; i < arguments.size(); ++i) {
      const ir::TypeParameter& parameter = function.generics[i];
      Symbol name = parameter.name;
      for (int number = 2;
           isIn(impl_.generics, name) || (name != parameter.name && isIn(function.generics, name));
           ++number) {
        name = program_.symbols.intern(fmt::format("{}{}", text(parameter.name), number));
      }
      arguments[i] = program_.types.parameter(i, name);
    }
    std::string out;
    for (std::size_t i = first; i < arguments.size(); ++i) {
      if (function.generics[i].isImplicit) continue;
      std::string bounds = boundsText(program_, function.generics, i, arguments);
      if (function.generics[i].mayBeMoveOnly) bounds += bounds.empty() ? "?Copy" : " + ?Copy";
      out += fmt::format("{}{}{}{}", out.empty() ? "<" : ", ", ir::typeName(program_, arguments[i]),
                         bounds.empty() ? "" : ": ", bounds);
    }
    return out.empty() ? out : out + '>';
  }

  // A signature that can be pasted into the impl.
  std::string signature(ir::FunctionId id) const {
    const ir::Function& function = program_.functions[id];
    SmallVector<ir::TypeId> arguments(program_.identityArguments(function.generics));
    // The trait's parameters have no names in the impl, but `Self` has.
    if (function.trait) std::ranges::copy(impl_.arguments.subspan(1), arguments.begin() + 1);
    std::string out = fmt::format("fn {}{}(", syntax::asIdentifier(text(function.name)),
                                  ownGenerics(function, arguments));
    const auto typeName = [&](ir::TypeId type) {
      return ir::typeName(program_, program_.types.substituteAsWritten(type, arguments));
    };
    if (function.isConstant)
      return fmt::format("const {}: {}", text(function.name), typeName(function.result));
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      const auto [type, isLent] = function.parameters[i];
      const std::string_view passing = isLent ? "&mut " : "";
      if (i > 0) out += ", ";
      if (i == 0 && function.hasReceiver) {
        out += fmt::format("{}self", passing);
        continue;
      }
      const Symbol name = function.parameterName(i);
      out += fmt::format("{}: {}{}",
                         name && text(name) != "_" ? syntax::asIdentifier(text(name)) : "_",
                         passing, typeName(type));
    }
    return function.result == ir::kUnit ? out + ")" : out + ") -> " + typeName(function.result);
  }

  void reportMissing(std::span<const ir::FunctionId> missing) {
    std::string names;
    for (const ir::FunctionId member : missing) {
      names +=
          fmt::format("{}`{}`", names.empty() ? "" : ", ", text(program_.functions[member].name));
    }
    Diagnostic& error = diagnostics_.report(
        Diag::MissingMember, impl_.span, "this impl of `{}` for `{}` is missing {}",
        boundName(program_, {impl_.traitRef()}), ir::typeName(program_, impl_.self), names);
    for (const ir::FunctionId member : missing) {
      if (!isStandard()) error.label(program_.functions[member].span, "required by the trait here");
      error.help("add `{}`", signature(member));
    }
  }

  void reportSupertrait(const ir::Predicate& bound) {
    const std::string self = ir::typeName(program_, impl_.self);
    const std::string name = boundName(program_, bound);
    Diagnostic& error = diagnostics_.report(Diag::MissingSupertrait, impl_.span,
                                            "`{}` does not implement `{}`, which `{}` requires",
                                            self, name, text(trait_.name));
    if (!isStandard()) error.label(trait_.span, "`{}` is a supertrait of this", name);
    const ir::Predicate lack = solver_.explain(bound);
    const std::string part = ir::typeName(program_, lack.self());
    if (ir::isAbstract(program_.types.kind(lack.self()))) {
      error.help("add the bound `{}: {}` to this impl", part, boundName(program_, lack));
    } else if (lack.associated) {
      error.note("{}", describeLack(program_, lack));
    } else {
      if (lack != bound)
        error.note("it would need `{}` to implement `{}`", part, boundName(program_, lack));
      error.help("write `impl {} for {}`", name, self);
    }
  }

  // The type arguments at which the two sides of a member are compared. They have the bounds of the
  // impl and of the trait's declaration, which are all that a caller can be relied on to meet.
  struct Sides {
    ir::TypeList declared;
    ir::TypeList given;
  };
  Sides sidesOf(const ir::Function& declared, const ir::Function& given) {
    const bool addsBounds = declared.generics.data() != trait_.generics.data() ||
                            given.generics.data() != impl_.generics.data();
    ir::Generics generics = given.generics;
    ir::EnvironmentId environment;
    if (addsBounds && !generics.empty()) {
      environment = program_.environments.add({program_.arena.copy(generics)});
      for (ir::TypeParameter& each : program_.environments[environment].generics)
        each.environment = environment;
      generics = program_.environments[environment].generics;
    }
    const ir::TypeList identity = program_.identityArguments(generics);
    SmallVector<ir::TypeId> arguments(program_.types.substitute(impl_.arguments, identity));
    for (const ir::TypeId own : identity.subspan(impl_.generics.size())) arguments.add(own);
    if (environment) {
      std::vector<ir::Predicate> bounds;
      for (const ir::Predicate& bound : program_.predicatesOf(impl_.generics))
        bounds.push_back(substituteAsWritten(program_.types, bound, identity));
      for (const ir::Predicate& bound : program_.predicatesOf(declared.generics).subspan(1))
        bounds.push_back(substituteAsWritten(program_.types, bound, arguments));
      program_.environments[environment].predicates = program_.arena.copy(bounds);
    }
    return {program_.types.list(arguments), identity};
  }

  // Each of these two says how the member differs from the trait's declaration, if it does.
  std::optional<std::string> differenceInForm(const ir::Function& declared,
                                              const ir::Function& given) const {
    if (given.isConstant != declared.isConstant)
      return given.isConstant ? "must be a function" : "must be a constant";
    if (given.generics.size() - impl_.generics.size() !=
        declared.generics.size() - trait_.generics.size()) {
      return "has a different number of type parameters";
    }
    if (given.hasReceiver != declared.hasReceiver) {
      return given.hasReceiver ? "must not take `self`" : "must take `self`";
    }
    if (given.parameters.size() != declared.parameters.size()) {
      return "has a different number of parameters";
    }
    return std::nullopt;
  }

  std::optional<std::string> differenceInTypes(const ir::Function& declared,
                                               const ir::Function& given, Sides sides) const {
    const auto agree = [&](ir::TypeId wanted, ir::TypeId written) {
      const ir::TypeId found = program_.types.substitute(written, sides.given);
      return wanted == found || program_.types[wanted].hasError || program_.types[found].hasError;
    };
    for (std::size_t i = 0; i < given.parameters.size(); ++i) {
      const auto [type, isLent] = declared.parameters[i];
      const ir::TypeId wanted = program_.types.substitute(type, sides.declared);
      if (isLent == given.parameters[i].isLent && agree(wanted, given.parameters[i].type)) continue;
      const std::string_view passing = isLent ? "&mut " : "";
      if (i == 0 && given.hasReceiver) return fmt::format("must take `{}self`", passing);
      return fmt::format("must take `{}{}` as parameter {}", passing,
                         ir::typeName(program_, wanted), i + 1);
    }
    const ir::TypeId wanted = program_.types.substitute(declared.result, sides.declared);
    if (agree(wanted, given.result)) return std::nullopt;
    return fmt::format("must {} `{}`", given.isConstant ? "have the type" : "return",
                       ir::typeName(program_, wanted));
  }

  void checkMember(ir::FunctionId declaredId, ir::FunctionId givenId) {
    const ir::Function& declared = program_.functions[declaredId];
    const ir::Function& given = program_.functions[givenId];
    std::optional<std::string> problem = differenceInForm(declared, given);
    if (!problem) {
      const Sides sides = sidesOf(declared, given);
      problem = differenceInTypes(declared, given, sides);
      if (!problem) return checkBounds(given, sides.given);
    }
    Diagnostic& error = diagnostics_.report(Diag::MemberMismatch, given.span,
                                            "`{}` does not match the trait `{}`: it {}",
                                            text(given.name), text(trait_.name), *problem);
    if (!isStandard()) error.label(declared.span, "declared by the trait here");
    error.note("the trait has `{}`", signature(declaredId))
        .note("this impl has `{}`", signature(givenId));
  }

  void checkBounds(const ir::Function& given, ir::TypeList arguments) {
    HashSet<ir::TypeId> reported;
    for (const ir::Predicate& written : program_.predicatesOf(given.generics)) {
      const ir::Predicate bound = substitute(program_.types, written, arguments);
      if (!fails(bound) || !reported.insert(bound.self()).second) continue;
      const ir::Type self = program_.types[bound.self()];
      const bool isOfImpl =
          self.kind == ir::TypeKind::Parameter && self.index < impl_.generics.size();
      diagnostics_
          .report(Diag::StricterBound, given.span,
                  "`{}` requires `{}: {}`, which the trait `{}` does not", text(given.name),
                  ir::typeName(program_, bound.self()), boundName(program_, bound),
                  text(trait_.name))
          .note("a caller that knows only the trait could not meet this bound")
          .help("move the bound to {}", isOfImpl ? "the impl" : "the trait's declaration");
    }
  }

  ir::Program& program_;
  TraitSolver& solver_;
  const ir::Impl& impl_;
  const ir::Trait& trait_;
  Diagnostics& diagnostics_;
};

}  // namespace

void checkConformance(ir::Program& program, TraitSolver& solver, const ir::Impl& impl,
                      Diagnostics& diagnostics) {
  ConformanceChecker checker(program, solver, impl, diagnostics);
  checker.checkMembers();
  checker.checkSupertraits();
  checker.checkTraitArguments();
  checker.checkAssociatedTypes();
}

}  // namespace sprout::sema
