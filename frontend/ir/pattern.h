#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "frontend/base/source/span.h"
#include "frontend/ir/ids.h"

namespace sprout::ir {

struct Pattern;
using PatternList = std::span<Pattern*>;

struct WildcardPattern {};

// Binds a copy of the value, or its address if the local is lent. `inner` is the `p` of `name @ p`.
struct BindingPattern {
  LocalId local;
  Pattern* inner = nullptr;
};

// An integer, char or bool from `low` to `high` inclusive, both held as a Scalar holds them.
struct RangePattern {
  std::uint64_t low;
  std::uint64_t high;
};

// A String, or a [u8], with exactly these bytes.
struct TextPattern {
  std::string_view bytes;
};

// A tuple, struct or enum variant, with one pattern for each field in declaration order.
struct VariantPattern {
  std::uint32_t variant;
  PatternList fields;
};

// The first `frontCount` elements count from the front and the others from the back. `rest` is null
// for an exact length, else a wildcard, or a binding that gets the part that lies between.
struct ArrayPattern {
  PatternList elements;
  std::uint32_t frontCount;
  Pattern* rest = nullptr;
};

// Every alternative binds the same locals.
struct OrPattern {
  PatternList alternatives;
};

struct Pattern {
  TypeId type;
  Span span;
  std::variant<WildcardPattern, BindingPattern, RangePattern, TextPattern, VariantPattern,
               ArrayPattern, OrPattern>
      node;

  template <class Node>
  Node* as() {
    return std::get_if<Node>(&node);
  }
  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

}  // namespace sprout::ir
