#pragma once

#include "frontend/syntax/tree/basics.h"

namespace sprout::syntax {

struct ErrorPattern {};
// `_`
struct WildcardPattern {};
// `..`. The parser lets it stand only once in a tuple, tuple struct or array pattern, directly or
// (in an array) as `name @ ..`.
struct RestPattern {};
// `name`, `mut name`, `name @ p`. A bare name may turn out to be a constant or a variant.
struct NamePattern {
  Name name;
  bool isMut;
  const Pattern* subpattern;  // May be null.
};
// Never a float, and only an integer is negated.
struct LiteralPattern {
  Literal value;
  bool negated;
};
// `a..b`, `a..=b`, `a..`, `..b`, `..=b`. Each end is a LiteralPattern, a PathPattern or null.
struct RangePattern {
  const Pattern* low;
  const Pattern* high;
  bool inclusive;
};
// `Shape::Dot`, `i64::MAX`
struct PathPattern {
  Path path;
};
// `Some(x)`
struct TupleStructPattern {
  Path path;
  PatternList elements;
};
struct FieldPattern {
  Name name;               // Digits for a positional field.
  const Pattern* pattern;  // For the shorthand, a NamePattern.
  bool shorthand;
};
// `Point { x, y: 0, .. }`
struct StructPattern {
  Path path;
  std::span<const FieldPattern> fields;
  bool hasRest;
};
struct ParenPattern {
  const Pattern* inner;
};
struct TuplePattern {
  PatternList elements;
};
struct ArrayPattern {
  PatternList elements;
};
struct OrPattern {
  PatternList alternatives;
};

struct Pattern {
  Span span;
  PatternId id;
  std::variant<ErrorPattern, WildcardPattern, RestPattern, NamePattern, LiteralPattern,
               RangePattern, PathPattern, TupleStructPattern, StructPattern, ParenPattern,
               TuplePattern, ArrayPattern, OrPattern>
      node;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
};

}  // namespace sprout::syntax
