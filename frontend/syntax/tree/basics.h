#pragma once

// The leaves and paths that every family of nodes shares.

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "frontend/base/source/span.h"
#include "frontend/base/support/id.h"
#include "frontend/base/support/symbol.h"

namespace sprout::syntax {

struct Type;
struct Pattern;
struct Expr;
struct Item;

using TypeList = std::span<const Type* const>;
using PatternList = std::span<const Pattern* const>;
using ExprList = std::span<const Expr* const>;
using ItemList = std::span<const Item* const>;

// Both count from 0 in each Body, without gaps, so side tables can be flat vectors.
using ExprId = Id<struct SyntaxExprTag>;
using PatternId = Id<struct SyntaxPatternTag>;

// An identifier without its `r#`, or a label with its `'`. Unset where a name is optional.
struct Name {
  Symbol symbol;
  Span span;

  explicit operator bool() const { return static_cast<bool>(symbol); }
};

enum class SegmentKind : std::uint8_t { Name, SelfValue, SelfType, Crate, Super };

// `Item = T`, after the type arguments of a trait.
struct TypeBinding {
  Name name;
  const Type* type;
};

struct PathSegment {
  SegmentKind kind = SegmentKind::Name;
  Name name;           // The keywords have their text as a symbol too.
  TypeList arguments;  // `<A, B>` or `::<A, B>`; empty if not written.
  std::span<const TypeBinding> bindings;
};

struct Path;

// The start of `<T>::f` or `<T as Trait>::f`.
struct QualifiedStart {
  const Type* type;
  const Path* trait;  // May be null.
};

struct Path {
  Span span;
  const QualifiedStart* qualified = nullptr;  // May be null.
  std::span<const PathSegment> segments;      // Never empty.

  // The segment, if the path is a lone identifier or keyword with no arguments.
  const PathSegment* single() const {
    const bool lone = qualified == nullptr && segments.size() == 1;
    return lone && segments[0].arguments.empty() ? segments.data() : nullptr;
  }
};

// `Trait`, or `?Copy` if relaxed.
struct Bound {
  Path trait;
  bool relaxed;
};

enum class NumberSuffix : std::uint8_t {
  None,
#define SPROUT_NUMBER(Kind, name, bits) Kind,
#include "frontend/base/scalars.def"
};

// Whether a number fits its type is left to the checker.
struct IntegerLiteral {
  std::uint64_t magnitude;
  bool overflowed;      // It needs more than 64 bits.
  NumberSuffix suffix;  // Never F32 or F64: `1f64` is a FloatLiteral.
};
struct FloatLiteral {
  std::string_view digits;  // As std::from_chars reads them, so that they are rounded only once.
  NumberSuffix suffix;      // None, F32 or F64.
};
struct BoolLiteral {
  bool value;
};
struct CharLiteral {
  char32_t value;
};
struct ByteLiteral {
  std::uint8_t value;
};
struct StringLiteral {
  std::string_view value;  // Unescaped.
};
struct ByteStringLiteral {
  std::string_view value;  // Unescaped.
};

using Literal = std::variant<IntegerLiteral, FloatLiteral, BoolLiteral, CharLiteral, ByteLiteral,
                             StringLiteral, ByteStringLiteral>;

// `pattern: T` or `name: &mut T`, of a function, a closure or a function type.
struct Parameter {
  Span span;
  const Pattern* pattern;  // Null in a function type.
  const Type* type;        // Without the `&mut`. May be null in a closure.
  bool byMut;
};

}  // namespace sprout::syntax
