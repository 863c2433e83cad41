#include "frontend/sema/traits/solver.h"

#include <algorithm>
#include <vector>

#include "frontend/base/support/internal_error.h"
#include "frontend/base/support/small_vector.h"
#include "frontend/ir/match_type.h"
#include "frontend/sema/traits/derive.h"
#include "frontend/sema/traits/impl_index.h"

namespace sprout::sema {

using ir::KnownTrait;
using ir::TraitId;
using ir::TypeId;
using ir::TypeKind;

// A requirement holds exactly if all that it leads to do. So requirements that lead to one another
// share one answer, and the search settles them together, as Tarjan's algorithm finds components.
class TraitSolver::Engine {
 public:
  struct Answer {
    Proof proof = Proof::Holds;
    Lack lack;  // If it fails.
  };

  explicit Engine(ir::Program& program) : program_(program), index_(program.types) {}

  void addImpl(ir::ImplId id) {
    const ir::Impl& impl = program_.impls[id];
    if (impl.self == ir::kError) return;
    index_.add(impl.trait.index, impl.self, id);
    if (!entries_.empty()) entries_ = {};
  }

  Answer solve(TypeId type, TraitId trait, ir::Generics scope) {
    scope_ = scope;
    abandoned_ = false;
    std::size_t earliest = kSettled;
    return visit(type, trait, earliest);
  }

  ir::ImplId implFor(TraitId trait, TypeId self) {
    if (const Selection written = select(self, trait); written.impl) return written.impl;
    const ir::Type type = program_.types[self];
    const bool hasParts = type.kind == TypeKind::Data || type.kind == TypeKind::Tuple;
    if (!(hasParts && isDerivable(program_, trait)) && !classHas(trait, type.kind)) {
      internalError("`{}` has no impl of `{}`", ir::typeName(program_, self),
                    program_.symbols.text(program_.traits[trait].name));
    }
    const std::size_t variety = type.kind == TypeKind::Data ? type.index : type.arguments.size();
    ir::ImplId& impl = derived_[{trait, {type.kind, variety}}];
    if (!impl) impl = declareDerivedImpl(program_, trait, self);
    return impl;
  }

 private:
  static constexpr std::size_t kSettled = SIZE_MAX;
  // Only a type with exponentially many distinct parts leads this far, and other limits refuse it.
  static constexpr std::size_t kMaxDepth = 100'000;

  // The scope is null for a type without parameters.
  using Requirement = std::pair<std::pair<TypeId, TraitId>, const ir::TypeParameter*>;

  struct Entry {
    Answer answer;
    std::size_t position = kSettled;  // In `open_`, while the answer is only assumed.
  };

  struct Selection {
    ir::ImplId impl;
    SmallVector<TypeId> arguments;
    bool isUndecided = false;  // Some impl may yet fit, depending on inference.
  };

  // `earliest` is lowered to the first open requirement whose answer this one assumes.
  Answer visit(TypeId type, TraitId trait, std::size_t& earliest) {
    const ir::Type shape = program_.types[type];
    if (shape.hasError || abandoned_ || isBoundInScope(shape, trait)) return {};
    if (trait == program_.known(KnownTrait::Destroy)) return {};
    if (shape.kind == TypeKind::Variable) return {Proof::Unknown};
    const Requirement requirement{{type, trait}, shape.hasParameter ? scope_.data() : nullptr};
    const std::size_t position = open_.size();
    if (const auto [found, isNew] = entries_.try_emplace(requirement, Entry{.position = position});
        !isNew) {
      earliest = std::min(earliest, found->second.position);
      return found->second.answer;
    }
    open_.push_back(requirement);
    abandoned_ = ++depth_ > kMaxDepth;
    std::size_t assumed = kSettled;
    const Answer answer = expand(type, trait, assumed);
    --depth_;
    if (assumed < position) {
      earliest = std::min(earliest, assumed);
      return answer;
    }
    for (; open_.size() > position; open_.pop_back()) entries_[open_.back()] = {answer};
    return answer;
  }

  Answer expand(TypeId type, TraitId trait, std::size_t& earliest) {
    const ir::Type shape = program_.types[type];
    if (classHas(trait, shape.kind)) return {};
    Answer answer;
    const auto require = [&](TypeId part, TraitId needed) {
      if (answer.proof == Proof::Fails) return;
      const Answer next = visit(part, needed, earliest);
      if (next.proof != Proof::Holds) answer = next;
    };
    const Selection written = select(type, trait);
    if (written.impl) {
      const ir::Generics generics = program_.impls[written.impl].generics;
      for (std::size_t i = 0; i < generics.size(); ++i) {
        if (!written.arguments[i]) continue;
        if (!generics[i].mayBeMoveOnly &&
            program_.moveOnly.isMoveOnly(written.arguments[i], scope_)) {
          return {Proof::Fails, {written.arguments[i], program_.known(KnownTrait::Copy)}};
        }
        for (const TraitId bound : generics[i].bounds) require(written.arguments[i], bound);
      }
      return answer;
    }
    if (written.isUndecided) return {Proof::Unknown};
    if (!derives(type, trait)) return {Proof::Fails, {type, trait}};
    const std::size_t variants =
        shape.kind == TypeKind::Data ? program_.data[shape.data()].variants.size() : 1;
    for (std::uint32_t variant = 0; variant < variants; ++variant) {
      for (const TypeId part : program_.fieldTypes(type, variant)) require(part, trait);
    }
    return answer;
  }

  bool isBoundInScope(const ir::Type& type, TraitId trait) const {
    if (type.kind != TypeKind::Parameter || type.index >= scope_.size()) return false;
    const auto bounds = scope_[type.index].bounds;
    return std::ranges::find(bounds, trait) != bounds.end();
  }

  bool classHas(TraitId trait, TypeKind kind) {
    return ir::isNumber(kind) &&
           (trait == program_.known(KnownTrait::Number) ||
            trait == program_.known(ir::isFloat(kind) ? KnownTrait::Float : KnownTrait::Integer) ||
            (ir::isSigned(kind) && trait == program_.known(KnownTrait::Signed)));
  }

  // Bounds never choose among impls, except among the library's for whole classes of numbers.
  bool isOutsideClass(TypeId type, const ir::Impl& impl) {
    const ir::Type self = program_.types[impl.self];
    if (self.kind != TypeKind::Parameter) return false;
    const ir::Type shape = program_.types[type];
    return std::ranges::any_of(impl.generics[self.index].bounds, [&](TraitId bound) {
      const bool isClass = classHas(bound, TypeKind::I64) || classHas(bound, TypeKind::F64);
      return isClass && !classHas(bound, shape.kind) && !isBoundInScope(shape, bound);
    });
  }

  Selection select(TypeId type, TraitId trait) {
    bool isUndecided = false;
    for (const ir::ImplId id : index_.mayMatch(trait.index, type)) {
      const ir::Impl& impl = program_.impls[id];
      if (isOutsideClass(type, impl)) continue;
      Selection selection{.impl = id};
      for (std::size_t i = 0; i < impl.generics.size(); ++i) selection.arguments.add({});
      const ir::TypeMatch match =
          ir::matchType(program_.types, impl.self, type, selection.arguments);
      if (match == ir::TypeMatch::Yes) return selection;
      isUndecided |= match == ir::TypeMatch::Maybe;
    }
    return {.isUndecided = isUndecided};
  }

  // Whether a type without a written impl has the trait if its parts do.
  bool derives(TypeId type, TraitId trait) {
    if (!isDerivable(program_, trait) || program_.moveOnly.isMoveOnly(type, scope_)) return false;
    const ir::Type shape = program_.types[type];
    if (shape.kind != TypeKind::Data) return shape.kind == TypeKind::Tuple;
    const ir::Data& data = program_.data[shape.data()];
    const auto isHidden = [](const ir::FieldDefinition& field) { return bool(field.visibleIn); };
    if (!data.isEnum && program_.modules[data.module].isStandard &&
        std::ranges::any_of(data.variants.front().fields, isHidden)) {
      return false;
    }
    const bool followsEq =
        trait == program_.known(KnownTrait::Ord) || trait == program_.known(KnownTrait::Hash);
    return !followsEq || !select(type, program_.known(KnownTrait::Eq)).impl;
  }

  ir::Program& program_;
  ImplIndex index_;
  HashMap<Requirement, Entry> entries_;
  HashMap<std::pair<TraitId, std::pair<TypeKind, std::size_t>>, ir::ImplId> derived_;

  ir::Generics scope_;
  std::vector<Requirement> open_;
  std::size_t depth_ = 0;
  bool abandoned_ = false;
};

TraitSolver::TraitSolver(ir::Program& program) : engine_(std::make_unique<Engine>(program)) {}

TraitSolver::~TraitSolver() = default;

void TraitSolver::addImpl(ir::ImplId impl) { engine_->addImpl(impl); }

Proof TraitSolver::prove(TypeId type, TraitId trait, ir::Generics scope) {
  return engine_->solve(type, trait, scope).proof;
}

TraitSolver::Lack TraitSolver::explain(TypeId type, TraitId trait, ir::Generics scope) {
  const Engine::Answer answer = engine_->solve(type, trait, scope);
  return answer.proof == Proof::Fails ? answer.lack : Lack{type, trait};
}

ir::ImplId TraitSolver::implFor(TraitId trait, TypeId self) {
  return engine_->implFor(trait, self);
}

}  // namespace sprout::sema
