#include "frontend/sema/analysis/lost_writes.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "frontend/base/support/bit_set.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"

namespace sprout::sema {
namespace {

using ir::Expr;
using Fields = std::span<const std::uint32_t>;

// A *target* is a variable, or a path of fields in it, that is written somewhere in the body.
using TargetId = Id<struct TargetTag>;

bool startsWith(Fields path, Fields prefix) {
  return prefix.size() <= path.size() && std::ranges::equal(path.first(prefix.size()), prefix);
}

// The `value` of `value?`, `value.unwrap()` or `value.expect(…)`; null for any other node.
const Expr* unwrappedBy(const ir::Program& program, const Expr& expr) {
  if (const auto* match = expr.as<ir::Match>()) {
    const bool isTry = match->arms.size() == 2 && match->arms[0].body->is<ir::Read>() &&
                       match->arms[1].body->is<ir::Return>();
    return isTry ? match->subject : nullptr;
  }
  const auto* call = expr.as<ir::Call>();
  if (call == nullptr || !callsPureLibrary(program, expr)) return nullptr;
  const std::string_view name = program.symbols.text(program.functions[call->function].name);
  const bool unwraps = name == "unwrap" || name == "expect" ||
                       call->function == program.known(ir::KnownFunction::ExpectShowingError);
  return unwraps ? call->arguments.front() : nullptr;
}

// The targets of a body, and what its `&mut` bindings point to.
class Targets {
 public:
  Targets(const ir::Program& program, const ir::Function& function, const ir::Body& body)
      : program_(program), function_(function), body_(body), locals_(body.locals.size()) {
    collect(*body.root);
  }

  bool empty() const { return targets_.size() == 0; }
  std::span<const TargetId> in(ir::LocalId local) const { return locals_[local].targets; }
  Fields fieldsOf(TargetId id) const { return targets_[id].fields; }
  // What the target's variable is a `&mut` binding of; unset if it is no such binding.
  TargetId lenderOf(TargetId id) const { return locals_[targets_[id].local].lender; }
  ir::LocalId variableOf(TargetId id) const {
    while (lenderOf(id)) id = lenderOf(id);
    return targets_[id].local;
  }
  // Whether the variable starts as a copy of another value, and no call takes a value from it.
  bool isIdleCopy(ir::LocalId local) const {
    return locals_[local].isCopy && !locals_[local].yieldsValues;
  }
  void noteValueTakenFrom(TargetId id) { locals_[variableOf(id)].yieldsValues = true; }
  // The closure that a variable holds, if that is always the same one.
  ir::FunctionId closureIn(const Expr& callee) const {
    const auto* read = callee.as<ir::Read>();
    return read != nullptr ? locals_[read->local].closure : ir::FunctionId();
  }

  // Unset if writes to the place are not followed.
  TargetId of(const Expr& place) {
    const ir::FieldPath path(place);
    if (!path.local()) return {};
    locals_[path.local()].closure = {};
    return isFollowed(path.local()) ? of(path.local(), path.fields()) : TargetId();
  }

 private:
  struct Target {
    ir::LocalId local;
    std::vector<std::uint32_t> fields;
  };
  struct LocalFacts {
    std::vector<TargetId> targets;
    TargetId lender;
    ir::FunctionId closure;
    bool isCopy = true;  // Which holds for parameters.
    bool yieldsValues = false;
  };

  // Whether the value is kept in some place, as `xs[i]` and `map.get(key).unwrap()` are.
  bool hasOriginal(const Expr& value) const {
    if (const Expr* inner = unwrappedBy(program_, value)) return hasOriginal(*inner);
    if (const auto* block = value.as<ir::Block>())
      return block->result != nullptr && hasOriginal(*block->result);
    if (const auto* call = value.as<ir::Call>()) {
      return callsPureLibrary(program_, value) && program_.is(value.type, ir::KnownData::Option) &&
             !call->arguments.empty() && hasOriginal(*call->arguments.front());
    }
    const ir::LocalId local = ir::localOf(value);
    return local && (body_.locals[local].name || locals_[local].isCopy || value.is<ir::Index>());
  }

  bool isFollowed(ir::LocalId id) const {
    if (!in(id).empty()) return true;
    const ir::Local& local = body_.locals[id];
    // A move-only value is no copy, and its `on_drop` may read it.
    return local.storage == ir::Storage::Owned && local.name &&
           !program_.symbols.text(local.name).starts_with('_') &&
           !program_.moveOnly.isMoveOnly(local.type, function_.generics);
  }

  TargetId of(ir::LocalId local, Fields fields) {
    // Each read is compared with all targets in its variable, so further ones count as the whole.
    constexpr std::size_t kMostTargets = 32;
    for (const TargetId id : in(local)) {
      if (std::ranges::equal(fieldsOf(id), fields)) return id;
    }
    if (!fields.empty() && in(local).size() >= kMostTargets) return of(local, {});
    return locals_[local].targets.emplace_back(
        targets_.add({local, {fields.begin(), fields.end()}}));
  }

  void bind(ir::LocalId local, const Expr& value) {
    locals_[local].isCopy = hasOriginal(value);
    const auto* lend = value.as<ir::Lend>();
    if (lend == nullptr) return;
    locals_[local].lender = of(*lend->place);
    if (locals_[local].lender) of(local, {});
  }

  void collect(const Expr& expr) {
    if (const Expr* place = ir::changedPlace(expr)) of(*place);
    if (const auto* let = expr.as<ir::Let>()) {
      bind(let->local, *let->value);
      if (const auto* closure = let->value->as<ir::Closure>())
        locals_[let->local].closure = closure->function;
    }
    if (const auto* match = expr.as<ir::Match>()) {
      for (const ir::Arm& arm : match->arms)
        ir::forEachBinding(*arm.pattern, [&](ir::LocalId local) { bind(local, *match->subject); });
    }
    ir::forEachChild(expr, [&](const Expr* child) { collect(*child); });
  }

  const ir::Program& program_;
  const ir::Function& function_;
  const ir::Body& body_;
  IdVector<TargetId, Target> targets_;
  IdVector<ir::LocalId, LocalFacts> locals_;
};

// Each `visit` turns `live_` from the targets that may be read after a node into those before it.
class Liveness {
 public:
  Liveness(const ir::Program& program, const ir::Body& body, Targets& targets, CallEffects& effects)
      : program_(program),
        body_(body),
        targets_(targets),
        effects_(effects),
        afterLabel_(body.labelCount) {}

  std::vector<LostWrite> findLostWrites() {
    // A further pass carries reads round the loops, and can only find fewer lost writes.
    do {
      live_ = {};
      lost_.clear();
      lostIfCopy_.clear();
      hasLoopGrown_ = false;
      visit(*body_.root);
    } while (hasLoopGrown_ && !(lost_.empty() && lostIfCopy_.empty()));
    for (const LostWrite write : lostIfCopy_) {
      if (targets_.isIdleCopy(write.variable)) lost_.push_back(write);
    }
    const auto key = [](LostWrite each) { return std::pair(each.variable, each.span.begin); };
    std::ranges::stable_sort(lost_, {}, key);
    const auto repeats = std::ranges::unique(lost_, {}, key);
    lost_.erase(repeats.begin(), repeats.end());
    return std::move(lost_);
  }

 private:
  void visit(const Expr& expr, bool isDiscarded = false) {
    isDiscarded = isDiscarded || expr.type == ir::kUnit;
    if (const Expr* checked = isDiscarded ? unwrappedBy(program_, expr) : nullptr)
      checkedForSuccess_.insert(checked);
    visitInline([&](const auto& node) { visit(node, expr, isDiscarded); }, expr.node);
  }

  // Calls and bindings look at their own Lends, so any other counts as a read.
  void visit(const ir::ReachNode auto& node, const Expr& /*expr*/, bool /*isDiscarded*/) {
    read(*node.place);
  }

  void visit(const ir::OperationNode auto& /*node*/, const Expr& expr, bool isDiscarded) {
    if (expr.is<ir::Read>() || expr.is<ir::Field>() || expr.is<ir::Index>()) {
      read(expr);
    } else if (const auto arguments = argumentsOfCall(expr)) {
      visitCall(expr, *arguments, isDiscarded);
    } else {
      SmallVector<const Expr*, 4> children;
      ir::forEachChild(expr, [&](const Expr* child) { children.add(child); });
      for (const Expr* child : std::views::reverse(children)) visit(*child);
    }
  }

  void visit(const ir::Block& node, const Expr& /*expr*/, bool isDiscarded) {
    if (node.result != nullptr) visit(*node.result, isDiscarded);
    for (const Expr* statement : std::views::reverse(node.statements)) visit(*statement, true);
  }

  void visit(const ir::Let& node, const Expr& /*expr*/, bool /*isDiscarded*/) {
    const bool isRead = declare(node.local);
    const auto* lend = node.value->as<ir::Lend>();
    if (lend != nullptr && !isRead) {
      visitIndices(*lend->place);
    } else {
      visitSubject(*node.value);
    }
  }

  void visit(const ir::StoreNode auto& node, const Expr& expr, bool /*isDiscarded*/) {
    visitWrite(*node.place, *node.value, expr.span, expr.is<ir::Assign>());
  }

  void visit(const ir::If& node, const Expr& /*expr*/, bool isDiscarded) {
    BitSet other = live_;
    visit(*node.then, isDiscarded);
    std::swap(other, live_);
    visit(*node.otherwise, isDiscarded);
    live_.insertAll(other);
    visit(*node.condition);
  }

  void visit(const ir::Match& node, const Expr& /*expr*/, bool isDiscarded) {
    const BitSet after = live_;
    BitSet inLaterArms;
    for (const ir::Arm& arm : std::views::reverse(node.arms)) {
      live_ = after;
      visit(*arm.body, isDiscarded);
      live_.insertAll(inLaterArms);
      if (arm.guard != nullptr) visit(*arm.guard);
      ir::forEachBinding(*arm.pattern, [&](ir::LocalId local) { declare(local); });
      inLaterArms.insertAll(live_);
    }
    live_ = std::move(inLaterArms);
    visitSubject(*node.subject);
  }

  void visit(const ir::Labelled& node, const Expr& /*expr*/, bool isDiscarded) {
    afterLabel_[node.label] = live_;
    visit(*node.body, isDiscarded);
  }
  void visit(const ir::Break& node, const Expr& /*expr*/, bool /*isDiscarded*/) {
    live_ = afterLabel_[node.label];
    visit(*node.value);
  }
  void visit(const ir::Return& node, const Expr& /*expr*/, bool /*isDiscarded*/) {
    live_ = {};
    visit(*node.value);
  }
  template <ir::LoopNode Node>
  void visit(const Node& node, const Expr& /*expr*/, bool /*isDiscarded*/) {
    if (ir::kIsEndless<Node>) live_ = {};
    visitLoopBody(*node.body);
    SmallVector<const Expr*, 2> bounds;
    ir::forEachBound(node, [&](const Expr* bound) { bounds.add(bound); });
    for (const Expr* bound : std::views::reverse(bounds)) visit(*bound);
  }

  void visitLoopBody(const Expr& body) {
    live_.insertAll(atLoopStart_[&body]);
    const BitSet assumed = live_;
    visit(body, true);
    live_.insertAll(assumed);
    live_.forEachNotIn(assumed, [&](std::uint32_t) { hasLoopGrown_ = true; });
    atLoopStart_[&body] = live_;
  }

  // `for … in &mut` lends another element in each round, so that is no read of the last round's
  // write. It has read the array before, for its length.
  void visitSubject(const Expr& subject) {
    const auto* lend = subject.as<ir::Lend>();
    const auto* element = lend != nullptr ? lend->place->as<ir::Index>() : nullptr;
    if (element == nullptr || element->checked) visit(subject);
  }

  void visitWrite(const Expr& place, const Expr& value, Span span, bool replaces) {
    const TargetId target = targets_.of(place);
    const bool isLost = target && !isLive(target);
    if (isLost) lost_.push_back({targets_.variableOf(target), span});
    if (target && replaces) {
      const ir::FieldPath path(place);
      for (const TargetId id : targets_.in(path.local())) {
        if (path.isExact() && startsWith(targets_.fieldsOf(id), path.fields()))
          live_.erase(id.index);
      }
    }
    visitIndices(place);
    // In `total = total + n`, the old value is read only to make the one that is lost.
    const ir::LocalId outer = ignored_;
    if (isLost && onlyComputes(value)) ignored_ = ir::localOf(place);
    visit(value);
    ignored_ = outer;
  }

  void visitCall(const Expr& call, ir::ExprList arguments, bool isDiscarded) {
    // A standard function that changes its argument and gives a `bool` tells whether it did.
    const bool tellsSuccess = checkedForSuccess_.contains(&call) ||
                              (call.type == ir::kBool && callsPureLibrary(program_, call));
    const ArgumentSet unread = isDiscarded ? unreadLoans(call, arguments, lost_) : 0;
    if (!isDiscarded && tellsSuccess) unreadLoans(call, arguments, lostIfCopy_);
    const auto* direct = call.as<ir::Call>();
    // Finding a key leads to an index into the map, which is the real read or write.
    const bool findsKey =
        direct != nullptr && direct->function == program_.known(ir::KnownFunction::MapFind);
    // The `&mut` places are reached after all other arguments.
    for (std::size_t position = arguments.size(); position-- > 0;) {
      const auto* lend = arguments[position]->as<ir::Lend>();
      if (lend != nullptr && (unread & argumentBit(position)) == 0) markRead(*lend->place);
    }
    for (std::size_t position = arguments.size(); position-- > 0;) {
      const Expr& argument = *arguments[position];
      if (const auto* lend = argument.as<ir::Lend>()) {
        const TargetId target = targets_.of(*lend->place);
        if (target && !isDiscarded && !tellsSuccess) targets_.noteValueTakenFrom(target);
        visitIndices(*lend->place);
      } else if (findsKey && position == 0 && ir::isPlace(argument)) {
        visitIndices(argument);
      } else {
        visit(argument);
      }
    }
    if (const auto* indirect = call.as<ir::ValueCall>()) visit(*indirect->callee);
  }

  // The `&mut` arguments whose values have no effect, either in the call or after it. If the call
  // changes one, it is added to `lost`.
  ArgumentSet unreadLoans(const Expr& call, ir::ExprList arguments, std::vector<LostWrite>& lost) {
    using enum CallEffects::Effect;
    ArgumentSet dead = 0;
    ArgumentSet alive = 0;
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      const auto* lend = arguments[position]->as<ir::Lend>();
      const TargetId target = lend != nullptr ? targets_.of(*lend->place) : TargetId();
      (target && !isLive(target) ? dead : alive) |= argumentBit(position);
    }
    dead &= ~alive;
    const auto* indirect = call.as<ir::ValueCall>();
    const ir::FunctionId closure =
        indirect != nullptr ? targets_.closureIn(*indirect->callee) : ir::FunctionId();
    if (dead == 0 || effects_.mayHave(Leak, call, closure, dead)) return 0;
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      const ArgumentSet bit = argumentBit(position);
      if ((dead & bit) == 0 || !effects_.mayHave(Change, call, closure, bit)) continue;
      const TargetId target = targets_.of(*arguments[position]->as<ir::Lend>()->place);
      lost.push_back({targets_.variableOf(target), call.span});
      break;
    }
    return effects_.mayHave(Assert, call, closure, dead) ? 0 : dead;
  }

  bool onlyComputes(const Expr& expr) const {
    bool computes = ir::isPlace(expr) || expr.is<ir::Scalar>() || expr.is<ir::Text>() ||
                    expr.is<ir::ConstantUse>() || expr.is<ir::Unary>() || expr.is<ir::Binary>() ||
                    expr.is<ir::Cast>() || expr.is<ir::Construct>() ||
                    expr.is<ir::ArrayLiteral>() || callsPureLibrary(program_, expr);
    computes = computes && program_.types.kind(expr.type) != ir::TypeKind::Function;
    ir::forEachChild(expr, [&](const Expr* child) { computes = computes && onlyComputes(*child); });
    return computes;
  }

  void read(const Expr& steps) {
    markRead(steps);
    visitIndices(steps);
    if (const Expr& base = ir::baseOf(steps); !base.is<ir::Read>()) visit(base);
  }

  void markRead(const Expr& place) {
    const ir::LocalId local = ir::localOf(place);
    if (!local || local == ignored_ || targets_.in(local).empty()) return;
    const ir::FieldPath path(place);
    for (const TargetId id : targets_.in(local)) {
      const Fields fields = targets_.fieldsOf(id);
      if (startsWith(fields, path.fields()) || startsWith(path.fields(), fields))
        live_.insert(id.index);
    }
  }

  void visitIndices(const Expr& place) {
    if (const auto* field = place.as<ir::Field>()) {
      visitIndices(*field->base);
    } else if (const auto* element = place.as<ir::Index>()) {
      visit(*element->index);
      visitIndices(*element->base);
    }
  }

  // Returns whether the new variable may be read.
  bool declare(ir::LocalId local) {
    bool isRead = targets_.in(local).empty();
    for (const TargetId id : targets_.in(local)) isRead = live_.erase(id.index) || isRead;
    return isRead;
  }

  bool isLive(TargetId id) const {
    while (id && !live_.contains(id.index)) id = targets_.lenderOf(id);
    return static_cast<bool>(id);
  }

  const ir::Program& program_;
  const ir::Body& body_;
  Targets& targets_;
  CallEffects& effects_;
  BitSet live_;
  IdVector<ir::LabelId, BitSet> afterLabel_;
  HashMap<const Expr*, BitSet> atLoopStart_;
  bool hasLoopGrown_ = false;
  ir::LocalId ignored_;  // Reads of this variable do not count for now.
  HashSet<const Expr*> checkedForSuccess_;
  std::vector<LostWrite> lost_;
  std::vector<LostWrite> lostIfCopy_;
};

}  // namespace

std::vector<LostWrite> findLostWrites(const ir::Program& program, const ir::Function& function,
                                      const ir::Body& body, CallEffects& effects) {
  Targets targets(program, function, body);
  if (targets.empty()) return {};
  return Liveness(program, body, targets, effects).findLostWrites();
}

void warnOfLostWrite(const ir::Program& program, const ir::Function& function, const ir::Body& body,
                     LostWrite write, Diagnostics& diagnostics) {
  const ir::Local& local = body.locals[write.variable];
  const std::string_view name = program.symbols.text(local.name);
  Diagnostic& warning =
      diagnostics.report(Diag::UnseenChange, write.span, "this change to `{}` is never read", name)
          .label(local.span, "`{}` holds a value of its own, not a reference", name);
  const bool isParameter =
      function.kind != ir::FunctionKind::Closure &&
      std::ranges::find(body.parameters, write.variable) != body.parameters.end();
  if (!isParameter) {
    warning.help(
        "if an original is meant, bind it with `for … in &mut`, `match &mut` or `let {} = &mut …`",
        name);
    return;
  }
  const bool followsTrait = function.impl && program.impls[function.impl].trait;
  warning.help("to change the caller's value, {}{}",
               name == "self" ? std::string("take `&mut self`")
                              : fmt::format("declare it as `{}: &mut {}`", name,
                                            ir::typeName(program, local.type)),
               followsTrait ? ", here and in the trait" : "");
}

}  // namespace sprout::sema
