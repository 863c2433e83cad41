#include "frontend/passes/optimise/usage.h"

#include <algorithm>

#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"

namespace sprout::ir {

bool Region::overlaps(const Region& other) const {
  const std::size_t shared = std::min(depth, other.depth);
  return root == other.root &&
         std::equal(fields.begin(), fields.begin() + shared, other.fields.begin());
}

class Usage::Walker {
 public:
  Walker(const Program& program, const Body& body, Usage& usage)
      : program_(program), body_(body), usage_(usage), lastLoops_(body.locals.size()) {}

  void run() {
    visit(*body_.root);
    endScope(0);
    for (const LocalId local : body_.locals.ids()) {
      LocalUsage& usage = usage_[local];
      if (usage.isUsedInLoop) {
        usage.lastUsedAt = std::max(usage.lastUsedAt, loopEnds_[lastLoops_[local]]);
      }
      usage.heldUntil = std::max(usage.heldUntil, usage.lastUsedAt);
    }
  }

 private:
  void visit(const Expr& expr, bool isProjected = false) {
    if (const auto* read = expr.as<Read>()) return use(read->local, isProjected);
    std::visit([&](const auto& node) { note(expr, node); }, expr.node);
  }

  void use(LocalId local, bool isProjected) {
    LocalUsage& usage = usage_.locals_[local];
    ++usage.reads;
    usage.projections += isProjected;
    usage.lastUsedAt = ++now_;
    usage.outlivesArm |= usage.armEndsAt != 0;
    if (usage.loopDepth < openLoops_.size()) {
      usage.isUsedInLoop = true;
      lastLoops_[local] = openLoops_[usage.loopDepth];
    }
  }

  void define(LocalId local, const Expr* source) {
    LocalUsage& usage = usage_.locals_[local];
    usage.definedAt = usage.lastUsedAt = ++now_;
    usage.loopDepth = openLoops_.size();
    scope_.push_back(local);
    if (body_.locals[local].storage == Storage::Lent) {
      usage.region = usage_.regionOf(*source->as<Lend>()->place);
    }
  }

  void endScope(std::size_t start) {
    ++now_;
    for (const LocalId local : std::span(scope_).subspan(start)) usage_[local].scopeEndsAt = now_;
    scope_.resize(start);
  }

  void change(const Expr& place, bool isInPlace) {
    usage_.changes_.push_back({usage_.regionOf(place), ++now_});
    LocalUsage& usage = usage_[localOf(place)];
    usage.isChanged = true;
    if (isInPlace) {
      usage.isChangedInPlace = true;
      usage_.unsharings_.push_back(now_);
    } else {
      usage.isReassigned = true;
      usage.deepestReassignment =
          std::max<std::uint32_t>(usage.deepestReassignment, openLoops_.size());
    }
  }

  void repeat(const Expr& body) {
    openLoops_.push_back(loopEnds_.size());
    loopEnds_.push_back(0);
    visit(body);
    loopEnds_[openLoops_.back()] = ++now_;
    openLoops_.pop_back();
  }

  template <OperationNode Node>
  void note(const Expr& expr, const Node& /*node*/) {
    forEachChild(expr, [this](const Expr* child) {
      const auto* lend = child->as<Lend>();
      visit(lend != nullptr ? *lend->place : *child);
    });
    forEachChild(expr, [this](const Expr* child) {
      if (const auto* lend = child->as<Lend>()) change(*lend->place, true);
    });
    if (runsCode(expr) && expr.type != kNever) usage_.unsharings_.push_back(++now_);
    forEachChild(expr, [this](const Expr* operand) { hold(*operand); });
  }

  template <OneOf<If, Labelled> Node>
  void note(const Expr& expr, const Node& /*node*/) {
    forEachChild(expr, [this](const Expr* child) { visit(*child); });
  }

  void note(const Expr& /*expr*/, const Return& jump) {
    visit(*jump.value);
    hold(*jump.value);
  }

  void hold(const Expr& operand) {
    if (const LocalId local = localOf(operand)) usage_.locals_[local].heldUntil = now_;
  }

  bool runsCode(const Expr& expr) const {
    const auto* call = expr.as<Call>();
    return call != nullptr ? program_.functions[call->function].kind != FunctionKind::Runtime
                           : expr.is<ValueCall>() || expr.is<DynCall>();
  }

  void note(const Expr& /*expr*/, const Field& field) { visit(*field.base, true); }

  template <ReachNode Node>
  void note(const Expr& /*expr*/, const Node& node) {
    visit(*node.place);
    change(*node.place, true);
  }

  template <StoreNode Node>
  void note(const Expr& /*expr*/, const Node& node) {
    visit(*node.value);
    visit(*node.place);
    hold(*node.value);
    change(*node.place, !node.place->template is<Read>());
  }

  void note(const Expr& /*expr*/, const Block& block) {
    const std::size_t start = scope_.size();
    for (const Expr* statement : block.statements) visitInScope(*statement);
    if (block.result != nullptr) visitInScope(*block.result);
    endScope(start);
  }

  // A Block that stands directly in another counts as part of it.
  void visitInScope(const Expr& expr) {
    if (!expr.is<Block>()) return visit(expr);
    forEachChild(expr, [this](const Expr* child) { visitInScope(*child); });
  }

  void note(const Expr& /*expr*/, const Let& let) {
    visitInScope(*let.value);
    define(let.local, let.value);
  }

  void note(const Expr& /*expr*/, const Match& match) {
    visitSubject(*match.subject);
    forEachView(match.subject, [this](const Expr* view) { hold(*view); });
    for (const Arm& arm : match.arms) {
      forEachBinding(*arm.pattern, [&](LocalId local) {
        define(local, match.subject);
        if (body_.locals[local].storage == Storage::Lent) usage_[local].region.isExact = false;
      });
      if (arm.guard != nullptr) {
        repeat(*arm.guard);
        forEachView(match.subject, [this](const Expr* view) { hold(*view); });
      }
      visit(*arm.body);
      forEachBinding(*arm.pattern, [this](LocalId local) { usage_[local].armEndsAt = now_; });
    }
    for (const Arm& arm : match.arms) {
      forEachBinding(*arm.pattern, [this](LocalId local) { usage_[local].matchEndsAt = now_; });
    }
  }

  void visitSubject(const Expr& subject) {
    if (!subject.is<Construct>()) return visit(subject, true);
    forEachChild(subject, [this](const Expr* field) { visitSubject(*field); });
  }

  template <LoopNode Node>
  void note(const Expr& /*expr*/, const Node& loop) {
    forEachBound(loop, [this](const Expr* bound) { visit(*bound); });
    if (const LocalId counter = counterOf(loop)) {
      define(counter, nullptr);
      ++usage_[counter].loopDepth;
    }
    repeat(*loop.body);
  }

  void note(const Expr& /*expr*/, const Break& jump) {
    ++usage_.breaks(jump.label);
    visit(*jump.value);
  }

  const Program& program_;
  const Body& body_;
  Usage& usage_;
  IdVector<LocalId, std::uint32_t> lastLoops_;
  std::vector<LocalId> scope_;
  std::vector<std::uint32_t> openLoops_;
  std::vector<Time> loopEnds_;
  Time now_ = 0;
};

Usage::Usage(const Program& program, const Body& body)
    : locals_(body.locals.size()), breaks_(body.labelCount) {
  for (const LocalId local : body.locals.ids()) locals_[local].region.root = local;
  Walker(program, body, *this).run();
  std::ranges::sort(changes_, {},
                    [](const Change& it) { return std::pair(it.region.root, it.time); });
}

LocalUsage& Usage::operator[](LocalId local) {
  constexpr std::uint32_t kMany = 1U << 30;
  while (local.index >= locals_.size()) {
    locals_.add({.reads = kMany, .region = {.root = LocalId(locals_.size())}});
  }
  return locals_[local];
}

Region Usage::regionOf(const Expr& place) {
  if (const auto* read = place.as<Read>()) return (*this)[read->local].region;
  const auto* field = place.as<Field>();
  Region region = regionOf(field != nullptr ? *field->base : *place.as<Index>()->base);
  region.isExact &= field != nullptr && region.depth < region.fields.size();
  if (region.isExact) region.fields[region.depth++] = field->index;
  return region;
}

bool Usage::changesBetween(const Region& region, Time from, Time to) const {
  constexpr std::ptrdiff_t kMostExamined = 32;
  const auto key = [](const Change& it) { return std::pair(it.region.root, it.time); };
  const auto first = std::ranges::upper_bound(changes_, std::pair(region.root, from), {}, key);
  const auto last = std::ranges::upper_bound(changes_, std::pair(region.root, to), {}, key);
  return first < last &&
         (last - first > kMostExamined ||
          std::any_of(first, last, [&](const Change& it) { return it.region.overlaps(region); }));
}

bool Usage::isAliveAnyway(LocalId source, LocalId user, Time until) {
  const LocalUsage kept = (*this)[source];
  const LocalUsage& span = (*this)[user];
  if (kept.heldUntil < until) return false;
  if (kept.loopDepth < span.loopDepth && kept.deepestReassignment < span.loopDepth) return true;
  // A later use counts only if it does not lie in another branch.
  const bool isInOtherArm = span.armEndsAt < kept.heldUntil && kept.heldUntil <= span.matchEndsAt;
  return !kept.isReassigned && kept.heldUntil <= span.scopeEndsAt && !isInOtherArm;
}

bool Usage::mayKeepAlive(LocalId source, LocalId user) {
  const Time until = (*this)[user].lastUsedAt;
  const auto next = std::ranges::upper_bound(unsharings_, (*this)[user].definedAt);
  return next == unsharings_.end() || *next > until || isAliveAnyway(source, user, until);
}

}  // namespace sprout::ir
