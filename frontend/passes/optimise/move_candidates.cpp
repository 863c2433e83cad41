#include "frontend/passes/optimise/move_candidates.h"

#include <algorithm>
#include <optional>

#include "frontend/passes/optimise/cells.h"
#include "frontend/passes/optimise/usage.h"

namespace sprout::ir {
namespace {

// Each use of a local is compared with all its candidates.
constexpr std::uint32_t kMostPerLocal = 32;

class CandidateFinder {
 public:
  CandidateFinder(const Program& program, Layouts& layouts, const Body& body,
                  const std::function<bool(const Call&, std::size_t)>& borrowsArgument)
      : program_(program), layouts_(layouts), body_(body), borrowsArgument_(borrowsArgument) {}

  std::vector<MoveCandidate> run() {
    visit(*body_.root);
    std::erase_if(candidates_, [this](const MoveCandidate& each) { return isAliased(each); });
    return std::move(candidates_);
  }

 private:
  void visit(Expr& expr) {
    if (auto* match = expr.as<Match>()) return visitMatch(*match);
    if (const auto* let = expr.as<Let>()) {
      noteAlias(let->local, let->value);
      if (isMovable(*let->value) && mayGain(let->local, *let->value)) add(*let->value);
    } else if (const auto* call = expr.as<Call>()) {
      for (std::size_t i = 0; i < call->arguments.size(); ++i) {
        if (isMovable(*call->arguments[i]) && !borrowsArgument_(*call, i)) add(*call->arguments[i]);
      }
    } else if (const auto* valueCall = expr.as<ValueCall>()) {
      for (Expr* argument : valueCall->arguments) {
        if (isMovable(*argument)) add(*argument);
      }
    } else if (const auto* dynCall = expr.as<DynCall>()) {
      for (std::size_t i = 0; i < dynCall->arguments.size(); ++i) {
        Expr& argument = *dynCall->arguments[i];
        if (isMovable(argument) && dynCall->passing[i] == 'v') add(argument);
      }
    }
    forEachChild(expr, [this](Expr* child) { visit(*child); });
  }

  void visitMatch(Match& match) {
    for (Arm& arm : match.arms) {
      bool gains = false;
      forEachBinding(*arm.pattern, [&](LocalId local) {
        noteAlias(local, match.subject);
        gains = gains || (!layouts_.of(body_.locals[local].type).isTrivial &&
                          isMovable(*match.subject) && mayGain(local, *match.subject));
      });
      if (gains) add(*match.subject, &arm);
      ++guardDepth_;
      if (arm.guard != nullptr) visit(*arm.guard);
      --guardDepth_;
      visit(*arm.body);
    }
  }

  // Whether the copy in `local` may be changed, here or on its way back to the place.
  bool mayGain(LocalId local, const Expr& place) {
    return usage()[local].isChangedInPlace || usage()[localOf(place)].isChanged;
  }

  bool isMovable(const Expr& expr) {
    if (!isPlace(expr)) return false;
    const Layout& layout = layouts_.of(expr.type);
    const Storage storage = body_.locals[localOf(expr)].storage;
    // In a guard, bindings own nothing.
    if (layout.isTrivial || storage == Storage::Borrowed || guardDepth_ != 0) return false;
    if (counts_.grownTo(localOf(expr)) >= kMostPerLocal) return false;
    if (expr.is<Read>()) return storage == Storage::Lent;
    // A Take unshares each cell on its way, which does not pay for a link of a recursive structure.
    if (layout.mayNestDeeply && entersCell(layouts_, expr)) return false;
    return !hasIndex(expr) || (hasSimpleIndices(expr) && usage()[localOf(expr)].isChanged);
  }

  bool hasSimpleIndices(const Expr& place) const {
    bool isSimple = true;
    forEachIndex(place, [&](const Expr* index) {
      const auto* read = index->as<Read>();
      isSimple &= read != nullptr ? body_.locals[read->local].storage != Storage::Lent
                                  : index->is<Scalar>();
    });
    return isSimple;
  }

  void add(Expr& place, Arm* arm = nullptr) {
    ++counts_.grownTo(localOf(place));
    candidates_.push_back({&place, FieldPath(place), arm});
  }

  void noteAlias(LocalId local, Expr* source) {
    if (body_.locals[local].storage == Storage::Owned) return;
    forEachView(source, [this](const Expr* place) {
      if (isPlace(*place)) aliased_.grownTo(localOf(*place)).push_back(place);
    });
  }

  // An alias could read the place, or change one of its indices, unseen.
  bool isAliased(const MoveCandidate& candidate) {
    bool found = std::ranges::any_of(
        aliased_.grownTo(candidate.path.local()),
        [&](const Expr* place) { return FieldPath(*place).overlaps(candidate.path); });
    forEachIndex(*candidate.place, [&](const Expr* index) {
      found |= index->is<Read>() && !aliased_.grownTo(localOf(*index)).empty();
    });
    return found;
  }

  Usage& usage() { return usage_ ? *usage_ : usage_.emplace(program_, body_); }

  const Program& program_;
  Layouts& layouts_;
  const Body& body_;
  const std::function<bool(const Call&, std::size_t)>& borrowsArgument_;
  std::optional<Usage> usage_;
  std::vector<MoveCandidate> candidates_;
  IdVector<LocalId, std::uint32_t> counts_;
  IdVector<LocalId, std::vector<const Expr*>>
      aliased_;  // What Lent and Borrowed locals point into.
  int guardDepth_ = 0;
};

}  // namespace

std::vector<MoveCandidate> findMoveCandidates(
    const Program& program, Layouts& layouts, const Body& body,
    const std::function<bool(const Call&, std::size_t)>& borrowsArgument) {
  return CandidateFinder(program, layouts, body, borrowsArgument).run();
}

}  // namespace sprout::ir
