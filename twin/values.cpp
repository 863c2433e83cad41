// Literals, names, constructors and operators.
#include <algorithm>

#include "frontend/base/support/internal_error.h"
#include "twin/body_writer.h"

namespace sprout::twin {
namespace {

// A chain of operators or methods has no limit in Sprout, but rustc recurses on it.
constexpr std::uint32_t kMaxDepth = 2'000;

bool lacksSuffix(const syntax::Literal& value) {
  if (const auto* integer = std::get_if<syntax::IntegerLiteral>(&value))
    return integer->suffix == syntax::NumberSuffix::None;
  const auto* real = std::get_if<syntax::FloatLiteral>(&value);
  return real != nullptr && real->suffix == syntax::NumberSuffix::None;
}

}  // namespace

Code BodyWriter::write(const Expr& expr) {
  if (++depth_ > kMaxDepth) context_.refuse(expr.span, "an expression is too deep for rustc");
  Code code = std::visit([&](const auto& node) { return write(node, expr); }, expr.node);
  --depth_;
  if (const ir::TypeId dyn = typing_[expr].convertedTo)
    return "<" + speller(expr).spell(dyn) + ">::__of(" + code + ")";
  return code;
}

Lines BodyWriter::writeEach(syntax::ExprList exprs) {
  Lines codes;
  for (const Expr* expr : exprs) codes.push_back(write(*expr));
  return codes;
}

Code BodyWriter::write(const syntax::ErrorExpr& /*node*/, const Expr& /*expr*/) {
  internalError("a checked expression has an error");
}

// A number gets its type as a suffix, since Rust's default is `i32`.
Code BodyWriter::literal(const syntax::Literal& value, Span span, ir::TypeId type) const {
  Code text = context_.source(span);
  if (!lacksSuffix(value)) return text;
  return text + (text.ends_with('.') ? "0" : "") + ir::typeName(program_, type);
}

Code BodyWriter::write(const syntax::LiteralExpr& node, const Expr& expr) {
  if (std::holds_alternative<syntax::ByteStringLiteral>(node.value))
    return context_.source(expr.span) + ".as_slice()";
  return literal(node.value, expr.span, typeOf(expr));
}

Code BodyWriter::variable(sema::VariableId id) const {
  const sema::Variable& variable = typing_.variables[id];
  Code name = context_.name(variable.name);
  if (!variable.isLent) return name;
  if (std::ranges::count(copies_, id) == 0) return "(*" + name + ")";
  return id == typing_.receiver ? "__self" : name;
}

Code BodyWriter::write(const syntax::PathExpr& node, const Expr& expr) {
  if (const auto* id = typing_[expr].as<sema::VariableId>()) return variable(*id);
  if (const auto* id = typing_[expr].as<ir::ConstantId>())
    return context_.path(node.path) + (context_.isLazy(*id) ? "()" : "");
  const auto* instance = typing_[expr].as<ir::Instance>();
  if (instance != nullptr && program_.functions[instance->function].isConstant)
    return itemPath(expr) + "()";
  const bool isFunction = program_.types.kind(typeOf(expr)) == ir::TypeKind::Function;
  if (isFunction) return itemAsValue(expr);
  const Code marker = context_.marker(typing_[expr].as<sema::VariantId>());
  return marker.empty() ? itemPath(expr) : "(" + itemPath(expr) + marker + ")";
}

Code BodyWriter::write(const syntax::ParenExpr& node, const Expr& expr) {
  const Expr& bare = expr.withoutParens();
  const Code inner = write(*node.inner);
  const bool isLocated = isOneOf<syntax::BinaryExpr, syntax::UnaryExpr, syntax::CallExpr,
                                 syntax::AssignExpr, syntax::MacroExpr, syntax::RepeatExpr>(bare);
  return isLocated ? bracketsRoundLocated(bare.span, inner) : "(" + inner + ")";
}

Code BodyWriter::write(const syntax::TupleExpr& node, const Expr& /*expr*/) {
  return tupleOf(writeEach(node.elements));
}

// Rust may need the type of an empty array sooner than Sprout does.
Code BodyWriter::write(const syntax::ArrayExpr& node, const Expr& expr) {
  if (!node.elements.empty()) return "rt::array([" + join(writeEach(node.elements)) + "])";
  return "rt::array::<" + speller(expr).spell(program_.types[typeOf(expr)].element()) + ", 0>([])";
}

Code BodyWriter::write(const syntax::RepeatExpr& node, const Expr& expr) {
  return located(expr.span, "rt::repeat(" + write(*node.value) + ", " + write(*node.count) + ")");
}

Code BodyWriter::fieldValue(sema::VariantId variant, std::uint32_t field, const Code& value) const {
  return context_.isBoxed(variant, field) ? "rt::boxed(" + value + ")" : value;
}

Code BodyWriter::write(const syntax::StructExpr& node, const Expr& expr) {
  const sema::VariantId variant = *typing_[expr].as<sema::VariantId>();
  Lines fields;
  for (const syntax::FieldInit& field : node.fields) {
    const std::uint32_t index = *sema::findField(context_.items, variant, field.name.symbol);
    fields.push_back(context_.name(field.name) + ": " +
                     fieldValue(variant, index, write(*field.value)));
  }
  if (node.base != nullptr) fields.push_back("..rt::copy(" + write(*node.base) + ")");
  return context_.path(*node.path) + " { " + join(fields) + " }";
}

Code BodyWriter::write(const syntax::RangeExpr& node, const Expr& /*expr*/) {
  if (node.high == nullptr) return "rt::prelude::RangeFrom(" + write(*node.low) + ")";
  return "rt::range(" + write(*node.low) + ", " + write(*node.high) +
         (node.inclusive ? ", true)" : ", false)");
}

// Rust infers nothing from an operator or a cast, so an operand that could have any type is told.
Code BodyWriter::scalarOperand(const Expr& operand) {
  const Expr& bare = operand.withoutParens();
  const auto* call = bare.as<syntax::CallExpr>();
  const auto* callee = typing_[call != nullptr ? *call->callee : bare].as<ir::Instance>();
  const ir::TypeId declared =
      callee != nullptr ? program_.functions[callee->function].result : ir::kUnit;
  const bool isOpen = declared == ir::kNever || ir::isAbstract(program_.types.kind(declared)) ||
                      isOneOf<syntax::ReturnExpr, syntax::BreakExpr, syntax::ContinueExpr,
                              syntax::MacroExpr, syntax::LoopExpr, syntax::BlockExpr,
                              syntax::IfExpr, syntax::MatchExpr, syntax::TryExpr>(bare);
  if (!isOpen) return write(operand);
  return "rt::copy::<" + speller(operand).spell(typeOf(operand)) + ">(" + write(operand) + ")";
}

Code BodyWriter::write(const syntax::UnaryExpr& node, const Expr& expr) {
  if (typeOf(*node.operand) && !isScalar(*node.operand))
    return located(expr.span, "rt::neg(" + write(*node.operand) + ")");
  const Code sign(syntax::spelling(node.op));
  // The checker types a negated literal at its sign.
  if (const syntax::Literal* number = sema::numberLiteral(*node.operand))
    return sign + literal(*number, node.operand->withoutParens().span, typeOf(expr));
  return located(expr.span, sign + scalarOperand(*node.operand));
}

// Operands of one type may have nothing but each other to be inferred from.
Code BodyWriter::operatorFunction(syntax::BinaryOp op, const Expr& left, const Expr& right) const {
  return operatorFunction(op) + (typeOf(left) != typeOf(right) ? "_mixed" : "");
}

Code BodyWriter::operatorFunction(syntax::BinaryOp op) {
  using enum syntax::BinaryOp;
  switch (op) {
    case Add: return "rt::add";
    case Subtract: return "rt::sub";
    case Multiply: return "rt::mul";
    case Divide: return "rt::div";
    case Remainder: return "rt::rem";
    case Equal: return "rt::eq";
    case NotEqual: return "rt::ne";
    case Less: return "rt::lt";
    case LessEqual: return "rt::le";
    case Greater: return "rt::gt";
    case GreaterEqual: return "rt::ge";
    default: internalError("`{}` is only for scalars", syntax::spelling(op));
  }
}

// A twin's hashes are not Sprout's, so all that it can tell is that equal values have the same one.
std::optional<Code> BodyWriter::hashComparison(const syntax::BinaryExpr& node) {
  const auto hashed = [&](const Expr& side) -> const Expr* {
    const auto* call = side.as<syntax::MethodCallExpr>();
    if (call == nullptr) return nullptr;
    const ir::Function& method = program_.functions[typing_[side].as<ir::Instance>()->function];
    return method.trait == program_.known(ir::KnownTrait::Hash) ? call->receiver : nullptr;
  };
  const Expr* left = hashed(*node.left);
  const Expr* right = hashed(*node.right);
  const bool isEqual = node.op == syntax::BinaryOp::Equal;
  if ((!isEqual && node.op != syntax::BinaryOp::NotEqual) || left == nullptr || right == nullptr ||
      typeOf(*left) != typeOf(*right)) {
    return std::nullopt;
  }
  return (isEqual ? "rt::same_hash(" : "!rt::same_hash(") + write(*left) + ", " + write(*right) +
         ")";
}

// No brackets are added, so rustc works out the precedence for itself.
Code BodyWriter::write(const syntax::BinaryExpr& node, const Expr& expr) {
  if (std::optional<Code> comparison = hashComparison(node)) return *comparison;
  if (!isScalar(*node.left) || !isScalar(*node.right)) {
    return located(expr.span, operatorFunction(node.op, *node.left, *node.right) + "(" +
                                  write(*node.left) + ", " + write(*node.right) + ")");
  }
  Code code = scalarOperand(*node.left) + " " + Code(syntax::spelling(node.op)) + " " +
              scalarOperand(*node.right);
  return node.op <= syntax::BinaryOp::ShiftRight ? located(expr.span, code) : code;
}

Code BodyWriter::write(const syntax::CastExpr& node, const Expr& expr) {
  if (program_.types.kind(typeOf(expr)) == ir::TypeKind::Dyn) return write(*node.operand);
  Code operand = scalarOperand(*node.operand);
  // Rust numbers the variants of `Ordering` from -1.
  if (program_.is(typeOf(*node.operand), ir::KnownData::Ordering) && isScalar(expr))
    operand = "(" + operand + " as i8 + 1)";
  return operand + " as " + context_.type(*node.type);
}

}  // namespace sprout::twin
