#pragma once

// A checked program as an editor sees it: flat lists of its expressions and statements, each with
// what may be done there. The lists are in the order of the text, parents first.

#include <string>
#include <vector>

#include "difftest/reduce/document.h"
#include "difftest/reduce/edits.h"

namespace sprout::difftest {

struct ExprSite {
  const syntax::Expr* expr;
  const syntax::Item* function;
  ir::TypeId type;
  // Only its value counts: it is no place that is changed, no callee, and no operand of a cast.
  bool isValue;
};

struct StatementSite {
  const syntax::Stmt* statement;
  const syntax::Item* function;
};

struct VariableSite {
  const syntax::NamePattern* pattern;
  const syntax::Item* function;
  ir::TypeId type;
  Span scope;  // Roughly.
  std::vector<const syntax::Expr*> uses;
};

class Outline {
 public:
  explicit Outline(std::string source);

  Document& document() { return document_; }
  std::string_view view(Span span) const { return document_.text(span); }
  std::string text(Span span) const { return std::string(view(span)); }
  ir::TypeKind kindOf(ir::TypeId type) const { return document_.program().types.kind(type); }
  std::string typeName(ir::TypeId type) const { return ir::typeName(document_.program(), type); }
  EditSet newEdits() const { return {document_.file().text, document_.file().start}; }

  const std::vector<ExprSite>& expressions() const { return expressions_; }
  const std::vector<StatementSite>& statements() const { return statements_; }
  const std::vector<VariableSite>& variables() const { return variables_; }
  // Those outside all modules, impls and blocks.
  const std::vector<const syntax::FunctionItem*>& rootFunctions() const { return rootFunctions_; }

 private:
  struct Position {
    const syntax::Item* function = nullptr;
    Span scope;
    bool isValue = false;
    bool isAssigned = false;
  };

  void visit(syntax::Node node, Position position);

  Document document_;
  std::vector<ExprSite> expressions_;
  std::vector<StatementSite> statements_;
  std::vector<VariableSite> variables_;
  std::vector<const syntax::FunctionItem*> rootFunctions_;
};

// Whether the test holds for the expression and for every one inside it.
bool holdsThroughout(const syntax::Expr& expr,
                     const std::function<bool(const syntax::Expr&)>& test);

template <class... Kinds>
bool isOneOf(const syntax::Expr& expr) {
  return (std::holds_alternative<Kinds>(expr.node) || ...);
}

}  // namespace sprout::difftest
