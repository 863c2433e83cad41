#include "interp/translate/emitter.h"

#include <algorithm>
#include <utility>

namespace sprout::interp {
namespace {

// A record with more counted parts than this is left to its witness table.
constexpr std::size_t kMaxInlineParts = 2;
// Each costs a statement, whether or not it is then used.
constexpr std::size_t kMaxKeptConstants = 8;

// Only join points have no Run.
bool isJoinPoint(const Node* node) { return node != nullptr && node->run == nullptr; }

const Node* followJoinPoints(const Node* start) {
  const Node* end = start;
  while (isJoinPoint(end)) end = end->next;
  while (start != end) start = std::exchange(const_cast<Node*>(start)->next, end);
  return end;
}

}  // namespace

void Emitter::append(const Node* node) {
  *cursor_ = node;
  cursor_ = &nowhere_;
  statements_.push_back(node);
}

void Emitter::emit(Node* statement) {
  if (!isReachable()) return;
  append(statement);
  cursor_ = &statement->next;
  links_.push_back(cursor_);
}

void Emitter::yield(const Value& word) {
  if (isReachable()) append(nodes_.asTree(word).operand.tree);
}

void Emitter::link(const Node** from, JoinPoint* to) {
  *from = to;
  to->isUsed = true;
  links_.push_back(from);
}

void Emitter::branch(Test test, JoinPoint* yes, JoinPoint* no) {
  if (!isReachable()) return;
  append(test.node);
  link(&test.node->next, test.isNegated ? no : yes);
  link(&test.node->otherwise, test.isNegated ? yes : no);
}

void Emitter::require(Test test, JoinPoint* otherwise) {
  JoinPoint* onward = joinPoint();
  branch(test, onward, otherwise);
  place(onward);
}

void Emitter::dispatch(Switch* table, std::span<JoinPoint* const> cases, JoinPoint* otherwise) {
  if (!isReachable()) return;
  append(table);
  link(&table->next, otherwise);
  for (std::size_t i = 0; i < cases.size(); ++i) link(&table->cases[i], cases[i]);
}

JoinPoint* Emitter::joinPoint() { return &joinPoints_.emplace_back(); }

void Emitter::jump(JoinPoint* to) {
  if (!isReachable()) return;
  *cursor_ = to;
  to->isUsed = true;
  cursor_ = &nowhere_;
}

void Emitter::loopBack(JoinPoint* head) {
  const Node* last = head;
  while (isJoinPoint(last->next)) last = last->next;
  // A loop that does nothing still needs a node to go round.
  if (cursor_ == &last->next) copyToNewSlot(Value::constant(0));
  jump(head);
}

void Emitter::place(JoinPoint* joinPoint) {
  jump(joinPoint);
  if (joinPoint->isUsed) cursor_ = &joinPoint->next;
}

const Node* Emitter::finish() {
  std::size_t bytes = 0;
  for (const Node* statement : statements_) bytes += statement->bytes;
  std::byte* room = nodes_.roomFor(bytes);
  moved_.reserve(statements_.size());
  for (const Node* statement : statements_) {
    moved_[statement] = reinterpret_cast<Node*>(std::exchange(room, room + statement->bytes));
  }
  for (const Node** link : links_) *link = finished(followJoinPoints(*link));
  for (const Node* statement : statements_) {
    std::memcpy(finished(statement), statement, statement->bytes);
  }
  return entry_;
}

Node* Emitter::finished(const Node* node) const {
  const auto found = moved_.find(node);
  return found != moved_.end() ? found->second : const_cast<Node*>(node);
}

Value Emitter::allocate(std::size_t size) {
  if (size == 0) return {};
  const Value slot = Value::slot(static_cast<Offset>(top_), std::max(size, kWordSize));
  top_ += paddedSize(size);
  frameSize_ = std::max(frameSize_, top_);
  return slot;
}

void Emitter::store(const Value& value, const Value& place) {
  if (place.size == 0) return discard(value);
  if (value.isSlotOf(place) && value.size >= place.size) return;
  if (place.isWordSlot()) return emit(nodes_.set(value, place.operand.slot));
  if (place.size <= kWordSize) return emit(nodes_.store(value, place));
  emit(nodes_.copy(place.is(Shape::Slot) ? value : inSlot(value), place));
}

void Emitter::move(std::span<const WordSource> sources) {
  while (!sources.empty()) {
    const std::size_t count = std::min(sources.size(), kMaxSources);
    emit(nodes_.move(sources.first(count)));
    sources = sources.subspan(count);
  }
}

Value Emitter::copyToNewSlot(const Value& value) {
  const Value slot = allocate(std::max(value.size, kWordSize));
  store(value, slot);
  return slot;
}

Value Emitter::inSlot(const Value& value) {
  return value.is(Shape::Slot) ? value : copyToNewSlot(value);
}

Value Emitter::inWordSlot(const Value& value) {
  if (value.is(Shape::Constant)) {
    const auto kept = constants_.find(value.operand.constant);
    if (kept != constants_.end()) return kept->second;
  }
  return value.isWordSlot() ? value : copyToNewSlot(value);
}

void Emitter::keepInSlot(Word constant) {
  if (constants_.size() == kMaxKeptConstants || constants_.contains(constant)) return;
  constants_[constant] = copyToNewSlot(Value::constant(constant));
}

Value Emitter::stable(const Value& value) {
  return value.isStable() ? value : copyToNewSlot(value);
}

void Emitter::discard(const Value& value) {
  if (value.isElement()) {
    pin(value);
  } else if (value.is(Shape::Tree) || isChecked(value.shape)) {
    copyToNewSlot(value);
  }
}

Value Emitter::pin(const Value& place) {
  if (!place.isElement()) return place;
  return Value::pointee(inWordSlot(nodes_.addressOf(place)).operand.slot, 0, place.size);
}

Value Emitter::pinToRead(const Value& place) {
  if (!place.isElement()) return place;
  const Value address = nodes_.steadyAddressOf(place, allocate(place.size));
  return Value::pointee(inWordSlot(address).operand.slot, 0, place.size);
}

void Emitter::forEachPart(const Value& pinned, const Witness& witness, auto makeNode) {
  if (witness.isTrivial()) return;
  if (witness.kind != Witness::Kind::Record || witness.variants[0].parts.size() > kMaxInlineParts) {
    return emit(makeNode(pinned.is(Shape::Constant) ? inSlot(pinned) : pinned, witness));
  }
  for (const Part& part : witness.variants[0].parts) {
    emit(makeNode(pinned.part(part.offset, part.witness->size), *part.witness));
  }
}

void Emitter::retain(const Value& pinned, const Witness& witness) {
  forEachPart(pinned, witness,
              [&](const Value& part, const Witness& type) { return nodes_.retain(part, type); });
}

void Emitter::release(const Value& pinned, const Witness& witness) {
  forEachPart(pinned, witness,
              [&](const Value& part, const Witness& type) { return nodes_.release(part, type); });
}

Emitter::Deferred Emitter::defer(const Value& value) {
  if (value.isStable() || value.size > kWordSize) return {stable(value)};
  return deferWithSlot(value, allocate(kWordSize));
}

Value Emitter::spill(const Deferred& deferred) {
  if (!mustSpill(deferred)) {
    store(deferred.value, deferred.spillSlot);
  } else if (deferred.link != &nowhere_) {
    Node* statement = nodes_.set(deferred.value, deferred.spillSlot.operand.slot);
    statement->next = std::exchange(*deferred.link, statement);
    links_.push_back(&statement->next);
    statements_.insert(statements_.begin() + deferred.position, statement);
  }
  return deferred.spillSlot;
}

}  // namespace sprout::interp
