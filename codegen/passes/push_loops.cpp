#include "codegen/passes/push_loops.h"

#include <algorithm>
#include <optional>

#include "frontend/ir/places.h"

namespace sprout::codegen {
namespace {

// In a larger body, growing the array is a small part of the work.
constexpr std::size_t kMaxSizedLoopSize = 300;
// Room is made for the path that pushes most, so the others must not push far less.
constexpr std::uint32_t kMostSpread = 2;

const ir::Expr* pushedPlace(const ir::Expr& expr) {
  const auto* call = expr.as<ir::IntrinsicCall>();
  if (call == nullptr || call->intrinsic != ir::Intrinsic::Push) return nullptr;
  return call->arguments[0]->as<ir::Lend>()->place;
}

// Counts the pushes to one array on the paths through a loop's body.
class PushCounter {
 public:
  explicit PushCounter(const ir::Expr& array) : array_(array) {}

  std::optional<FilledArray> run(const ir::Expr& body) {
    const Pushes pushes = count(body);
    if (!isSized_ || pushes.least == 0 || pushes.most > kMostSpread * pushes.least) {
      return std::nullopt;
    }
    return FilledArray{std::move(places_), pushes.most};
  }

 private:
  struct Pushes {
    std::uint32_t least = 0;
    std::uint32_t most = 0;
  };

  Pushes count(const ir::Expr& expr) {
    const ir::Expr* pushed = pushedPlace(expr);
    if (pushed != nullptr && array_.isSamePlace(ir::FieldPath(*pushed))) {
      places_.push_back(pushed);
      const Pushes before = count(*expr.as<ir::IntrinsicCall>()->arguments[1]);
      return {before.least + 1, before.most + 1};
    }
    const auto* call = expr.as<ir::IntrinsicCall>();
    if (call != nullptr && call->intrinsic == ir::Intrinsic::Length &&
        array_.isSamePlace(ir::FieldPath(*call->arguments[0]))) {
      return {};
    }
    if (ir::isPlace(expr)) return countInPlace(expr);
    if (const auto* choice = expr.as<ir::If>()) return countInIf(*choice);
    noteDefinitionsAndJumps(expr);
    Pushes total;
    ir::forEachChild(expr, [&](const ir::Expr* child) { add(total, count(*child)); });
    if (ir::isLoop(expr) && total.most != 0) isSized_ = false;
    if (expr.is<ir::Match>() || expr.is<ir::Labelled>()) total.least = 0;
    return total;
  }

  static void add(Pushes& total, Pushes more) {
    total = {total.least + more.least, total.most + more.most};
  }

  Pushes countInPlace(const ir::Expr& place) {
    const ir::FieldPath path(place);
    if (path.isExact() && path.overlaps(array_)) isSized_ = false;
    Pushes total;
    ir::forEachIndex(place, [&](const ir::Expr* index) { add(total, count(*index)); });
    return total;
  }

  Pushes countInIf(const ir::If& choice) {
    Pushes total = count(*choice.condition);
    const Pushes then = count(*choice.then);
    const Pushes otherwise = count(*choice.otherwise);
    add(total, {std::min(then.least, otherwise.least), std::max(then.most, otherwise.most)});
    return total;
  }

  // A loop that may be left early could be given far more room than it uses.
  void noteDefinitionsAndJumps(const ir::Expr& expr) {
    const auto define = [&](ir::LocalId local) { isSized_ &= local != array_.local(); };
    if (const auto* let = expr.as<ir::Let>()) define(let->local);
    if (const auto* match = expr.as<ir::Match>()) {
      for (const ir::Arm& arm : match->arms) ir::forEachBinding(*arm.pattern, define);
    }
    if (const auto* labelled = expr.as<ir::Labelled>()) innerLabels_.insert(labelled->label);
    if (const auto* jump = expr.as<ir::Break>()) isSized_ &= innerLabels_.contains(jump->label);
    if (expr.is<ir::Return>()) isSized_ = false;
  }

  ir::FieldPath array_;
  bool isSized_ = true;
  std::vector<const ir::Expr*> places_;
  HashSet<ir::LabelId> innerLabels_;
};

void sizeLoop(MonoFunction& function, ir::Expr& body) {
  std::vector<ir::FieldPath> seen;
  forEachNode(body, [&](const ir::Expr& expr) {
    const ir::Expr* array = pushedPlace(expr);
    if (array == nullptr || ir::hasIndex(*array)) return;
    const ir::FieldPath path(*array);
    if (std::ranges::any_of(seen, [&](const auto& other) { return path.overlaps(other); })) return;
    seen.push_back(path);
    if (auto filled = PushCounter(*array).run(body)) {
      function.loopSetups[&body].filled.push_back(std::move(*filled));
    }
  });
}

// Gives the number of nodes.
std::size_t sizeLoopsIn(MonoFunction& function, const ir::Expr& expr) {
  std::size_t size = 1;
  ir::forEachChild(expr, [&](const ir::Expr* child) { size += sizeLoopsIn(function, *child); });
  const auto* loop = expr.as<ir::CountedLoop>();
  if (loop != nullptr && size <= kMaxSizedLoopSize) sizeLoop(function, *loop->body);
  return size;
}

}  // namespace

void sizePushLoops(MonoProgram& /*mono*/, MonoFunction& function) {
  sizeLoopsIn(function, *function.body.root);
}

}  // namespace sprout::codegen
