#pragma once

// The execution tree. Every node is run with the frame of the current call and returns a word.
//
// An *expression* node computes that word from its operands. A *statement* node does its work and
// then has the value of its successor, which it reaches by a tail call. So a function's body is
// just its first statement, `return e` is the node for `e`, and `break` is a choice of successor.

#include <cstddef>
#include <cstdint>

#include "interp/values/witness.h"
#include "interp/values/word.h"

namespace sprout::interp {

// Parameters lie from offset 0 up, then locals and temporaries. Just below is a header, with the
// caller's site and the node that made the call. Below that is the result, if it is larger than a
// word.
using Frame = std::byte*;
using Offset = std::int32_t;

inline constexpr Offset kCallerSiteSlot = -static_cast<Offset>(kWordSize);
inline constexpr Offset kCallNodeSlot = 2 * kCallerSiteSlot;
inline constexpr std::size_t kFrameHeaderSize = 2 * kWordSize;

// Where a node panics: a source offset, or one of these two.
using runtime::Site;
inline constexpr Site kCallerSite = 0;
inline constexpr Site kNoSite = ~Site{0};

struct Node;
using Run = Word (*)(const Node* node, Frame frame);

struct Node {
  Run run = nullptr;
  const Node* next = nullptr;
  Offset target = 0;  // The slot that the node fills, if any.
  Site site = kNoSite;
  std::uint32_t bytes = 0;  // The size of the whole node.
};

struct CallNode : Node {
  const Node* body = nullptr;
  Offset frame = 0;  // Where the callee's starts.
};

// Goes on to `next` if its test holds.
struct Branch : Node {
  const Node* otherwise = nullptr;
};

// The forms of operand that a node can evaluate by itself. Nodes are templates on them.
enum class Shape : std::uint8_t {
  Slot,              // frame[slot]
  Constant,          // constant
  Tree,              // The value of another node.
  Pointee,           // frame[slot][offset]
  Element,           // Element frame[index] of the array in frame[slot], and `offset` into it.
  LentElement,       // The same, of the array in frame[slot][holder].
  LentLength,        // The length of the array in frame[slot][holder].
  SlotPlusConstant,  // frame[slot] + constant, as i64.
  Sum,               // frame[slot] + frame[index], as i64.
  Difference,        // frame[slot] - frame[index], as i64.
  Product,           // frame[slot] * frame[index], as f64.
};

constexpr bool isChecked(Shape shape) {
  return shape == Shape::SlotPlusConstant || shape == Shape::Sum || shape == Shape::Difference;
}

struct Operand {
  Offset slot = 0;
  Offset offset = 0;
  union {
    Word constant = 0;
    const Node* tree;
    struct {
      Offset index;
      std::uint32_t stride;
    };
  };
  Offset holder = 0;
  Site site = kNoSite;
};

// A slot or a constant, read without a branch: for nodes with too many operands to be templates.
struct WordSource {
  Offset slot = 0;
  Offset target = 0;  // Where the word goes, if it is copied.
  Word mask = 0;
  Word constant = 0;

  Word read(Frame frame) const { return (load(frame + slot) & mask) | constant; }
};

// What a function value points to.
struct Code : Contents {
  const Node* entry = nullptr;
};

// A call whose frame would start above this overflows the stack.
extern Frame frameLimit;
// The frame of the latest call, which may have returned. Only the Backtracer reads it.
extern Frame latestFrame;

}  // namespace sprout::interp
