#include "frontend/sema/check/mismatch.h"

#include <algorithm>

namespace sprout::sema {
namespace {

using syntax::exprIn;

// If the value of `child` becomes that of `parent`: the first child of which that is true.
const syntax::Expr* firstGiverOfValue(const syntax::Expr& parent, const syntax::Expr* child) {
  if (parent.as<syntax::ParenExpr>() != nullptr) return child;
  if (const auto* block = parent.as<syntax::BlockExpr>()) return block->tail;
  if (const auto* choice = parent.as<syntax::IfExpr>()) {
    return child != choice->condition ? choice->thenBlock : nullptr;
  }
  const auto* match = parent.as<syntax::MatchExpr>();
  const bool isArm =
      match != nullptr &&
      std::ranges::find(match->arms, child, &syntax::MatchArm::value) != match->arms.end();
  return isArm ? match->arms.front().value : nullptr;
}

const syntax::Expr& tailOf(const syntax::Expr& expr) {
  const auto* block = expr.as<syntax::BlockExpr>();
  return block != nullptr && block->tail != nullptr ? tailOf(*block->tail) : expr;
}

// The operand whose type an operator, or a method such as `pow`, hands on to its result.
const syntax::Expr* leadingOperand(const syntax::Expr& expr) {
  if (const auto* paren = expr.as<syntax::ParenExpr>()) return paren->inner;
  if (const auto* unary = expr.as<syntax::UnaryExpr>()) return unary->operand;
  if (const auto* binary = expr.as<syntax::BinaryExpr>()) return binary->left;
  const auto* call = expr.as<syntax::MethodCallExpr>();
  return call != nullptr ? call->receiver : nullptr;
}

}  // namespace

void Mismatch::report(Span span, const Surroundings& around) {
  Diagnostics& diagnostics = items_.diagnostics;
  if (expected_ == ir::kNever) {
    diagnostics
        .report(Diag::MustDiverge, span, "this must never finish, but it can, with {}",
                unifier_.describe(found_))
        .help("end it with {}", around.result == ir::kNever
                                    ? "a panic or a `loop` that is never left"
                                    : "`return`, `break`, `continue` or a panic");
    return;
  }
  if (unifier_.isUnknown(expected_, Unknown::Any) || unifier_.isUnknown(found_, Unknown::Any)) {
    diagnostics.report(Diag::InfiniteType, span, "the type of this would have to contain itself");
    return;
  }
  error_ =
      &diagnostics.report(Diag::MismatchedTypes, span, "mismatched types: expected {}, found {}",
                          unifier_.describe(expected_), unifier_.describe(found_));
  if (!diagnostics.isWorthAdvice()) return;
  ancestors_ = syntax::nodesAround(&around.body, span);
  const syntax::Expr* value = exprIn(ancestors_.back());
  const bool isWhole = value != nullptr && value->span == span;
  if (!isWhole || (!explainPosition(around) && !adviseOnForm(*value)))
    adviseOnTypes(isWhole ? value : nullptr);
}

bool Mismatch::explainPosition(const Surroundings& around) {
  const syntax::Expr* value = exprIn(ancestors_.back());
  const syntax::Expr* earlierBranch = nullptr;
  std::size_t depth = ancestors_.size() - 1;
  for (; depth > 0; --depth) {
    const syntax::Expr* parent = exprIn(ancestors_[depth - 1]);
    const syntax::Expr* first = parent != nullptr ? firstGiverOfValue(*parent, value) : nullptr;
    if (first == nullptr) break;
    if (first != value) earlierBranch = first;
    value = parent;
  }
  bool isAdvised = false;
  if (depth == 0) {
    isAdvised = explainResult(around);
  } else if (const syntax::Expr* parent = exprIn(ancestors_[depth - 1])) {
    isAdvised = explainOperand(*parent, *value, around);
  } else if (const auto* statement = std::get_if<const syntax::Stmt*>(&ancestors_[depth - 1])) {
    isAdvised = explainStatement(**statement, around);
  }
  if (earlierBranch != nullptr && error_->labels.empty() && !isAdvised) {
    error_->label(tailOf(*earlierBranch).span, "the first branch gives {}",
                  unifier_.describe(expected_));
  }
  return isAdvised;
}

bool Mismatch::explainResult(const Surroundings& around) {
  const bool isInClosure = std::ranges::any_of(ancestors_, [](syntax::Node node) {
    return exprIn(node) != nullptr && exprIn(node)->as<syntax::ClosureExpr>() != nullptr;
  });
  if (around.function == nullptr || isInClosure) return false;
  if (around.function->result != nullptr) {
    error_->label(around.function->result->span, "expected because of this return type");
    return false;
  }
  error_->label(around.function->name.span, "this function returns nothing")
      .help("declare its result with `->`, or discard the value with `;`");
  return true;
}

bool Mismatch::explainStatement(const syntax::Stmt& statement, const Surroundings& around) {
  if (const auto* let = statement.as<syntax::LetStmt>()) {
    if (let->type != nullptr) error_->label(let->type->span, "expected because of this");
    return false;
  }
  if (expected_ != ir::kUnit || statement.as<syntax::ExprStmt>()->hasSemicolon) return false;
  const Span value = error_->span;
  if (fits(found_, around.result)) {
    error_->suggest("to leave the function with this value, return it", {value.begin, value.begin},
                    "return ");
  } else {
    error_->help("this is not the end of the block, so discard the value with `;`");
  }
  return true;
}

bool Mismatch::explainOperand(const syntax::Expr& parent, const syntax::Expr& operand,
                              const Surroundings& around) {
  const auto labelSource = [&](const syntax::Expr& source) {
    if (&source != &operand) error_->label(source.span, "this is {}", unifier_.describe(expected_));
  };
  if (parent.as<syntax::ReturnExpr>() != nullptr) return explainResult(around);
  if (const auto* call = parent.as<syntax::CallExpr>()) {
    labelParameter(*call->callee, call->arguments, operand);
  } else if (const auto* method = parent.as<syntax::MethodCallExpr>()) {
    labelParameter(parent, method->arguments, operand);
  } else if (const auto* assign = parent.as<syntax::AssignExpr>()) {
    labelSource(*assign->target);
  } else if (const auto* array = parent.as<syntax::ArrayExpr>()) {
    labelSource(*array->elements.front());
  } else if (const auto* binary = parent.as<syntax::BinaryExpr>()) {
    labelSource(*binary->left);
    if (binary->op >= syntax::BinaryOp::Equal || !wraps(expected_, found_)) return false;
    error_->help("take the left value out first, with `match`, `?` or `unwrap()`");
    return true;
  }
  return false;
}

void Mismatch::labelParameter(const syntax::Expr& callee, syntax::ExprList arguments,
                              const syntax::Expr& argument) {
  const auto* instance = typing_[callee].as<ir::Instance>();
  if (instance == nullptr || items_.isStandard(program_.functions[instance->function].module)) {
    return;
  }
  // Counting from the end leaves a receiver aside, however it is passed.
  const auto parameters = items_.functionSyntax[instance->function]->parameters;
  const std::size_t fromEnd = arguments.end() - std::ranges::find(arguments, &argument);
  if (fromEnd == 0 || fromEnd > parameters.size()) return;
  error_->label(parameters[parameters.size() - fromEnd].span, "the parameter is declared here");
}

bool Mismatch::adviseOnForm(const syntax::Expr& value) {
  const auto* assign = value.as<syntax::AssignExpr>();
  if (assign != nullptr && !assign->op && expected_ == ir::kBool) {
    error_->suggest("to compare, write `==`", assign->opSpan, "==");
  } else if (value.as<syntax::ForExpr>() != nullptr || value.as<syntax::WhileExpr>() != nullptr) {
    error_->help("this loop may end without a `return`, so give a value after it");
  } else if (const auto* literal = value.as<syntax::LiteralExpr>();
             literal != nullptr && std::holds_alternative<syntax::StringLiteral>(literal->value) &&
             expected_ == ir::kChar) {
    error_->help("a `char` is one character in single quotes");
  } else {
    return false;
  }
  return true;
}

bool Mismatch::fits(ir::TypeId left, ir::TypeId right) {
  return unifier_.probe([&] { return unifier_.unify(left, right); });
}

bool Mismatch::wraps(ir::TypeId outer, ir::TypeId inner) {
  return (program_.is(outer, ir::KnownData::Option) || program_.is(outer, ir::KnownData::Result)) &&
         fits(program_.types[outer].element(), inner);
}

bool Mismatch::isNumber(ir::TypeId type) const {
  return ir::isNumber(program_.types.kind(type)) || unifier_.isUnknown(type, Unknown::Integer) ||
         unifier_.isUnknown(type, Unknown::Float);
}

void Mismatch::adviseOnNumbers(const syntax::Expr* value) {
  const bool wantsFloat =
      unifier_.isUnknown(expected_, Unknown::Float) || ir::isFloat(program_.types.kind(expected_));
  const std::string wanted = program_.types.kind(expected_) != ir::TypeKind::Variable
                                 ? ir::typeName(program_, expected_)
                             : wantsFloat ? "f64"
                                          : "i64";
  const syntax::Expr* first = value;
  bool computes = false;
  bool callsMethod = false;
  while (const syntax::Expr* inner = first != nullptr ? leadingOperand(*first) : nullptr) {
    const bool isCall = first->as<syntax::MethodCallExpr>() != nullptr;
    if (isCall && !fits(typing_[*inner].type, found_)) break;
    callsMethod = callsMethod || isCall;
    computes = computes || isCall || first->as<syntax::BinaryExpr>() != nullptr;
    first = inner;
  }
  const std::string_view digits = first != nullptr ? program_.sources.text(first->span) : "";
  const bool startsWithLiteral = first != nullptr && first->as<syntax::LiteralExpr>() != nullptr &&
                                 digits.find_first_not_of("0123456789_") == std::string_view::npos;
  if (startsWithLiteral && wantsFloat && !computes) {
    error_->suggest("a float literal has a point", {Edit::after(first->span, ".0")});
  } else if (unifier_.isUnknown(expected_, Unknown::Integer)) {
    error_->help(
        "a literal without a point is an integer: to compute with floats, write `2.0` for `2`");
  } else if (startsWithLiteral && wantsFloat) {
    error_->help("compute it with floats, whose literals have a point: `{}.0`", digits);
  } else if (startsWithLiteral && callsMethod) {
    error_->help("a method call makes this literal an `i64`, so give it its type: `{}{}`", digits,
                 wanted);
  } else if (computes) {
    // A cast of the result would come after any overflow or rounding.
    error_->help("nothing converts by itself: cast the operands to `{}` to compute in that type",
                 wanted);
  } else {
    error_->help("nothing converts by itself: write `as {}`{}", wanted,
                 wantsFloat ? "" : ", which changes a value that does not fit");
  }
}

void Mismatch::adviseOnTypes(const syntax::Expr* value) {
  const ir::Type found = program_.types[found_];
  const bool expectsText = program_.is(expected_, ir::KnownData::String);
  if (isNumber(found_) && isNumber(expected_)) {
    adviseOnNumbers(value);
  } else if (found_ == ir::kChar && expectsText) {
    error_->help("a `String` is written in double quotes, or made by `to_string()`");
  } else if (isNumber(found_) && expectsText) {
    error_->help("turn it into text with `to_string()` or `format!`");
  } else if (isNumber(found_) && expected_ == ir::kBool) {
    error_->help("a number is not a condition: compare it, as in `n != 0`");
  } else if (wraps(expected_, found_)) {
    error_->help("wrap it in `{}(…)`",
                 program_.is(expected_, ir::KnownData::Option) ? "Some" : "Ok");
  } else if (wraps(found_, expected_)) {
    error_->help("take the value out with `match`, `?` or `unwrap()`");
  } else if (found.kind == ir::TypeKind::Function && fits(found.result(), expected_)) {
    error_->help("this is a function: call it to get its result");
  } else if (program_.types.kind(expected_) == ir::TypeKind::Parameter) {
    error_->note("the caller chooses {}, so it may be any type", unifier_.describe(expected_));
  }
}

}  // namespace sprout::sema
