#pragma once

// Compiles the patterns of a Match into a graph of tests. Usually that is a decision tree in which
// equal subtrees are shared, so no part of the subject is tested twice. Where such a tree would
// outgrow a budget the arms are split, down to single arms that backtrack through their
// alternatives, so the graph's size stays in proportion to the patterns'.

#include <variant>
#include <vector>

#include "frontend/ir/expr.h"
#include "frontend/ir/program.h"

namespace sprout::codegen::match {

using NodeId = Id<struct DecisionNodeTag>;
using PathId = Id<struct SubjectPathTag>;

// A part of the subject, as one step from another. The whole subject has no parent.
struct Path {
  enum class Step : std::uint8_t { Field, FromFront, FromBack };

  PathId parent;
  Step step = Step::Field;
  std::uint32_t variant = 0;
  std::uint32_t index = 0;  // From the back, the last element is 1.

  bool operator==(const Path&) const = default;
  std::size_t hash() const;
};

// The variants, numbers or lengths from `low` to `high`, or one text. So that signed numbers are in
// order too, they have their highest bit flipped.
struct Outcome {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  std::string_view text;
  NodeId next;
};

struct Test {
  enum class Of : std::uint8_t { Variant, Number, Length, Text };

  Of of;
  PathId path;
  std::vector<Outcome> outcomes;  // In rising order, without overlap.
  NodeId otherwise;               // Unset if it cannot happen.
};

// Notes which alternative of an or-pattern has matched.
struct Choose {
  const ir::Pattern* choice;
  std::uint32_t alternative;
  NodeId next;
};

// Goes back into the alternative that was noted last, to look for another way to match.
struct Resume {
  const ir::Pattern* choice;
  std::vector<NodeId> targets;
};

struct Accept {
  std::uint32_t arm;
  NodeId ifGuardFails;
};

struct Impossible {};

using Node = std::variant<Impossible, Test, Choose, Resume, Accept>;

struct DecisionGraph {
  IdVector<PathId, Path> paths;
  IdVector<NodeId, Node> nodes;
  NodeId start;
};

DecisionGraph decide(const ir::Program& program, std::span<const ir::Arm> arms);

constexpr std::uint64_t orderedBits(ir::TypeKind kind, std::uint64_t bits) {
  return ir::isSigned(kind) ? bits ^ (std::uint64_t{1} << 63) : bits;
}

bool bindsAnything(const ir::Pattern& pattern);

}  // namespace sprout::codegen::match
