#include "codegen/lower/matching.h"

#include <algorithm>
#include <map>

#include "codegen/lower/arm_binder.h"
#include "codegen/values/arrays.h"
#include "frontend/base/support/overloaded.h"

namespace sprout::codegen {
namespace {

using match::NodeId;
using match::Outcome;

// A range with more values than this is tested by comparing, not listed in a switch.
constexpr std::uint64_t kMaxListedRange = 8;

template <class Visit>
void forEachSuccessor(const match::Node& node, Visit visit) {
  std::visit(Overloaded{
                 [](const match::Impossible&) {},
                 [&](const match::Choose& choose) { visit(choose.next); },
                 [&](const match::Resume& resume) { std::ranges::for_each(resume.targets, visit); },
                 [&](const match::Accept& accept) { visit(accept.ifGuardFails); },
                 [&](const match::Test& test) {
                   for (const Outcome& outcome : test.outcomes) visit(outcome.next);
                   if (test.otherwise) visit(test.otherwise);
                 },
             },
             node);
}

}  // namespace

MatchLowering::MatchLowering(FunctionLowering& function, const ir::Match& match)
    : function_(function),
      e_(function.e_),
      match_(match),
      graph_(match::decide(e_.unit.mono.program, match.arms)),
      nodes_(graph_.nodes.size()),
      arms_(match.arms.size()) {}

void MatchLowering::run(Destination& destination) {
  subject_ = view(*match_.subject);
  if (e_.isDead()) return;
  countArrivals(graph_.start);
  writeNode(graph_.start);
  // The way to these nodes is not known, and for some the jump to them comes only with a guard.
  while (!sharedNodes_.empty()) {
    const NodeId id = sharedNodes_.back();
    sharedNodes_.pop_back();
    e_.enterEarly(blockOf(id));
    writeNode(id);
  }
  for (std::size_t i = 0; i < arms_.size(); ++i) {
    if (arms_[i].block == nullptr) continue;
    e_.enter(arms_[i].block);
    function_.spares_.inBranch([&] { writeArm(i, destination); });
  }
}

// A tuple of views is put together from uncounted copies, which costs nothing in registers.
Value MatchLowering::view(const ir::Expr& subject) {
  if (const auto* lend = subject.as<ir::Lend>()) return function_.reach(*lend->place);
  if (const auto* tuple = subject.as<ir::Construct>()) {
    std::vector<Value> parts;
    for (const ir::Expr* part : tuple->fields) parts.push_back(view(*part));
    return construct(e_, subject.type, 0, parts);
  }
  FunctionLowering::Temporaries none;
  const bool hasGuard =
      std::ranges::any_of(match_.arms, [](const ir::Arm& arm) { return arm.guard != nullptr; });
  const Value value =
      hasGuard ? function_.borrowSteadily(subject, none) : function_.borrow(subject, none);
  return e_.shape(value.type).parts.size() == 1 ? snapshot(e_, value) : value;
}

Reg MatchLowering::selectorOf(const ir::Pattern& choice) {
  Reg& selector = selectors_[&choice];
  if (selector == nullptr) selector = e_.stackSlot(Kind::I32);
  return selector;
}

void MatchLowering::countArrivals(NodeId id) {
  if (nodes_[id].arrivals++ != 0) return;
  forEachSuccessor(graph_.nodes[id], [&](NodeId next) { countArrivals(next); });
}

BasicBlock MatchLowering::blockOf(NodeId id) {
  if (nodes_[id].block == nullptr) nodes_[id].block = e_.newBlock();
  return nodes_[id].block;
}

void MatchLowering::writeNode(NodeId id) {
  const std::size_t known = locatedOrder_.size();
  const match::Node& node = graph_.nodes[id];
  std::visit([&](const auto& step) { write(step); }, node);
  const bool isDirect = !std::holds_alternative<match::Accept>(node);
  forEachSuccessor(node, [&](NodeId next) {
    if (nodes_[next].block == nullptr || std::exchange(nodes_[next].isWritten, true)) return;
    if (!isDirect || nodes_[next].arrivals > 1) return sharedNodes_.push_back(next);
    e_.enter(blockOf(next));
    writeNode(next);
  });
  for (; locatedOrder_.size() > known; locatedOrder_.pop_back())
    located_.erase(locatedOrder_.back());
}

Value MatchLowering::locate(match::PathId id) {
  const match::Path path = graph_.paths[id];
  if (!path.parent) return subject_;
  if (const auto known = located_.find(id); known != located_.end()) return known->second;
  Value value = locate(path.parent);
  if (path.step == match::Path::Step::Field) {
    value = fieldOf(e_, value, path.variant, path.index);
  } else {
    const ArrayView array(e_, value);
    Reg index = e_.i64(path.index);
    const bool isFromBack = path.step == match::Path::Step::FromBack;
    value = array.element(isFromBack ? e_.exact(LLVMSub, array.length(), index) : index);
  }
  if (e_.shape(value.type).parts.size() == 1) value = snapshot(e_, value);
  located_.emplace(id, value);
  locatedOrder_.push_back(id);
  return value;
}

void MatchLowering::write(const match::Impossible& /*node*/) { e_.unreachable(); }

void MatchLowering::write(const match::Choose& node) {
  e_.store(e_.constant(Kind::I32, node.alternative), selectorOf(*node.choice));
  e_.jump(blockOf(node.next));
}

void MatchLowering::write(const match::Resume& node) {
  std::vector<Case> cases;
  cases.reserve(node.targets.size());
  for (const NodeId target : node.targets) cases.push_back({cases.size(), blockOf(target)});
  e_.dispatch(e_.load(Kind::I32, selectorOf(*node.choice)), cases, nullptr);
}

void MatchLowering::write(const match::Accept& node) {
  ArmState& arm = arms_[node.arm];
  if (arm.block == nullptr) arm.block = e_.newBlock();
  if (match_.arms[node.arm].guard != nullptr) {
    if (arm.selector == nullptr) arm.selector = e_.stackSlot(Kind::I32);
    e_.store(e_.constant(Kind::I32, arm.afterFailedGuard.size()), arm.selector);
    arm.afterFailedGuard.push_back({arm.afterFailedGuard.size(), blockOf(node.ifGuardFails)});
  }
  e_.jump(arm.block);
}

void MatchLowering::write(const match::Test& test) {
  const Value value = locate(test.path);
  BasicBlock otherwise = test.otherwise ? blockOf(test.otherwise) : nullptr;
  switch (test.of) {
    case match::Test::Of::Variant: {
      std::vector<Case> cases;
      cases.reserve(test.outcomes.size());
      for (const Outcome& one : test.outcomes) cases.push_back({one.low, blockOf(one.next)});
      return dispatchOnVariant(e_, value, cases, otherwise);
    }
    case match::Test::Of::Number:
      return testNumber(wordOf(e_, value), e_.type(value.type).kind, test.outcomes, otherwise);
    case match::Test::Of::Length:
      return testNumber(ArrayView(e_, value).length(), ir::TypeKind::U64, test.outcomes, otherwise);
    case match::Test::Of::Text: return testText(value, test.outcomes, otherwise);
  }
}

// Narrow ranges make one switch; a wide one splits the others into those below and those above.
void MatchLowering::testNumber(Reg number, ir::TypeKind kind, std::span<const Outcome> outcomes,
                               BasicBlock otherwise) {
  const auto isWide = [](const Outcome& one) { return one.high - one.low >= kMaxListedRange; };
  const auto constant = [&](std::uint64_t bits) {
    return e_.like(number, match::orderedBits(kind, bits));
  };
  if (std::ranges::none_of(outcomes, isWide)) {
    std::vector<Case> cases;
    for (const Outcome& one : outcomes) {
      for (std::uint64_t i = 0; i <= one.high - one.low; ++i) {
        cases.push_back({match::orderedBits(kind, one.low + i), blockOf(one.next)});
      }
    }
    return e_.dispatch(number, cases, otherwise);
  }
  if (outcomes.size() == 1) {
    const Outcome& one = outcomes[0];
    Reg distance = e_.binary(LLVMSub, number, constant(one.low));
    return e_.branch(e_.compare(LLVMIntULE, distance, e_.like(number, one.high - one.low)),
                     blockOf(one.next), otherwise);
  }
  const std::size_t half = outcomes.size() / 2;
  e_.either(
      e_.compare(ir::isSigned(kind) ? LLVMIntSLT : LLVMIntULT, number,
                 constant(outcomes[half].low)),
      Odds::Even, [&] { testNumber(number, kind, outcomes.first(half), otherwise); },
      [&] { testNumber(number, kind, outcomes.subspan(half), otherwise); });
}

void MatchLowering::testText(const Value& text, std::span<const Outcome> outcomes,
                             BasicBlock otherwise) {
  const bool isString = e_.type(text.type).kind != ir::TypeKind::Array;
  const ArrayView bytes(e_, isString ? fieldOf(e_, text, 0, 0) : text);
  std::map<std::size_t, std::vector<const Outcome*>> byLength;
  for (const Outcome& one : outcomes) byLength[one.text.size()].push_back(&one);
  std::vector<Case> lengths;
  lengths.reserve(byLength.size());
  for (const auto& [length, group] : byLength) lengths.push_back({length, e_.newBlock()});
  Reg first = bytes.element(e_.i64(0)).address;
  e_.dispatch(bytes.length(), lengths, otherwise);

  const Callee compare = e_.unit.runtime(
      "memcmp", {{Kind::Pointer, Kind::Pointer, Kind::I64}, {Kind::I32}}, RuntimeRole::Ordinary);
  for (const Case& length : lengths) {
    e_.enter(length.target);
    for (const Outcome* one : byLength[length.value]) {
      Reg order =
          e_.call(compare, {first, e_.unit.constants.bytes(one->text), e_.i64(length.value)})[0];
      BasicBlock next = e_.newBlock();
      e_.branch(e_.compare(LLVMIntEQ, order, e_.like(order, 0)), blockOf(one->next), next);
      e_.enter(next);
    }
    e_.jump(otherwise);
  }
}

void MatchLowering::writeArm(std::size_t index, Destination& destination) {
  const ir::Arm& arm = match_.arms[index];
  ArmBinder binder(*this, arm);
  if (arm.guard != nullptr) {
    BasicBlock passed = e_.newBlock();
    BasicBlock failed = e_.newBlock();
    binder.testGuard(passed, failed);
    e_.enter(failed);
    binder.endGuard();
    e_.dispatch(e_.load(Kind::I32, arms_[index].selector), arms_[index].afterFailedGuard, nullptr);
    e_.enter(passed);
    if (e_.isDead()) return;
    binder.endGuard();
  }
  function_.spares_.trimFor(*arm.body);
  binder.bindForBody();
  function_.emitTo(*arm.body, destination);
}

}  // namespace sprout::codegen
