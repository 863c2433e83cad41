#pragma once

// Writes one body, node for node. Rust means the same by most of it, since every value is `Copy`.
// The bridges are for what it does differently:
//
// - A `&mut` binding is a Rust reference, so each use of it is `(*name)`.
// - Sprout reaches a place after all operands have run. So where one is changed or lent, the
//   operands and indices go into temporaries first.
// - Arrays and boxes never change. The way to a place points each at a new copy.

#include <functional>

#include "twin/context.h"

namespace sprout::twin {

class BodyWriter {
 public:
  // `function` is unset for a constant.
  BodyWriter(Context& context, const syntax::Body& body, const sema::Scope& scope,
             ir::FunctionId function)
      : context_(context),
        program_(context.program),
        typing_(context.typingOf(body)),
        scope_(scope),
        function_(function) {}

  Code write(const syntax::Expr& expr);
  // A block that runs `prologue` and then `body`.
  Code block(const syntax::Expr& body, Lines prologue = {});
  // A pattern may need statements that finish its bindings, which are added to `prologue`.
  Code valuePattern(const syntax::Pattern& pattern, Lines& prologue);

 private:
  using Expr = syntax::Expr;
  using Pattern = syntax::Pattern;

  // values.cpp
  Code write(const syntax::ErrorExpr& node, const Expr& expr);
  Code write(const syntax::LiteralExpr& node, const Expr& expr);
  Code write(const syntax::PathExpr& node, const Expr& expr);
  Code write(const syntax::ParenExpr& node, const Expr& expr);
  Code write(const syntax::TupleExpr& node, const Expr& expr);
  Code write(const syntax::ArrayExpr& node, const Expr& expr);
  Code write(const syntax::RepeatExpr& node, const Expr& expr);
  Code write(const syntax::StructExpr& node, const Expr& expr);
  Code write(const syntax::RangeExpr& node, const Expr& expr);
  Code write(const syntax::UnaryExpr& node, const Expr& expr);
  Code write(const syntax::BinaryExpr& node, const Expr& expr);
  Code write(const syntax::CastExpr& node, const Expr& expr);
  Lines writeEach(syntax::ExprList exprs);
  Code literal(const syntax::Literal& value, Span span, ir::TypeId type) const;
  Code variable(sema::VariableId id) const;
  Code scalarOperand(const Expr& operand);
  Code fieldValue(sema::VariantId variant, std::uint32_t field, const Code& value) const;
  std::optional<Code> hashComparison(const syntax::BinaryExpr& node);
  Code operatorFunction(syntax::BinaryOp op, const Expr& left, const Expr& right) const;
  static Code operatorFunction(syntax::BinaryOp op);

  // calls.cpp
  Code write(const syntax::CallExpr& node, const Expr& expr);
  Code write(const syntax::MethodCallExpr& node, const Expr& expr);
  Code write(const syntax::ClosureExpr& node, const Expr& expr);
  bool hasShow(ir::TypeId type) const;
  Code calleeName(const ir::Instance& callee, Span use) const;
  Code itemPath(const Expr& expr);
  Code callItem(const Expr& callee, Lines arguments);
  Code itemAsValue(const Expr& expr);
  Code functionValue(const Expr& expr, const Code& closure);
  Lines stageArguments(syntax::ExprList arguments, Lines& statements);
  void findLentCaptures(syntax::Node node, std::vector<sema::VariableId>& found) const;

  // places.cpp
  Code write(const syntax::FieldExpr& node, const Expr& expr);
  Code write(const syntax::TupleFieldExpr& node, const Expr& expr);
  Code write(const syntax::IndexExpr& node, const Expr& expr);
  Code write(const syntax::AssignExpr& node, const Expr& expr);
  Code write(const syntax::MutExpr& node, const Expr& expr);
  Code write(const syntax::WildcardExpr& node, const Expr& expr);
  Code fieldName(const Expr& step) const;
  bool isBoxedStep(const Expr& step) const;
  bool isDirectTarget(const Expr& target) const;
  Code reach(const Expr& place, Lines& statements);
  Code assign(const Expr& target, const Code& value, Lines& statements);
  Code temporary() { return "__" + std::to_string(++temporaries_); }
  Code hold(const Code& value, Lines& statements);
  Code hold(const Expr& value, Lines& statements);
  const Expr* lentPlace(const Expr& expr) const;

  // control.cpp
  Code write(const syntax::BlockExpr& node, const Expr& expr);
  Code write(const syntax::IfExpr& node, const Expr& expr);
  Code write(const syntax::MatchExpr& node, const Expr& expr);
  Code write(const syntax::MatchesExpr& node, const Expr& expr);
  Code write(const syntax::WhileExpr& node, const Expr& expr);
  Code write(const syntax::LoopExpr& node, const Expr& expr);
  Code write(const syntax::ForExpr& node, const Expr& expr);
  Code write(const syntax::BreakExpr& node, const Expr& expr);
  Code write(const syntax::ContinueExpr& node, const Expr& expr);
  Code write(const syntax::ReturnExpr& node, const Expr& expr);
  Code write(const syntax::TryExpr& node, const Expr& expr);
  void writeLet(const syntax::LetStmt& node, Lines& out);
  Code labelled(syntax::Name label, const Code& code) const;
  Code jump(Code keyword, syntax::Name label, const Expr* value);
  Code walk(const syntax::ForExpr& node, const Expr& expr);

  // What patterns are matched against. If it is lent, they see a copy, and the arm that is chosen
  // then binds its variables again, through `loan`.
  struct Subject {
    Lines statements;
    Code value;
    Code loan;
  };
  Subject subject(const Expr& expr);
  Code armHead(const Subject& subject, const Pattern& pattern, const Expr* guard, Lines& prologue);
  Code conditional(const Subject& subject, const Pattern* pattern, const Expr& body);

  // patterns.cpp
  class PatternWriter;
  // Binds the variables of a pattern that is known to match to the parts of a `&mut`.
  void borrowParts(const Pattern& pattern, const Code& loan, Lines& out);
  // An alternative's parts cannot be borrowed before it is known to be the one that matches. So
  // this runs `visit` for each choice among the alternatives that bind, which are then written
  // alone.
  void forEachWay(const Pattern& pattern, const std::function<void()>& visit);
  const Pattern* firstOpenChoice(const Pattern& pattern) const;
  bool binds(const Pattern& pattern) const { return !sema::variablesOf(typing_, pattern).empty(); }

  // macros.cpp
  Code write(const syntax::MacroExpr& node, const Expr& expr);
  Code formatted(const syntax::FormatString& format);
  Code failure(const syntax::MacroExpr& node, const Expr& expr, const Code& otherwise);
  Code assertComparison(const syntax::MacroExpr& node, const Expr& expr);

  ir::TypeId typeOf(const Expr& expr) const { return typing_[expr].type; }
  bool isScalar(const Expr& expr) const { return ir::isScalar(program_.types.kind(typeOf(expr))); }
  TypeSpeller speller(const Expr& at) const { return {context_, scope_, at.span}; }

  Context& context_;
  const ir::Program& program_;
  const sema::Typing& typing_;
  sema::Scope scope_;
  ir::FunctionId function_;
  // The `&mut` bindings that are plain copies here: in a guard, or in a closure.
  std::vector<sema::VariableId> copies_;
  HashMap<syntax::PatternId, const Pattern*> chosen_;  // By `forEachWay`.
  std::uint32_t waysWritten_ = 0;
  std::uint32_t closureDepth_ = 0;
  std::uint32_t depth_ = 0;
  std::uint32_t temporaries_ = 0;
};

}  // namespace sprout::twin
