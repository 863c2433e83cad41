#pragma once

// Links the statements of one function and hands out its slots, like a stack.
//
// Statements are appended at a cursor. Where paths meet there is a junction, a stand-in for
// whichever node comes next; `finish` links round them all.

#include <deque>
#include <span>
#include <vector>

#include "interp/nodes/factory.h"

namespace sprout::interp {

struct Junction : Node {
  bool isUsed = false;
};

class Emitter {
 public:
  explicit Emitter(NodeFactory& nodes) : nodes_(nodes) {}

  void emit(Node* statement);
  // Ends the path with the function's result.
  void yield(const Value& word);
  void branch(Test test, Junction* yes, Junction* no);
  // Goes on if the test holds.
  void require(Test test, Junction* otherwise);
  void dispatch(Switch* table, std::span<Junction* const> cases, Junction* otherwise);

  Junction* junction();
  void jump(Junction* to);
  void loopBack(Junction* head);
  // Goes on from here, also for the path that leads here.
  void place(Junction* junction);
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
  void move(std::span<const Source> sources);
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

  void retain(const Value& pinned, const Witness& witness);
  void release(const Value& pinned, const Witness& witness);

  // A value that must be evaluated before any statement that follows, but may never meet one.
  struct Held {
    Value value;
    Value spare;
    const Node** link = nullptr;
    std::size_t position = 0;  // Among the statements.
  };
  Held hold(const Value& value);
  Held holdFor(const Value& word, const Value& spare) {
    return {word, spare, cursor_, statements_.size()};
  }
  bool isOvertaken(const Held& held) const { return held.link != nullptr && held.link != cursor_; }
  // Evaluates it into its spare slot, at the point where it was held.
  Value spill(const Held& held);
  Value resume(const Held& held) { return isOvertaken(held) ? spill(held) : held.value; }

 private:
  void append(const Node* node);
  void link(const Node** from, Junction* to);
  void forEachPart(const Value& pinned, const Witness& witness, auto makeNode);

  NodeFactory& nodes_;
  const Node* entry_ = nullptr;
  const Node* nowhere_ = nullptr;
  const Node** cursor_ = &entry_;
  std::vector<const Node**> links_{&entry_};
  std::vector<const Node*> statements_;
  HashMap<const Node*, Node*> moved_;
  std::deque<Junction> junctions_;
  HashMap<Word, Value> constants_;
  std::size_t top_ = 0;
  std::size_t frameSize_ = 0;
};

}  // namespace sprout::interp
