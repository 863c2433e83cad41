#pragma once

// Expressions and statements. Where the grammar wants a block (after `if`, `else` or the head of a
// loop) the tree has a BlockExpr, or else an ErrorExpr.

#include <optional>

#include "frontend/syntax/tree/basics.h"
#include "frontend/syntax/tree/format_string.h"

namespace sprout::syntax {

enum class UnaryOp : std::uint8_t { Negate, Not };

enum class BinaryOp : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitXor,
  BitOr,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  And,
  Or,
};

enum class MacroKind : std::uint8_t {
  Print,
  Println,
  Eprint,
  Eprintln,
  Format,
  Panic,
  Assert,
  AssertEq,
  AssertNe,
  Unreachable,
  Todo,
};

// As written: "-", "<=", "assert_eq".
std::string_view spelling(UnaryOp op);
std::string_view spelling(BinaryOp op);
std::string_view spelling(MacroKind kind);

struct ErrorStmt {};
// `let pattern: Type = value else { … };`
struct LetStmt {
  const Pattern* pattern;
  const Type* type;       // May be null.
  const Expr* value;      // Null if the variables are assigned later.
  const Expr* elseBlock;  // May be null.
};
struct ExprStmt {
  const Expr* expr;
  bool hasSemicolon;  // Only a block, `if`, `match` or loop may lack it; its type is then `()`.
};
struct ItemStmt {
  const Item* item;
};

struct Stmt {
  Span span;
  std::variant<ErrorStmt, LetStmt, ExprStmt, ItemStmt> node;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
};

struct ErrorExpr {};
struct LiteralExpr {
  Literal value;
};
// A variable (`self` too), constant, function, variant or unit struct.
struct PathExpr {
  Path path;
};
// `_`, which means something only on the left of `=`.
struct WildcardExpr {};
struct ParenExpr {
  const Expr* inner;
};
// `()`, `(a,)`, `(a, b)`
struct TupleExpr {
  ExprList elements;
};
struct ArrayExpr {
  ExprList elements;
};
// `[value; count]`
struct RepeatExpr {
  const Expr* value;
  const Expr* count;
};
struct FieldInit {
  Name name;          // Digits for a positional field.
  const Expr* value;  // For the shorthand, a PathExpr.
  bool shorthand;
};
// `Point { x, y: 0, ..base }`
struct StructExpr {
  const Path* path;
  std::span<const FieldInit> fields;
  const Expr* base;  // May be null.
};
struct UnaryExpr {
  UnaryOp op;
  const Expr* operand;
};
// `&mut place`. The checker decides where it may stand and whether `place` is one.
struct MutExpr {
  const Expr* place;
};
struct BinaryExpr {
  BinaryOp op;
  Span opSpan;
  const Expr* left;
  const Expr* right;
};
// `target = value`, or `target += value` and the like.
struct AssignExpr {
  std::optional<BinaryOp> op;
  Span opSpan;
  const Expr* target;
  const Expr* value;
};
// `a..b`, `a..=b`. Either end may be null; the checker allows that only directly in an index.
struct RangeExpr {
  const Expr* low;
  const Expr* high;
  bool inclusive;
};
struct CastExpr {
  const Expr* operand;
  const Type* type;
};
struct CallExpr {
  const Expr* callee;
  ExprList arguments;
};
// `receiver.method::<T>(arguments)`
struct MethodCallExpr {
  const Expr* receiver;
  Name method;
  TypeList typeArguments;
  ExprList arguments;
};
struct FieldExpr {
  const Expr* base;
  Name field;
};
// `base.0`
struct TupleFieldExpr {
  const Expr* base;
  std::uint32_t index;
  Span indexSpan;
};
// `base[index]`; a slice if `index` is a RangeExpr.
struct IndexExpr {
  const Expr* base;
  const Expr* index;
};
// `operand?`
struct TryExpr {
  const Expr* operand;
};
struct ClosureExpr {
  std::span<const Parameter> parameters;
  const Type* result;  // May be null.
  const Expr* body;    // Any expression.
};
struct BlockExpr {
  Name label;  // Optional.
  bool hasItems;
  std::span<const Stmt> statements;
  const Expr* tail;  // May be null.
};
// `if condition`, or `if let pattern = condition`.
struct IfExpr {
  const Pattern* pattern;  // May be null.
  const Expr* condition;
  const Expr* thenBlock;
  const Expr* elseBranch;  // A BlockExpr, an IfExpr or null.
};
struct MatchArm {
  Span span;
  const Pattern* pattern;
  const Expr* guard;  // May be null.
  const Expr* value;
};
struct MatchExpr {
  const Expr* subject;
  std::span<const MatchArm> arms;
};
// `while condition`, or `while let pattern = condition`.
struct WhileExpr {
  Name label;              // Optional.
  const Pattern* pattern;  // May be null.
  const Expr* condition;
  const Expr* body;
};
struct LoopExpr {
  Name label;  // Optional.
  const Expr* body;
};
struct ForExpr {
  Name label;  // Optional.
  const Pattern* pattern;
  const Expr* source;
  const Expr* body;
};
struct BreakExpr {
  Name label;         // Optional.
  const Expr* value;  // May be null.
};
struct ContinueExpr {
  Name label;  // Optional.
};
struct ReturnExpr {
  const Expr* value;  // May be null.
};
// A built-in form other than `matches!`, with the right number of arguments.
struct MacroExpr {
  MacroKind kind;
  ExprList operands;           // One for Assert, two for AssertEq and AssertNe, else none.
  const FormatString* format;  // Null if none is written; never for Print, Eprint and Format.
};
// `matches!(subject, pattern if guard)`
struct MatchesExpr {
  const Expr* subject;
  const Pattern* pattern;
  const Expr* guard;  // May be null.
};

struct Expr {
  Span span;
  ExprId id;
  std::variant<ErrorExpr, LiteralExpr, PathExpr, WildcardExpr, ParenExpr, TupleExpr, ArrayExpr,
               RepeatExpr, StructExpr, UnaryExpr, MutExpr, BinaryExpr, AssignExpr, RangeExpr,
               CastExpr, CallExpr, MethodCallExpr, FieldExpr, TupleFieldExpr, IndexExpr, TryExpr,
               ClosureExpr, BlockExpr, IfExpr, MatchExpr, WhileExpr, LoopExpr, ForExpr, BreakExpr,
               ContinueExpr, ReturnExpr, MacroExpr, MatchesExpr>
      node;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
  const Expr& withoutParens() const {
    const Expr* expr = this;
    while (const auto* paren = expr->as<ParenExpr>()) expr = paren->inner;
    return *expr;
  }
};

}  // namespace sprout::syntax
