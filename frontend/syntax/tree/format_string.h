#pragma once

// A format string, already taken apart and matched with its arguments.

#include "frontend/syntax/tree/basics.h"

namespace sprout::syntax {

enum class FormatAlign : std::uint8_t { Default, Left, Center, Right };
// `{}`, `{:?}`, `{:x}`, `{:X}`, `{:b}`, `{:o}`, `{:e}`, `{:E}`
enum class FormatKind : std::uint8_t {
  Display,
  Debug,
  LowerHex,
  UpperHex,
  Binary,
  Octal,
  LowerExponent,
  UpperExponent
};
// The character that asks for each kind.
inline constexpr std::string_view kFormatKindMarks = " ?xXboeE";

inline bool isExponent(FormatKind kind) { return kind >= FormatKind::LowerExponent; }
inline bool isRadix(FormatKind kind) { return kind > FormatKind::Debug && !isExponent(kind); }

// A width or a precision.
struct FormatCount {
  enum class Source : std::uint8_t { None, Number, Argument };

  Source source = Source::None;
  std::uint32_t value = 0;  // The number, or an index into FormatString::arguments.
};

struct FormatHole {
  Span span;                   // From `{` to `}`.
  std::uint32_t argument = 0;  // An index into FormatString::arguments.
  char32_t fill = ' ';
  FormatAlign align = FormatAlign::Default;
  bool plus = false;
  bool alternate = false;  // `#`
  bool zero = false;
  FormatKind kind = FormatKind::Display;
  FormatCount width;
  FormatCount precision;
};

// Text is unescaped and never empty; two pieces of text are never neighbours.
using FormatPiece = std::variant<std::string_view, FormatHole>;

struct FormatString {
  Span span;  // Of the literal.
  std::span<const FormatPiece> pieces;
  // In the order of evaluation: those written after the literal, then a PathExpr (with its exact
  // span) for each mention of a variable inside it. Each is used, and some more than once.
  ExprList arguments;
  std::uint32_t writtenCount;
  // An error has been reported. The arguments can still be checked, but there are no pieces.
  bool isMalformed = false;
};

}  // namespace sprout::syntax
