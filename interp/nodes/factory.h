#pragma once

// Makes nodes, each specialised for the shapes of its operands. An operand of a shape that a node
// has no instance for becomes a subtree. Operands are evaluated in the order of the parameters.
//
// Expressions are returned as Values; statements are returned unlinked. Some parameters must be of
// the simplest shapes, which the Emitter can turn any value into:
//
//   stable   A constant, or a slot that is not written again. It is the same whenever it is read.
//   pinned   A place that has been found already: a slot, or an offset from the pointer in a slot.
//            Using it needs no bounds check and cannot panic.

#include <cstdint>
#include <span>
#include <string_view>

#include "frontend/base/support/arena.h"
#include "frontend/ir/expr.h"
#include "interp/nodes/node.h"
#include "interp/nodes/value.h"
#include "runtime/embed/function_table.h"

namespace sprout::interp {

// One computation in two forms: as an expression, and as a statement that stores its result.
struct RunFunctions {
  Run yield = nullptr;
  Run assign = nullptr;
};

struct Test {
  Branch* node;
  bool isNegated = false;

  Test operator!() const { return {node, !isNegated}; }
};

// Goes to `cases[key - first]`, or to `next` for a key outside the table.
struct Switch : Node {
  Operand subject;
  Word first = 0;
  std::span<const Node*> cases;
};

// The most words that one node copies from sources.
inline constexpr std::size_t kMaxSources = 4;
inline constexpr std::size_t kMaxCellSources = 8;

// A call's arguments that are not yet in place. Targets count from the caller's frame.
struct Arguments {
  Offset frame = 0;  // Where the callee's starts.
  Value computed;    // The one argument that may be of any shape. It is evaluated first.
  Offset computedTarget = 0;
  std::span<const WordSource> sources;
};

class NodeFactory {
 public:
  template <class Kind>
  Kind* make(Run run, Kind node = {}) {
    node.run = run;
    node.bytes = sizeof(Kind);
    return arena_.make(node);
  }
  // For what nodes point to.
  Arena& arena() { return arena_; }
  // Room for nodes that are to lie side by side.
  std::byte* roomFor(std::size_t bytes) {
    return std::as_writable_bytes(arena_.list<Word>(wordsIn(bytes))).data();
  }

  // arithmetic.cpp, float_arithmetic.cpp, comparisons.cpp
  Value binary(ir::BinaryOp op, ir::TypeKind kind, const Value& left, const Value& right,
               Site site);
  Value comparison(ir::BinaryOp op, ir::TypeKind kind, const Value& left, const Value& right);
  Test compare(ir::BinaryOp op, ir::TypeKind kind, const Value& left, const Value& right);
  // The lesser or the greater of two i64s.
  Value extreme(bool isLeast, const Value& left, const Value& right);
  // `place op= value`, or null where there is no node for that.
  Node* update(ir::BinaryOp op, ir::TypeKind kind, const Value& value, const Value& place,
               Site site);
  // `word` with the slot `part` put in at a byte offset.
  Value pack(const Value& word, const Value& part, std::size_t offset);

  // scalars.cpp
  Value unary(ir::UnaryOp op, ir::TypeKind kind, const Value& operand, Site site);
  Value cast(ir::TypeKind from, ir::TypeKind to, const Value& operand);
  Value scalarIntrinsic(ir::Intrinsic intrinsic, ir::TypeKind kind, const Value& first,
                        const Value& second = {});
  // One node for all operators and types, for the plain mode. The operands are stable.
  Value generalBinary(ir::BinaryOp op, ir::TypeKind kind, const Value& left, const Value& right,
                      Site site);

  // memory.cpp
  Value asTree(const Value& value);
  Value addressOf(const Value& place);
  Node* set(const Value& value, Offset slot);
  Node* store(const Value& value, const Value& place);
  // Of a value larger than a word, between a slot and any place.
  Node* copy(const Value& from, const Value& to);
  // Reads all the sources before it writes any.
  Node* move(std::span<const WordSource> sources);

  // counts.cpp
  Value retained(const Value& word);
  Value unshared(const Value& place, const Witness& witness);
  Node* retain(const Value& pinned, const Witness& witness);
  Node* release(const Value& pinned, const Witness& witness);
  // Stores a counted word and releases the one that was there.
  Node* replace(const Value& word, const Value& place, const Witness& witness);
  Value newCell(std::span<const WordSource> words);
  Value newCellFrom(const Value& slot);
  // Consumes the cell in a slot, and leaves at `target` a copy of its bytes that owns its parts.
  Node* unpack(Offset cell, const Contents& contents, Offset target);

  // arrays.cpp
  // Of an element that is only read. That of a part may move, and so is copied to the slot `room`.
  Value steadyAddressOf(const Value& element, const Value& room);
  // WithCapacity, CopyRange, and Repeat, which borrows its value by address.
  Value newArray(ir::Intrinsic intrinsic, const Witness& array,
                 std::span<const WordSource> operands, Site site);
  // Reserve, AppendRange, MoveElement, Shorten and SwapElements.
  Node* changeArray(ir::Intrinsic intrinsic, const Value& pinned, const Witness& array,
                    std::span<const WordSource> operands, Site site);
  Node* push(const Value& word, const Value& pinned, const Witness& array);
  // Of an element that is exactly a word.
  Value pop(const Value& pinned, const Witness& array);
  // These two change the length by one, and give the address of the element gained or lost.
  Value grow(const Value& pinned, const Witness& array);
  Value shrink(const Value& pinned, const Witness& array);

  // calls.cpp
  // The root is a CallNode, whose body is still to be set.
  Value call(const Arguments& arguments);
  // The root is a CallNode too. The callee is the first argument.
  Value callClosure(const Arguments& arguments);
  // Likewise. The first argument is a `dyn` value, or its address if it is lent.
  Value callMethod(const Arguments& arguments, const DynCases& cases, std::uint32_t slot,
                   bool isLent);
  Value callRuntime(runtime::Thunk thunk, std::span<const WordSource> arguments);

  // control.cpp
  // Whether `value - low`, in the value's own width, is at most `extent`.
  Test inRange(const Value& value, Word low, Word extent);
  // Whether a pinned box has a cell with this tag, if any. It also copies the box to `target`.
  Test hasCell(const Value& box, ir::TagSlot tag, Word variant, Offset target);
  Test hasText(Offset array, std::string_view bytes);
  // Adds 1 to a counter, and tests whether the loop goes on. `end` is stable.
  Test step(Offset counter, const Value& end, bool inclusive);
  Switch* switchOn(const Value& pinned, Word first, std::size_t count);
  Switch* switchOnBox(Offset box, const ir::Layout& layout);
  // Gives `results[key - first]`, or the last of them for a key outside the others.
  Value lookUp(const Value& pinned, Word first, std::span<const Word> results);
  Node* unreachable();

  // For the files above.
  template <class Shapes>
  Value fit(const Value& value);
  template <class Kind>
  Value expression(RunFunctions runs, const Kind& node, bool calls = false) {
    return Value::tree(make(runs.yield, node), runs.assign, calls);
  }

 private:
  Value floatBinary(ir::BinaryOp op, ir::TypeKind kind, const Value& left, const Value& right);
  Value integerBinary(ir::BinaryOp op, ir::TypeKind kind, const Value& left, const Value& right,
                      Site site);

  Arena arena_;
};

}  // namespace sprout::interp
