#include "frontend/sema/traits/conformance.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "frontend/base/support/small_vector.h"

namespace sprout::sema {
namespace {

bool listsTrait(std::span<const ir::TraitId> traits, ir::TraitId trait) {
  return std::ranges::find(traits, trait) != traits.end();
}

class ConformanceChecker {
 public:
  ConformanceChecker(ir::Program& program, const ir::Impl& impl, Diagnostics& diagnostics)
      : program_(program),
        impl_(impl),
        trait_(program.traits[impl.trait]),
        diagnostics_(diagnostics) {}

  void checkMembers() {
    std::vector<const ir::Function*> missing;
    for (std::size_t i = 0; i < trait_.members.size(); ++i) {
      const ir::Function& declared = program_.functions[trait_.members[i]];
      if (impl_.members[i]) {
        checkMember(declared, program_.functions[impl_.members[i]]);
      } else if (declared.kind == ir::FunctionKind::Required) {
        missing.push_back(&declared);
      }
    }
    if (!missing.empty()) reportMissing(missing);
  }

  void checkSupertraits(TraitSolver& solver) {
    for (const ir::TraitId super : trait_.supertraits) {
      if (solver.prove(impl_.self, super, impl_.generics) != Proof::Fails) continue;
      // The impl of the trait in between answers for an indirect one.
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

  std::string signature(const ir::Function& function, std::size_t outerGenerics) const {
    std::string out = fmt::format("fn {}", text(function.name));
    for (std::size_t i = outerGenerics; i < function.generics.size(); ++i) {
      out += i == outerGenerics ? "<" : ", ";
      out += text(function.generics[i].name);
    }
    out += function.generics.size() > outerGenerics ? ">(" : "(";
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      const ir::Parameter& parameter = function.parameters[i];
      if (i > 0) out += ", ";
      if (parameter.isLent) out += "&mut ";
      out += i == 0 && function.hasReceiver ? "self" : ir::typeName(program_, parameter.type);
    }
    if (function.result == ir::kUnit) return out + ")";
    return out + ") -> " + ir::typeName(program_, function.result);
  }

  void reportMissing(std::span<const ir::Function* const> missing) {
    std::string names;
    for (const ir::Function* member : missing) {
      names += fmt::format("{}`{}`", names.empty() ? "" : ", ", text(member->name));
    }
    Diagnostic& error = diagnostics_.report(
        Diag::MissingMember, impl_.span, "this impl of `{}` for `{}` is missing {}",
        text(trait_.name), ir::typeName(program_, impl_.self), names);
    for (const ir::Function* member : missing) {
      if (!isStandard()) error.label(member->span, "required by the trait here");
      error.help("add `{}`", signature(*member, 1));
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

  void checkMember(const ir::Function& declared, const ir::Function& given) {
    const std::optional<std::string> problem = difference(declared, given);
    if (!problem) {
      checkBounds(declared, given);
      return;
    }
    Diagnostic& error = diagnostics_.report(Diag::MemberMismatch, given.span,
                                            "`{}` does not match the trait `{}`: it {}",
                                            text(given.name), text(trait_.name), *problem);
    if (!isStandard()) error.label(declared.span, "declared by the trait here");
    error.note("the trait has `{}`", signature(declared, 1))
        .note("this impl has `{}`", signature(given, impl_.generics.size()));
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
};

}  // namespace

void checkConformance(ir::Program& program, TraitSolver& solver, const ir::Impl& impl,
                      Diagnostics& diagnostics) {
  ConformanceChecker checker(program, impl, diagnostics);
  checker.checkMembers();
  checker.checkSupertraits(solver);
}

}  // namespace sprout::sema
