#include "frontend/sema/traits/conformance.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frontend/base/support/small_vector.h"
#include "frontend/syntax/lex/identifier.h"

namespace sprout::sema {
namespace {

bool listsTrait(std::span<const ir::TraitId> traits, ir::TraitId trait) {
  return std::ranges::find(traits, trait) != traits.end();
}

class ConformanceChecker {
 public:
  ConformanceChecker(ir::Program& program, const ir::Impl& impl, Diagnostics& diagnostics,
                     const ParameterNames& names)
      : program_(program),
        impl_(impl),
        trait_(program.traits[impl.trait]),
        diagnostics_(diagnostics),
        names_(names) {}

  void checkMembers() {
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

  void checkSupertraits(TraitSolver& solver) {
    for (const ir::TraitId super : trait_.supertraits) {
      if (solver.prove(impl_.self, super, impl_.generics) != Proof::Fails) continue;
      // A missing indirect supertrait is reported at the impl of the trait in between.
      if (std::ranges::any_of(trait_.supertraits, [&](ir::TraitId other) {
            return listsTrait(program_.traits[other].supertraits, super);
          })) {
        continue;
      }
      reportSupertrait(super, solver.explain(impl_.self, super, impl_.generics));
    }
  }

 private:
  std::string_view text(Symbol name) const { return program_.symbols.text(name); }
  std::string_view nameOf(ir::TraitId trait) const { return text(program_.traits[trait].name); }
  bool isStandard() const { return program_.modules[trait_.module].isStandard; }

  // The member's own type parameters with their bounds, as in `<T: Show>`. One that has the name of
  // a parameter of the impl is renamed, in `arguments` too.
  std::string ownGenerics(const ir::Function& function, std::span<ir::TypeId> arguments) const {
    std::string out;
    for (std::size_t i = function.trait ? 1 : impl_.generics.size(); i < arguments.size(); ++i) {
      const ir::TypeParameter& parameter = function.generics[i];
      const auto isIn = [](ir::Generics generics, Symbol name) {
        return std::ranges::find(generics, name, &ir::TypeParameter::name) != generics.end();
      };
      Symbol name = parameter.name;
      for (int number = 2;
           isIn(impl_.generics, name) || (name != parameter.name && isIn(function.generics, name));
           ++number) {
        name = program_.symbols.intern(fmt::format("{}{}", text(parameter.name), number));
      }
      arguments[i] = program_.types.parameter(i, name);
      out += fmt::format("{}{}", out.empty() ? "<" : ", ", text(name));
      std::string_view separator = ": ";
      for (const ir::TraitId bound : parameter.bounds) {
        out += fmt::format("{}{}", std::exchange(separator, " + "), nameOf(bound));
      }
      if (parameter.mayBeMoveOnly) out += fmt::format("{}?Copy", separator);
    }
    return out.empty() ? out : out + '>';
  }

  // A signature that can be pasted into the impl.
  std::string signature(ir::FunctionId id) const {
    const ir::Function& function = program_.functions[id];
    SmallVector<ir::TypeId> arguments(program_.identityArguments(function.generics));
    std::string out = fmt::format("fn {}{}(", syntax::asIdentifier(text(function.name)),
                                  ownGenerics(function, arguments));
    const auto typeName = [&](ir::TypeId type) {
      return ir::typeName(program_, program_.types.substitute(type, arguments));
    };
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      const auto [type, isLent] = function.parameters[i];
      const std::string_view passing = isLent ? "&mut " : "";
      if (i > 0) out += ", ";
      if (i == 0 && function.hasReceiver) {
        out += fmt::format("{}self", passing);
        continue;
      }
      const Symbol name = names_ ? names_(id, function.hasReceiver ? i - 1 : i) : Symbol();
      out += fmt::format("{}: {}{}", name ? syntax::asIdentifier(text(name)) : "_", passing,
                         typeName(type));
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
        text(trait_.name), ir::typeName(program_, impl_.self), names);
    for (const ir::FunctionId member : missing) {
      if (!isStandard()) error.label(program_.functions[member].span, "required by the trait here");
      error.help("add `{}`", signature(member));
    }
  }

  void reportSupertrait(ir::TraitId super, TraitSolver::Lack lack) {
    const std::string self = ir::typeName(program_, impl_.self);
    const std::string part = ir::typeName(program_, lack.type);
    Diagnostic& error = diagnostics_.report(Diag::MissingSupertrait, impl_.span,
                                            "`{}` does not implement `{}`, which `{}` requires",
                                            self, nameOf(super), text(trait_.name));
    if (!isStandard()) error.label(trait_.span, "`{}` is a supertrait of this", nameOf(super));
    if (program_.types.kind(lack.type) == ir::TypeKind::Parameter) {
      error.help("add the bound `{}: {}` to this impl", part, nameOf(lack.trait));
      return;
    }
    if (lack.type != impl_.self) {
      error.note("it would need `{}` to implement `{}`", part, nameOf(lack.trait));
    }
    error.help("write `impl {} for {}`", nameOf(super), self);
  }

  // Says how the member differs from the trait's declaration, if it does.
  std::optional<std::string> difference(const ir::Function& declared, const ir::Function& given) {
    const std::size_t outer = impl_.generics.size();
    if (given.generics.size() - outer != declared.generics.size() - 1) {
      return "has a different number of type parameters";
    }
    if (given.hasReceiver != declared.hasReceiver) {
      return given.hasReceiver ? "must not take `self`" : "must take `self`";
    }
    if (given.parameters.size() != declared.parameters.size()) {
      return "has a different number of parameters";
    }
    SmallVector<ir::TypeId> arguments;
    arguments.add(impl_.self);
    for (const ir::TypeId own : program_.identityArguments(given.generics).subspan(outer)) {
      arguments.add(own);
    }
    for (std::size_t i = 0; i < given.parameters.size(); ++i) {
      const auto [type, isLent] = declared.parameters[i];
      const ir::TypeId wanted = program_.types.substitute(type, arguments);
      if (isLent == given.parameters[i].isLent && agree(wanted, given.parameters[i].type)) continue;
      const std::string_view passing = isLent ? "&mut " : "";
      if (i == 0 && given.hasReceiver) return fmt::format("must take `{}self`", passing);
      return fmt::format("must take `{}{}` as parameter {}", passing,
                         ir::typeName(program_, wanted), i + 1);
    }
    const ir::TypeId wanted = program_.types.substitute(declared.result, arguments);
    if (agree(wanted, given.result)) return std::nullopt;
    return fmt::format("must return `{}`", ir::typeName(program_, wanted));
  }

  bool agree(ir::TypeId wanted, ir::TypeId found) const {
    return wanted == found || program_.types[wanted].hasError || program_.types[found].hasError;
  }

  void checkMember(ir::FunctionId declaredId, ir::FunctionId givenId) {
    const ir::Function& declared = program_.functions[declaredId];
    const ir::Function& given = program_.functions[givenId];
    const std::optional<std::string> problem = difference(declared, given);
    if (!problem) {
      checkBounds(declared, given);
      return;
    }
    Diagnostic& error = diagnostics_.report(Diag::MemberMismatch, given.span,
                                            "`{}` does not match the trait `{}`: it {}",
                                            text(given.name), text(trait_.name), *problem);
    if (!isStandard()) error.label(declared.span, "declared by the trait here");
    error.note("the trait has `{}`", signature(declaredId))
        .note("this impl has `{}`", signature(givenId));
  }

  void checkBounds(const ir::Function& declared, const ir::Function& given) {
    const std::size_t outer = impl_.generics.size();
    for (std::size_t i = 0; i < given.generics.size(); ++i) {
      const auto allowed =
          (i < outer ? impl_.generics[i] : declared.generics[i - outer + 1]).bounds;
      const auto bounds = given.generics[i].bounds;
      const auto extra = std::ranges::find_if(
          bounds, [&](ir::TraitId bound) { return !listsTrait(allowed, bound); });
      if (extra == bounds.end()) continue;
      diagnostics_
          .report(Diag::StricterBound, given.span,
                  "`{}` requires `{}: {}`, which the trait `{}` does not", text(given.name),
                  text(given.generics[i].name), nameOf(*extra), text(trait_.name))
          .note("a caller that knows only the trait could not meet this bound")
          .help("move the bound to {}", i < outer ? "the impl" : "the trait's declaration");
    }
  }

  ir::Program& program_;
  const ir::Impl& impl_;
  const ir::Trait& trait_;
  Diagnostics& diagnostics_;
  const ParameterNames& names_;
};

}  // namespace

void checkConformance(ir::Program& program, TraitSolver& solver, const ir::Impl& impl,
                      Diagnostics& diagnostics, const ParameterNames& names) {
  ConformanceChecker checker(program, impl, diagnostics, names);
  checker.checkMembers();
  checker.checkSupertraits(solver);
}

}  // namespace sprout::sema
