#pragma once

// What checking has found out about one body. The syntax tree is never changed: its expressions and
// patterns are numbered, and these tables give each one's type and what it names. Lowering and the
// language server read the tree and the tables together.

#include <optional>
#include <variant>
#include <vector>

#include "frontend/sema/resolve/items.h"
#include "frontend/syntax/tree/tree.h"

namespace sprout::sema {

using VariableId = Id<struct VariableTag>;

struct Variable {
  syntax::Name name;
  ir::TypeId type;
  bool isMutable = false;
  bool isLent = false;
  std::uint32_t closureDepth = 0;  // How many closures stand around its declaration.
  ir::ModuleId module;             // The innermost block with items around it; unset for `self`.
  bool isAssignedLater = false;    // Its `let` has no value.
};

struct FieldPosition {
  std::uint32_t index;
};

// What a node names. An Instance is a function, a method, a `for` loop's `next` or the conversion
// of a `?`; an ExprId is the loop or block that a `break` or `continue` leaves.
using Resolution = std::variant<Unresolved, VariableId, ir::ConstantId, ir::Instance, VariantId,
                                FieldPosition, syntax::ExprId>;

struct TypedNode {
  // What the node's position expects, even if it never finishes. Unset for a callee that is a path
  // to a function or constructor.
  ir::TypeId type;
  Resolution resolution;
  ir::TypeId convertedTo;  // Set if a value of that type then becomes this `dyn`.

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&resolution);
  }
};

// Patterns that must cover their subject, and that are well typed.
struct CoverageCheck {
  Span span;
  const syntax::Pattern* pattern;  // Of a `let`, a `for` or a parameter; null for a `match`.
  const syntax::MatchExpr* match;
};

// The best fix for a change that lacks `mut` or `&mut` depends on whether anything would read the
// change, which is known only once the body has been lowered.
struct PendingAdvice {
  Diagnostic* error;
  Span variable;  // Its name, where it is declared.
  std::vector<Suggestion> ifRead;
  std::vector<Suggestion> ifLost;
};

struct Typing {
  IdVector<syntax::ExprId, TypedNode> exprs;
  IdVector<syntax::PatternId, TypedNode> patterns;
  IdVector<VariableId, Variable> variables;
  VariableId receiver;
  std::vector<CoverageCheck> coverageChecks;
  std::vector<PendingAdvice> pendingAdvice;
  // Arguments that are lent although no `&mut` stands before them.
  HashSet<syntax::ExprId> implicitLends;
  // For a `for` whose source must be turned into an iterator first, the call of `into_iter`.
  HashMap<syntax::ExprId, ir::Instance> intoIterators;
  // The type behind each `impl Trait` of the function's result.
  std::vector<std::pair<ir::AssociatedTypeId, ir::TypeId>> hiddenTypes;
  bool hasOpaqueTypes = false;
  // It can be lowered: neither it nor anything that it names has an error, apart from a missing
  // `mut` or `&mut`.
  bool isSound = true;

  const TypedNode& operator[](const syntax::Expr& expr) const { return exprs[expr.id]; }
  const TypedNode& operator[](const syntax::Pattern& pattern) const { return patterns[pattern.id]; }
};

// The position of a field by its name, or by its digits if the variant is positional.
std::optional<std::uint32_t> findField(const Items& items, VariantId owner, Symbol name);

inline bool takesMutSelf(const ir::Function& function) {
  return function.hasReceiver && function.parameters.front().isLent;
}

// What a `.field`, `.0` or `[index]` step goes into. Null for anything else, a slice too.
const syntax::Expr* stepBase(const syntax::Expr& expr);

// What lies under all such steps.
const syntax::Expr& placeRoot(const syntax::Expr& expr);

// The integer or float literal that `expr` is, in any brackets; otherwise null.
const syntax::Literal* numberLiteral(const syntax::Expr& expr);

// `..` or `name @ ..`
bool isRest(const syntax::Pattern& pattern);

// The two parts of a pattern `(key, value)`; none for any other pattern.
syntax::PatternList keyAndValue(const syntax::Pattern& pattern);

// The variables that a pattern binds, each once.
std::vector<VariableId> variablesOf(const Typing& typing, const syntax::Pattern& pattern);

// Whether a type is in one of the classes of numbers, itself or by a bound.
bool isInClass(const ir::Program& program, ir::TypeId type, ir::KnownTrait numbers);

// The trait behind an arithmetic operator.
std::optional<ir::KnownTrait> operatorTrait(syntax::BinaryOp op);

// The bits of a float literal in a float type.
std::uint64_t floatBits(const syntax::FloatLiteral& literal, ir::TypeKind kind, bool negated);

// Whether `value[key]` is a place in a value of this type.
inline bool isMap(const ir::Program& program, ir::TypeId type) {
  return program.is(type, ir::KnownData::Map) || program.is(type, ir::KnownData::SortedMap);
}

}  // namespace sprout::sema
