#pragma once

// The typed IR: a tree of expressions, each with exactly the type that its position expects.
//
// Evaluating a node gives an owned value, and operands go left to right. A *place* is a Read
// followed by Field and Index steps. A *borrowed operand* is only looked at: if it is a place whose
// Read does not move (or the same steps over a Text or ConstantUse) it is used where it lies, and
// otherwise it is a temporary, dropped once the node is done with it. The borrowed operands are the
// base of a Field or Index, the callee of a ValueCall, the arguments of a Runtime function and the
// `r` operands of an intrinsic or a DynCall.
//
// passes/normalise.h states what else engines may assume, and passes/ownership.h who drops what.

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "frontend/base/source/span.h"
#include "frontend/ir/ids.h"
#include "frontend/ir/intrinsic.h"
#include "frontend/ir/pattern.h"
#include "frontend/ir/types.h"

namespace sprout::ir {

struct Expr;
using ExprList = std::span<Expr*>;
using LocalList = std::span<const LocalId>;

// Signed integers are sign-extended; all else, a float's own bits too, is zero-extended.
struct Scalar {
  std::uint64_t bits;
};

// A String or [u8] literal.
struct Text {
  std::string_view bytes;
};

// A constant that is no scalar. Using it takes constant time.
struct ConstantUse {
  ConstantId constant;
};

// A copy of a local's value (for a lent local, of what it points to), or the value itself if
// `moves`.
struct Read {
  LocalId local;
  bool moves = false;
};

// Of a tuple or struct.
struct Field {
  Expr* base;
  std::uint32_t index;
};

// Of an array. Panics out of bounds if `checked`; the index is known to be good if not.
struct Index {
  Expr* base;
  Expr* index;
  bool checked = true;
};

// `&mut place`. *Reaching* it unshares every array and boxed value that a step goes into. It stands
// only as an argument, as the subject of a Match, or as the value of a Let whose local is lent.
struct Lend {
  Expr* place;
};

// Reaches a place, moves its value out and leaves zero bytes, which any type can drop. Nothing
// reads the place again before it is assigned or dropped.
struct Take {
  Expr* place;
};

// A tuple, struct or enum variant, with its fields in declaration order.
struct Construct {
  std::uint32_t variant;
  ExprList fields;
};

struct ArrayLiteral {
  ExprList elements;
};

// The only way to make a function value: a function that is named as a value gets a closure that
// calls it. The captures become the callee's Body::captures.
struct Closure {
  FunctionId function;
  TypeList typeArguments;
  ExprList captures;
};

// Moves a value into a new cell, which is the `dyn` value. See dyn_types.h.
struct MakeDyn {
  std::uint32_t number;  // Tells the value's type from the others behind this `dyn` type.
  std::span<const FunctionId> methods;
  Expr* value;
};

enum class UnaryOp : std::uint8_t { Negate, Not };

struct Unary {
  UnaryOp op;
  Expr* operand;
};

// On scalars only. The operands have one type, except that a shift amount may be any integer.
enum class BinaryOp : std::uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  WrappingAdd,
  WrappingSub,
  WrappingMul,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
};

constexpr bool isComparison(BinaryOp op) { return op >= BinaryOp::Equal; }

struct Binary {
  BinaryOp op;
  Expr* left;
  Expr* right;
};

// `as`, from a scalar or an enum without fields.
struct Cast {
  Expr* operand;
};

// In all three calls the value arguments are evaluated first, then the Lends are reached, in order.
// `function` may be a trait's member, which Program::bind resolves once the types are known.
struct Call {
  FunctionId function;
  TypeList typeArguments;
  ExprList arguments;
};

struct ValueCall {
  Expr* callee;
  ExprList arguments;
};

// Calls one of the `methods` of the MakeDyn that made the first argument. `passing` has a letter
// for each argument, as an intrinsic has.
struct DynCall {
  std::uint32_t slot;
  std::string_view passing;
  ExprList arguments;
};

struct IntrinsicCall {
  Intrinsic intrinsic;
  TypeList typeArguments;
  ExprList arguments;
};

// The value of each statement is dropped at once. Without a result, the value is `()`.
struct Block {
  ExprList statements;
  Expr* result = nullptr;
  bool isWritten = false;  // In the source, so a temporary ends with its statement here.
};

// The locals of a Let or a Match stay in scope to the end of the nearest Block around it.
struct Let {
  LocalId local;
  Expr* value;
};

// Evaluates the value, reaches the place, drops what it holds and stores the value.
struct Assign {
  Expr* place;
  Expr* value;
  bool initialises = false;  // The place is a local that holds nothing, so nothing is dropped.
};

// `place op= value` on scalars, in the order of an Assign.
struct Update {
  BinaryOp op;
  Expr* place;
  Expr* value;
};

// `a && b` is `if a { b } else { false }`, and `a || b` likewise.
struct If {
  Expr* condition;
  Expr* then;
  Expr* otherwise;
};

// While the guard runs, the bindings merely alias the parts of the subject, and it only reads them.
// If it fails, the next way for the pattern to match is tried. Once it passes they become copies
// (lent ones: the parts are unshared and bound), and then the `dying` locals are dropped. Where the
// subject is among those, an engine may fuse the two steps and move the parts out.
struct Arm {
  Pattern* pattern;
  Expr* guard = nullptr;
  Expr* body;
  LocalList dying;
};

// Some arm always matches. `let` with a pattern is a Match whose bindings are used after it.
struct Match {
  Expr* subject;
  std::span<Arm> arms;
  bool declares = false;  // It is such a `let`.
};

// Its value is the body's, or that of a Break to the label. `break` leaves a Labelled around the
// loop, and `continue` one around the loop's body.
struct Labelled {
  LabelId label;
  Expr* body;
};

struct Loop {
  Expr* body;
};

// Evaluates both i64 bounds once, then runs the body for each counter, which it does not change.
struct CountedLoop {
  LocalId counter;
  bool inclusive;
  Expr* start;
  Expr* end;
  Expr* body;
};

// Break, Return, Unreachable and Loop give no value, so they may have any type.
struct Break {
  LabelId label;
  Expr* value;
};

struct Return {
  Expr* value;
};

// Follows something that never finishes, such as a call that returns `!`.
struct Unreachable {};

// The locals' values are no longer needed.
struct Drop {
  LocalList locals;
};

struct Expr {
  using Node = std::variant<Scalar, Text, ConstantUse, Read, Field, Index, Lend, Take, Construct,
                            ArrayLiteral, Closure, MakeDyn, Unary, Binary, Cast, Call, ValueCall,
                            DynCall, IntrinsicCall, Block, Let, Assign, Update, If, Match, Labelled,
                            Loop, CountedLoop, Break, Return, Unreachable, Drop>;

  TypeId type;  // Of a Lend: the type of its place.
  Span span;    // A panic here is reported at `span.begin`, or at the caller's position if unset.
  Node node;

  template <class Kind>
  Kind* as() {
    return std::get_if<Kind>(&node);
  }
  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&node);
  }
  template <class Kind>
  bool is() const {
    return std::holds_alternative<Kind>(node);
  }
};
static_assert(sizeof(Expr) <= 64);

}  // namespace sprout::ir
