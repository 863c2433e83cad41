#include "frontend/sema/traits/coherence.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "frontend/ir/dyn_types.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/traits/conformance.h"
#include "frontend/sema/traits/derive.h"
#include "frontend/sema/traits/impl_index.h"
#include "frontend/sema/traits/overlap.h"

namespace sprout::sema {
namespace {

class CoherenceChecker {
 public:
  CoherenceChecker(ir::Program& program, TraitSolver& solver, Diagnostics& diagnostics)
      : program_(program),
        solver_(solver),
        diagnostics_(diagnostics),
        byTrait_(program.types),
        byMember_(program.types) {
    for (const ir::Constant& constant : program.constants) {
      if (constant.impl) constants_[constant.impl].push_back(&constant);
    }
  }

  // Impls must come in source order, as an overlap is reported at the later one.
  void check(ir::ImplId id) {
    const ir::Impl& impl = program_.impls[id];
    if (program_.types[headerOf(impl)].hasError) return;
    if (!program_.modules[impl.module].isStandard && !checkSelfType(impl)) return;
    if (!checkParametersAreUsed(impl)) return;
    if (impl.trait) {
      checkTraitOverlap(id);
      checkConformance(program_, solver_, impl, diagnostics_);
      return;
    }
    for (const ir::FunctionId member : impl.members) {
      checkMemberOverlap(id, program_.functions[member]);
    }
    if (const auto found = constants_.find(id); found != constants_.end()) {
      for (const ir::Constant* constant : found->second) checkMemberOverlap(id, *constant);
    }
  }

 private:
  std::string_view text(Symbol name) const { return program_.symbols.text(name); }
  std::string traitName(const ir::Impl& impl) const {
    return ir::boundName(program_, {impl.traitRef()});
  }
  ir::TypeId headerOf(const ir::Impl& impl) const {
    return impl.trait ? ir::headerOf(program_.types, impl.traitRef()) : impl.self;
  }
  bool isInSameCrate(ir::ModuleId first, ir::ModuleId second) const {
    return program_.modules[first].root == program_.modules[second].root;
  }
  std::string selfName(const ir::Impl& impl) const { return ir::typeName(program_, impl.self); }

  bool checkSelfType(const ir::Impl& impl) {
    const bool ownsTrait =
        impl.trait && isInSameCrate(program_.traits[impl.trait].module, impl.module);
    if (program_.types.kind(impl.self) == ir::TypeKind::Parameter && !ownsTrait) {
      diagnostics_
          .report(Diag::ImplForParameter, impl.span,
                  "only an impl of the program's own trait can be for the bare type parameter `{}`",
                  selfName(impl))
          .help("write a generic function, or an impl for each type that needs one");
      return false;
    }
    if (impl.trait == program_.known(ir::KnownTrait::Copy)) {
      diagnostics_.report(Diag::InvalidCopyBound, impl.span,
                          "`Copy` takes no impl: every type has it unless it is move-only");
      return false;
    }
    if (impl.trait && isBuiltIntoDyn(program_, impl.traitRef())) {
      diagnostics_.report(Diag::OverlappingImpls, impl.span, "`{}` has `{}` already",
                          selfName(impl), traitName(impl));
      return false;
    }
    const auto ownsType = [&](ir::TypeId id) {
      const ir::Type type = program_.types[id];
      if (type.kind == ir::TypeKind::Dyn)
        return isInSameCrate(program_.traits[type.dynTrait()].module, impl.module);
      if (type.kind != ir::TypeKind::Data) return false;
      const ir::Data& data = program_.data[type.data()];
      return isInSameCrate(data.module, impl.module) || data.extension != nullptr;
    };
    if (!ownsTrait && !ownsType(impl.self) && std::ranges::none_of(impl.arguments, ownsType)) {
      reportForeign(impl);
      return false;
    }
    return !impl.trait || !isDerivable(program_, impl.trait) || checkCoversWholeType(impl);
  }

  void reportForeign(const ir::Impl& impl) {
    if (!impl.trait) {
      diagnostics_
          .report(Diag::ForeignImpl, impl.span,
                  "cannot add methods to `{}`, which this program does not define", selfName(impl))
          .help("declare a trait with these methods, and implement that for `{}`", selfName(impl));
      return;
    }
    diagnostics_
        .report(Diag::ForeignImpl, impl.span,
                "cannot implement `{}` for `{}`: this program defines neither", traitName(impl),
                selfName(impl))
        .note(
            "the trait, the outermost type or one of the trait's arguments must be the program's "
            "own")
        .help("wrap the type, as in `struct Wrapper({});`", selfName(impl));
  }

  bool checkCoversWholeType(const ir::Impl& impl) {
    const ir::Type self = program_.types[impl.self];
    HashSet<ir::TypeId> seen;
    if (self.kind == ir::TypeKind::Dyn ||
        std::ranges::all_of(self.arguments, [&](ir::TypeId argument) {
          return program_.types.kind(argument) == ir::TypeKind::Parameter &&
                 seen.insert(argument).second;
        })) {
      return true;
    }
    const ir::TypeId whole = program_.types.withArguments(
        impl.self, program_.identityArguments(program_.data[self.data()].generics));
    diagnostics_
        .report(Diag::PartialDerivedImpl, impl.span,
                "an impl of `{}` must name the type with distinct parameters, not as `{}`",
                traitName(impl), selfName(impl))
        .note("it replaces the derived `{}` for all type arguments at once", traitName(impl))
        .help("implement it for `{}`, with any bounds it needs", ir::typeName(program_, whole));
    return false;
  }

  // Those in the header, and those in the value of an associated type that these decide.
  BitSet decidedParameters(const ir::Impl& impl) const {
    BitSet decided = parametersIn(program_.types, headerOf(impl));
    for (BitSet before; std::exchange(before, decided) != decided;) {
      for (const ir::Predicate& bound : program_.predicatesOf(impl.generics)) {
        if (!bound.associated) continue;
        BitSet needed = parametersIn(program_.types, ir::headerOf(program_.types, bound));
        needed.insertAll(decided);
        if (needed == decided)
          decided.insertAll(parametersIn(program_.types, bound.value, InProjections::Skip));
      }
    }
    return decided;
  }

  bool checkParametersAreUsed(const ir::Impl& impl) {
    if (impl.generics.empty()) return true;
    const BitSet used = decidedParameters(impl);
    const std::size_t errors = diagnostics_.errorCount();
    for (std::uint32_t i = 0; i < impl.generics.size(); ++i) {
      if (used.contains(i)) continue;
      diagnostics_
          .report(Diag::UnconstrainedParameter, impl.generics[i].span,
                  "the type parameter `{}` does not appear in `{}`, so nothing decides it",
                  text(impl.generics[i].name), selfName(impl))
          .help("remove it, or declare it on the functions that use it");
    }
    return errors == diagnostics_.errorCount();
  }

  bool servesNumber(const ir::Impl& impl, ir::TypeId number) {
    const ir::Type self = program_.types[impl.self];
    if (self.kind != ir::TypeKind::Parameter) return impl.self == number;
    const ir::TraitId bound = ir::firstBound(program_, impl.self);
    return bound && isNumberClass(program_, bound) && solver_.prove(number, bound) == Proof::Holds;
  }

  bool overlap(const ir::Impl& first, const ir::Impl& second) {
    if (!selfTypesUnify(program_.types, headerOf(first), headerOf(second))) return false;
    if (!isFallback(program_, first) && !isFallback(program_, second)) return true;
    for (ir::TypeId number(0); ir::isNumber(program_.types.kind(number)); ++number.index) {
      if (servesNumber(first, number) && servesNumber(second, number)) return true;
    }
    return false;
  }

  // Returns an impl in the group that overlaps this one. If there is none, this one joins the
  // group.
  ir::ImplId join(ImplIndex& index, std::uint32_t group, ir::ImplId id) {
    const ir::Impl& impl = program_.impls[id];
    for (const ir::ImplId other : index.mayUnify(group, headerOf(impl))) {
      if (other != id && overlap(program_.impls[other], impl)) return other;
    }
    index.add(group, headerOf(impl), id);
    return {};
  }

  // Generic code takes associated types from a fallback, so no other impl may contradict it.
  bool mayServeToo(const ir::Impl& fallback, const ir::Impl& impl) const {
    const ir::TraitId bound = ir::firstBound(program_, fallback.self);
    if (fallback.associatedTypes.empty() || !bound || program_.traits[bound].generics.size() > 1)
      return false;
    return std::ranges::any_of(solver_.impls().mayUnify(bound.index, impl.self), [&](auto id) {
      return selfTypesUnify(program_.types, program_.impls[id].self, impl.self);
    });
  }

  // An impl that the trait's own library, or another, has for some of the same types.
  ir::ImplId findForeignOverlap(const ir::Impl& impl) {
    if (isInSameCrate(program_.traits[impl.trait].module, impl.module)) return {};
    for (const ir::ImplId id : solver_.impls().mayUnify(impl.trait.index, headerOf(impl))) {
      const ir::Impl& other = program_.impls[id];
      if (program_.modules[other.module].root >= program_.modules[impl.module].root) continue;
      if (overlap(other, impl) || (isFallback(program_, other) && mayServeToo(other, impl)))
        return id;
    }
    return {};
  }

  void checkTraitOverlap(ir::ImplId id) {
    const ir::Impl& impl = program_.impls[id];
    ir::ImplId other = join(byTrait_, impl.trait.index, id);
    if (!other) other = findForeignOverlap(impl);
    if (!other) return;
    const ir::Impl& earlier = program_.impls[other];
    Diagnostic& error =
        diagnostics_
            .report(Diag::OverlappingImpls, impl.span, "conflicting impls of `{}` for `{}`",
                    traitName(impl), selfName(impl))
            .label(earlier.span, "the first impl, for `{}`", selfName(earlier));
    if (isFallback(program_, earlier)) {
      error.note("every `{}` has this trait already",
                 text(program_.traits[ir::firstBound(program_, earlier.self)].name));
    } else if (!impl.generics.empty() || !earlier.generics.empty()) {
      error.note("two impls conflict if one type could fit both, whatever their bounds");
    }
  }

  void checkMemberOverlap(ir::ImplId id, const ir::Declaration& member) {
    const ir::ImplId other = join(byMember_, member.name.index, id);
    if (!other) return;
    const ir::Impl& earlier = program_.impls[other];
    diagnostics_
        .report(Diag::OverlappingMembers, member.span, "`{}` is defined twice for `{}`",
                text(member.name), selfName(program_.impls[id]))
        .label(earlier.span, "this impl for `{}` defines it too", selfName(earlier));
  }

  ir::Program& program_;
  TraitSolver& solver_;
  Diagnostics& diagnostics_;
  ImplIndex byTrait_;
  ImplIndex byMember_;
  HashMap<ir::ImplId, std::vector<const ir::Constant*>> constants_;
};

}  // namespace

BitSet parametersIn(const ir::TypeTable& types, ir::TypeId type, InProjections projections) {
  BitSet parameters;
  HashSet<ir::TypeId> seen;
  const auto visit = [&](const auto& self, ir::TypeId id) -> void {
    const ir::Type part = types[id];
    if (!part.hasParameter || !seen.insert(id).second) return;
    if (part.kind == ir::TypeKind::Projection && projections == InProjections::Skip) return;
    if (part.kind == ir::TypeKind::Parameter) parameters.insert(part.index);
    for (const ir::TypeId argument : part.arguments) self(self, argument);
  };
  visit(visit, type);
  return parameters;
}

void checkImpls(ir::Program& program, TraitSolver& solver, std::span<const ir::ImplId> impls,
                Diagnostics& diagnostics) {
  std::vector<ir::ImplId> ordered(impls.begin(), impls.end());
  std::ranges::sort(ordered, {}, [&](ir::ImplId id) { return program.impls[id].span.begin; });
  CoherenceChecker checker(program, solver, diagnostics);
  for (const ir::ImplId id : ordered) checker.check(id);
}

}  // namespace sprout::sema
