#pragma once

// Collects the statements of one function, links each to its successor, and hands out the slots of
// the frame as a stack would.
//
// Each statement is appended after the one before. A jump often goes to a statement that does not
// exist yet, so it goes to a *join point*, which works like a label in assembly code: it stands for
// whichever statement is emitted after `place`. `finish` makes every link skip the join points.

#include <deque>
#include <span>
#include <vector>

#include "interp/nodes/factory.h"

namespace sprout::interp {

struct JoinPoint : Node {
  bool isUsed = false;
};

class Emitter {
 public:
  explicit Emitter(NodeFactory& nodes) : nodes_(nodes) {}

  void emit(Node* statement);
  // Ends the path with the function's result.
  void yield(const Value& word);
  void branch(Test test, JoinPoint* yes, JoinPoint* no);
  // Goes on if the test holds.
  void require(Test test, JoinPoint* otherwise);
  void dispatch(Switch* table, std::span<JoinPoint* const> cases, JoinPoint* otherwise);

  JoinPoint* joinPoint();
  void jump(JoinPoint* to);
  void loopBack(JoinPoint* head);
  // Puts the join point here. The path that is being emitted goes on through it.
  void place(JoinPoint* joinPoint);
  bool isReachable() const { return cursor_ != &nowhere_; }
  // Moves the statements side by side, and returns the first.
  const Node* finish();
  // Where a node is after that.
  Node* finished(const Node* node) const;

  Value allocate(std::size_t size);
  // The end of the slots in use. Lowering it frees those above.
  std::size_t top() const { return top_; }
  void setTop(std::size_t top) { top_ = top; }
  std::size_t frameSize() const { return frameSize_; }

  // Copies the bytes of a value to a place.
  void store(const Value& value, const Value& place);
  void move(std::span<const WordSource> sources);
  Value copyToNewSlot(const Value& value);
  Value inSlot(const Value& value);
  // In a slot of its own, as a pointer or an index must be.
  Value inWordSlot(const Value& value);
  // From now on `inWordSlot` need not copy this constant, until `forgetConstants`.
  void keepInSlot(Word constant);
  void forgetConstants() { constants_.clear(); }
  Value stable(const Value& value);
  // Evaluates it only for its effects.
  void discard(const Value& value);
  // The same place as a slot or a pointee, with any check made and any array unshared.
  Value pin(const Value& place);
  // The same for a place that is only read, while other code may run.
  Value pinToRead(const Value& place);

  void retain(const Value& pinned, const Witness& witness);
  void release(const Value& pinned, const Witness& witness);

  // An operand that waits for its node while the later operands are built. In `f(x) + y` nothing
  // is emitted meanwhile, so `f(x)` can stay a subtree of the sum. If a later operand does emit
  // statements, the value must be computed before them: it is *spilled* into a slot.
  struct Deferred {
    Value value;
    Value spillSlot;
    const Node** link = nullptr;
    std::size_t position = 0;  // Among the statements.
  };
  Deferred defer(const Value& value);
  Deferred deferWithSlot(const Value& word, const Value& spillSlot) {
    return {word, spillSlot, cursor_, statements_.size()};
  }
  bool mustSpill(const Deferred& deferred) const {
    return deferred.link != nullptr && deferred.link != cursor_;
  }
  // Evaluates it into its spill slot, at the point where it was deferred.
  Value spill(const Deferred& deferred);
  Value resume(const Deferred& deferred) {
    return mustSpill(deferred) ? spill(deferred) : deferred.value;
  }

 private:
  void append(const Node* node);
  void link(const Node** from, JoinPoint* to);
  void forEachPart(const Value& pinned, const Witness& witness, auto makeNode);

  NodeFactory& nodes_;
  const Node* entry_ = nullptr;
  const Node* nowhere_ = nullptr;
  const Node** cursor_ = &entry_;
  std::vector<const Node**> links_{&entry_};
  std::vector<const Node*> statements_;
  HashMap<const Node*, Node*> moved_;
  std::deque<JoinPoint> joinPoints_;
  HashMap<Word, Value> constants_;
  std::size_t top_ = 0;
  std::size_t frameSize_ = 0;
};

}  // namespace sprout::interp
