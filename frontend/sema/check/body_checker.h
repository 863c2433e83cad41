#pragma once

// Infers the types of one body, from signatures alone, by unification in source order.
//
// `check` hands each node the type that its position expects, if that is known, and compares
// the node's own type with it. A node that never finishes has the type `!`, which fits anything.
// After an error a node has the type kError, which also fits anything, so one mistake gives one
// message. The members are defined by topic, in the files named below.

#include <optional>
#include <span>
#include <vector>

#include "frontend/sema/check/change_advice.h"
#include "frontend/sema/check/member_lookup.h"
#include "frontend/sema/check/obligations.h"
#include "frontend/sema/check/requirements.h"
#include "frontend/sema/check/typing.h"
#include "frontend/sema/check/unifier.h"
#include "frontend/sema/check/variables.h"
#include "frontend/sema/resolve/type_resolver.h"

namespace sprout::sema {

class BodyChecker {
 public:
  // The tables that all bodies use in turn, which are too long to make for each.
  struct Workspace {
    Unifier unifier;
    Variables::ByName variables;
    // The module from which each type was last searched for private types.
    IdVector<ir::TypeId, ir::ModuleId> typesSeenFrom;
  };

  BodyChecker(Items& items, Workspace& workspace, const Scope& scope, const syntax::Body& body);

  Typing checkFunction(const ir::Function& function, const syntax::FunctionItem& written) &&;
  Typing checkConstant(const ir::Constant& constant) &&;

 private:
  using TypeId = ir::TypeId;
  using Expr = syntax::Expr;
  using Pattern = syntax::Pattern;

  // An expression and the type that its position expects, which may be unset.
  struct ExprContext {
    const Expr& expr;
    TypeId expected;
  };

  // body_checker.cpp
  TypeId check(const Expr& expr, TypeId expected = {});
  TypeId coerce(TypeId found, TypeId expected, Span span);
  // The outermost type of a value that is about to be looked into, or kError if it is not known.
  TypeId known(TypeId type, Span span);
  TypeId orFresh(TypeId type) { return type ? type : unifier_.fresh(); }
  TypeResolver typeResolver();
  TypeId knownType(ir::KnownData name, ir::TypeList arguments = {});
  void finish();
  template <class... Arguments>
  Diagnostic& report(Diag kind, Span span, fmt::format_string<Arguments...> message,
                     Arguments&&... arguments) {
    return items_.diagnostics.report(kind, span, message, std::forward<Arguments>(arguments)...);
  }

  // check_values.cpp
  TypeId infer(const syntax::ErrorExpr& node, ExprContext context);
  TypeId infer(const syntax::LiteralExpr& node, ExprContext context);
  TypeId infer(const syntax::ParenExpr& node, ExprContext context);
  TypeId infer(const syntax::TupleExpr& node, ExprContext context);
  TypeId infer(const syntax::ArrayExpr& node, ExprContext context);
  TypeId infer(const syntax::RepeatExpr& node, ExprContext context);
  TypeId infer(const syntax::RangeExpr& node, ExprContext context);
  TypeId infer(const syntax::StructExpr& node, ExprContext context);
  TypeId infer(const syntax::ClosureExpr& node, ExprContext context);
  TypeId literalType(const syntax::Literal& literal, bool negated, Span span, TypeId expected);
  TypeId expectedElement(TypeId expected);
  // The fields of a struct literal or pattern, each of which may be named once.
  struct NamedFields {
    VariantId variant;
    TypeId type;
    std::vector<bool> isNamed;
    bool hasUnknown = false;
  };
  std::optional<NamedFields> startNamedFields(const syntax::Path& path, TypedNode& node,
                                              TypeId expected);
  // `shorthand` is the whole of a field that is written without `name:`.
  TypeId claimField(std::optional<NamedFields>& fields, syntax::Name name, Span shorthand);
  void reportMissingFields(const NamedFields& fields, Span span, std::string_view advice);

  // check_paths.cpp
  struct NamedValue {
    Resolution resolution;
    TypeId type;  // Of a constant, or of the struct or enum that a variant belongs to.
  };
  TypeId infer(const syntax::PathExpr& node, ExprContext context);
  TypeId typeOfValue(const NamedValue& value, Span span);
  VariableId findVariable(syntax::Name name);
  NamedValue resolveValue(const syntax::PathExpr& node, const Expr& expr);
  NamedValue resolveItem(const syntax::Path& path, Namespace space);
  NamedValue resolveWhole(const Meaning& meaning, const syntax::Path& path, Namespace space);
  NamedValue resolveMember(TypeId type, const syntax::PathSegment& member, Span span);
  NamedValue resolveTraitMember(ir::TraitRef named, const syntax::PathSegment& member, Span span);
  NamedValue resolveInType(TypeId type, PathSegments rest, const syntax::Path& path,
                           Namespace space);
  NamedValue instantiate(ir::ConstantId id, TypeId self, const syntax::PathSegment& segment,
                         Span span);
  SmallVector<TypeId> argumentsOfImpl(ir::ImplId id, TypeId self);
  void requireBounds(ir::Generics generics, ir::TypeList arguments, Symbol user, Span span);
  ir::Instance instantiate(ir::FunctionId id, TypeId self, const syntax::PathSegment& segment,
                           Span span);
  // `arguments` are those of the function's trait or impl.
  ir::Instance instantiate(ir::FunctionId id, SmallVector<TypeId> arguments,
                           const syntax::PathSegment& segment, Span span);
  // A type from a signature or a definition, at type arguments.
  TypeId typeAt(TypeId declared, ir::TypeList arguments, Span span) {
    return obligations_.normalise(types_.substituteAsWritten(declared, arguments), span);
  }
  bool checkFieldVisible(VariantId variant, std::uint32_t index, Span span);
  const ir::Variant& variantOf(VariantId id) const {
    return program_.data[id.data].variants[id.index];
  }

  // name_advice.cpp
  bool adviseOnUnknownName(Diagnostic& error, syntax::Name name);
  // `nodes` are those around the name.
  bool adviseOnMemberOfSelf(Diagnostic& error, syntax::Name name,
                            std::span<const syntax::Node> nodes);
  bool mayBeChanged(std::span<const syntax::Node> nodes, TypeId type) const;
  void fitEditsToPosition(Diagnostic& error) const;
  bool takesAnnotation(const Variable& variable) const;
  void reportUnknownTypes();

  // check_calls.cpp
  struct Signature {
    SmallVector<ir::Parameter> parameters;
    TypeId result;
    Span definition;
  };
  TypeId infer(const syntax::CallExpr& node, ExprContext context);
  TypeId infer(const syntax::MethodCallExpr& node, ExprContext context);
  Signature signatureOf(ir::Instance instance, Span span);
  Signature signatureOf(VariantId variant, TypeId owner, Span span);
  std::optional<Signature> calleeSignature(const Expr& callee);
  TypeId functionType(const Signature& signature);
  TypeId checkArguments(const Signature& signature, std::size_t skipped, syntax::ExprList arguments,
                        Span callee, ExprContext context, UseId lentReceiver = {});
  UseId checkArgument(const Expr& argument, ir::Parameter parameter);
  void checkTextPattern(const Expr& argument, TypeId pattern);
  UseId reportMissingLend(const Expr& argument, UseId use);
  TypeId checkUnexpectedArguments(syntax::ExprList arguments);

  // check_operators.cpp
  TypeId infer(const syntax::UnaryExpr& node, ExprContext context);
  TypeId infer(const syntax::BinaryExpr& node, ExprContext context);
  TypeId infer(const syntax::AssignExpr& node, ExprContext context);
  TypeId infer(const syntax::CastExpr& node, ExprContext context);
  TypeId checkRightOperand(syntax::BinaryOp op, Span opSpan, TypeId left, const Expr& right,
                           bool assigns = false);
  TypeId checkArithmetic(ir::KnownTrait name, Span opSpan, std::string_view spelling, TypeId left,
                         const Expr& right, bool assigns);
  TypeId operatorResult(ir::TraitRef trait, Span span, std::string_view spelling, bool assigns);
  bool isNumeric(TypeId type);
  TypeId checkAssignee(const Expr& target);

  // check_places.cpp
  struct Loan {
    TypeId type;
    bool isLent = false;
    UseId use;  // Of the lent place, unless that is wrong in itself.
  };
  TypeId infer(const syntax::FieldExpr& node, ExprContext context);
  TypeId infer(const syntax::TupleFieldExpr& node, ExprContext context);
  TypeId infer(const syntax::IndexExpr& node, ExprContext context);
  TypeId infer(const syntax::MutExpr& node, ExprContext context);
  TypeId infer(const syntax::WildcardExpr& node, ExprContext context);
  TypeId useField(const Expr& expr, TypeId owner, std::uint32_t index, Span name);
  // Null if an earlier error explains it.
  Diagnostic* reportUnknownField(TypeId owner, std::optional<std::uint32_t> variant,
                                 std::string_view name, Span span);
  TypeId reportUnknownField(TypeId owner, std::string_view name, Span span);
  VariableId placeVariable(const Expr& expr) const;
  // Whether nothing but a missing `mut` could keep the variable from being changed here.
  bool isInReach(VariableId id) const;
  bool canChange(VariableId id) const { return isInReach(id) && typing_.variables[id].isMutable; }
  // False if no `mut` or `&mut` could make it so.
  bool checkChangeable(const Expr& place, std::string_view change);
  Loan checkLend(const Expr& lend, TypeId expected = {});
  // A subject of patterns, which may be lent.
  Loan checkSubject(const Expr& subject, TypeId expected = {});
  void checkUnusedWhileLent(UseId loan, UseId begin, UseId end);

  // check_control.cpp
  struct JumpTarget {
    enum class Kind : std::uint8_t { Loop, Conditional, Block } kind;
    Symbol label;
    syntax::ExprId id;
    TypeId type;
    bool isLeft = false;
    bool isInCondition = false;  // The condition of this `while` is being checked.
  };
  TypeId infer(const syntax::IfExpr& node, ExprContext context);
  TypeId infer(const syntax::MatchExpr& node, ExprContext context);
  TypeId infer(const syntax::MatchesExpr& node, ExprContext context);
  TypeId infer(const syntax::WhileExpr& node, ExprContext context);
  TypeId infer(const syntax::LoopExpr& node, ExprContext context);
  TypeId infer(const syntax::BreakExpr& node, ExprContext context);
  TypeId infer(const syntax::ContinueExpr& node, ExprContext context);
  TypeId infer(const syntax::ReturnExpr& node, ExprContext context);
  TypeId infer(const syntax::TryExpr& node, ExprContext context);
  // Each of these two returns whether the body never finishes.
  bool checkBranch(const Expr& body, TypeId expected);
  bool checkArm(const Loan& subject, const Pattern* pattern, const Expr* guard, const Expr* body,
                TypeId expected);
  void checkJumpValue(const Expr* value, TypeId expected, Span jump);
  JumpTarget* findTarget(syntax::Name label, Span span, std::string_view keyword);

  // check_for.cpp
  TypeId infer(const syntax::ForExpr& node, ExprContext context);
  TypeId elementType(const syntax::ForExpr& node, const Expr& expr, const Loan& source);
  TypeId itemOfNext(TypeId iterator, const Expr& loop, Span span);
  ir::TypeId itemOfIntoIter(ir::TypeId source, const Expr& loop, Span span);
  void checkLentEntry(const Pattern& pattern, TypeId entry);
  void warnOfCopiedIterator(const syntax::ForExpr& node, const Expr& expr);

  // check_blocks.cpp
  struct LetLoan {
    VariableId binding;
    UseId loan;
    UseId begin;
  };
  TypeId infer(const syntax::BlockExpr& node, ExprContext context);
  TypeId checkStatements(const syntax::BlockExpr& node, ExprContext context);
  std::optional<LetLoan> checkLet(const syntax::LetStmt& node);
  TypeId missingTail(const syntax::BlockExpr& node, ExprContext context);

  // check_conversions.cpp
  bool isDyn(TypeId type) {
    return type && types_.kind(unifier_.outermost(type)) == ir::TypeKind::Dyn;
  }
  // Whether a value becomes a `dyn` where that type is expected.
  bool convertsToDyn(TypeId found, TypeId expected);
  // Gives the `dyn` type.
  TypeId requireDyn(TypeId source, TypeId dyn, Span span);
  // A `dyn` that lacks a member fits no bound on its trait, but its methods can be called and it
  // can be converted. Returns whether the bound is on such a type, and has been made one of its
  // own.
  bool adoptBoundOfPartialDyn(const ir::Predicate& wanted);
  // Returns false if it is certain that no conversion exists.
  bool convertError(const Expr& attempt, TypeId from, TypeId to, Span mark);
  // Of what is lent, which never converts.
  TypeId checkLent(const Expr& place, TypeId expected);

  // check_macros.cpp
  TypeId infer(const syntax::MacroExpr& node, ExprContext context);
  void checkFormat(const syntax::FormatString& format);

  // check_patterns.cpp
  struct PatternMode {
    VariableId first;  // Variables from this one on belong to the pattern.
    bool isLent = false;
  };
  struct PatternContext {
    const Pattern& pattern;
    TypeId type;
    PatternMode mode;
  };
  PatternMode startPattern(bool isLent = false);
  void checkPattern(const Pattern& pattern, TypeId type, PatternMode mode);
  void markFaulty(const Pattern& pattern);
  void checkIrrefutable(const Pattern& pattern, TypeId type, PatternMode mode);
  void checkParameter(const syntax::Parameter& parameter, ir::Parameter resolved, PatternMode mode);
  bool expectPatternType(TypeId found, const PatternContext& context);
  void match(const syntax::ErrorPattern& node, const PatternContext& context);
  void match(const syntax::WildcardPattern& node, const PatternContext& context);
  void match(const syntax::RestPattern& node, const PatternContext& context);
  void match(const syntax::NamePattern& node, const PatternContext& context);
  void match(const syntax::LiteralPattern& node, const PatternContext& context);
  void match(const syntax::RangePattern& node, const PatternContext& context);
  void match(const syntax::PathPattern& node, const PatternContext& context);
  void match(const syntax::TupleStructPattern& node, const PatternContext& context);
  void match(const syntax::StructPattern& node, const PatternContext& context);
  void match(const syntax::ParenPattern& node, const PatternContext& context);
  void match(const syntax::TuplePattern& node, const PatternContext& context);
  void match(const syntax::ArrayPattern& node, const PatternContext& context);
  void match(const syntax::OrPattern& node, const PatternContext& context);
  void matchItem(const NamedValue& value, const PatternContext& context);
  void matchPositional(syntax::PatternList elements, std::optional<ir::TypeList> fields,
                       const PatternContext& context);
  void bind(const syntax::NamePattern& node, const PatternContext& context);
  void rejectVariablesNamedAsVariants();

  // check_warnings.cpp
  void warnOfUnusedVariables();
  void warnOfPrivateTypes();
  void warnOfDiscarded(const Expr& statement);

  // check_hidden_types.cpp
  // The declared result, with a variable for the type behind each `impl Trait`.
  TypeId openResult(const ir::Function& function);
  bool isOwnOpaque(TypeId type);
  // Lets the result of a recursive call stand for the hidden type.
  bool fitsAsHidden(TypeId found, TypeId expected);
  void finishHiddenTypes();

  // check_constants.cpp
  // The constant that a pattern names through a trait or a generic impl.
  NamedValue constantOf(ir::Instance instance, const PatternContext& context);
  void checkConstantForm(const Expr& expr);
  void checkConstantPattern(TypeId type, Span span);

  Items& items_;
  ir::Program& program_;
  const ir::TypeTable& types_;
  Unifier& unifier_;
  IdVector<TypeId, ir::ModuleId>& typesSeenFrom_;
  Scope scope_;
  const syntax::Body& body_;
  const syntax::FunctionItem* function_ = nullptr;  // Null in a constant.
  const std::size_t errorsBefore_;

  Typing typing_;
  Variables variables_;
  Requirements requirements_;
  Obligations obligations_;

  TypeId resultType_;  // Of the function or the innermost closure.
  std::uint32_t closureDepth_ = 0;
  std::vector<JumpTarget> targets_;
  bool diverges_ = false;  // What has been checked of the current expression never finishes.
  std::vector<TypeId> divergingTypes_;
  HashSet<TypeId> textPatterns_;  // The variables for the types that strings are searched for.
  std::vector<ChangeError> changeErrors_;
  std::vector<VariableId> boundByPattern_;
  HashSet<syntax::PatternId> faultyPatterns_;
  std::vector<const Pattern*>
      possibleVariants_;  // Variables with a name that some variant may have.
  SmallVector<const Expr*, 16> discarded_;
  std::vector<const Expr*> checked_;  // Those whose type was still open, to name in an error.
};

}  // namespace sprout::sema
