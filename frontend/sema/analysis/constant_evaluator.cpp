#include "frontend/sema/analysis/constant_evaluator.h"

#include <algorithm>
#include <optional>
#include <string>

#include "frontend/ir/scalar_arithmetic.h"
#include "runtime/abi/abi.h"

namespace sprout::sema {
namespace {

// As much text as a source file could spell out.
constexpr std::size_t kMaxConstantText = std::size_t{256} << 20;

// Values are nodes too. Every function gives null, or false, once an error has been reported.
class ConstantEvaluator {
 public:
  using Expr = ir::Expr;

  ConstantEvaluator(ir::Program& program, const ir::Body& body, const ConstantLookup& lookup,
                    Diagnostics& diagnostics)
      : program_(program),
        lookup_(lookup),
        diagnostics_(diagnostics),
        locals_(body.locals.size()) {}

  Expr* evaluate(const Expr& expr) {
    return std::visit([&](const auto& node) { return compute(expr, node); }, expr.node);
  }

 private:
  Expr* valueAt(const Expr& expr, const Expr::Node& node) {
    return program_.arena.make(Expr{expr.type, expr.span, node});
  }
  ir::TypeKind kindOf(const Expr* expr) const { return program_.types.kind(expr->type); }
  static std::uint64_t bitsOf(const Expr* value) { return value->as<ir::Scalar>()->bits; }

  // Evaluates to the outermost node itself, never to the name of another constant.
  const Expr* inspect(const Expr& expr) {
    const Expr* value = evaluate(expr);
    while (value != nullptr && value->is<ir::ConstantUse>()) {
      value = lookup_(value->as<ir::ConstantUse>()->constant, expr.span);
    }
    return value;
  }

  Expr* panic(const Expr& expr, std::string_view message) {
    diagnostics_.report(Diag::ConstantPanics, expr.span, "this constant panics: {}", message)
        .note("a constant is evaluated while compiling, even if nothing uses it");
    return nullptr;
  }

  Expr* scalar(const Expr& expr, ir::ScalarResult result) {
    if (!result.panic.empty()) return panic(expr, result.panic);
    return valueAt(expr, ir::Scalar{result.bits});
  }

  // The same node around the values of its children.
  template <class Node>
  Expr* assemble(const Expr& expr, Node node, ir::ExprList Node::* children) {
    node.*children = program_.arena.copy(node.*children);
    for (Expr*& child : node.*children) {
      child = evaluate(*child);
      if (child == nullptr) return nullptr;
    }
    return valueAt(expr, node);
  }

  Expr* refuse(const Expr& expr) {
    diagnostics_
        .report(Diag::ConstantOperator, expr.span, "this operation cannot be used in a constant")
        .note("a constant may use the operators of numbers, `bool`, `char` and `String`")
        .help("compute the value in a function instead");
    return nullptr;
  }

  Expr* compute(const Expr& expr, const auto& /*other*/) { return refuse(expr); }
  Expr* compute(const Expr& expr, const ir::Scalar& node) { return valueAt(expr, node); }
  Expr* compute(const Expr& expr, const ir::Text& node) { return valueAt(expr, node); }
  Expr* compute(const Expr& /*expr*/, const ir::Read& node) { return locals_[node.local]; }
  Expr* compute(const Expr& expr, const ir::Construct& node) {
    return assemble(expr, node, &ir::Construct::fields);
  }
  Expr* compute(const Expr& expr, const ir::ArrayLiteral& node) {
    return assemble(expr, node, &ir::ArrayLiteral::elements);
  }

  Expr* compute(const Expr& expr, const ir::ConstantUse& node) {
    const Expr* value = lookup_(node.constant, expr.span);
    if (value == nullptr) return nullptr;
    const bool isLeaf = value->is<ir::Scalar>() || value->is<ir::ConstantUse>();
    return valueAt(expr, isLeaf ? value->node : expr.node);
  }

  Expr* compute(const Expr& /*expr*/, const ir::Field& node) {
    const Expr* base = inspect(*node.base);
    return base != nullptr ? base->as<ir::Construct>()->fields[node.index] : nullptr;
  }

  Expr* compute(const Expr& expr, const ir::Index& node) {
    const Expr* array = inspect(*node.base);
    const Expr* index = array != nullptr ? evaluate(*node.index) : nullptr;
    if (index == nullptr) return nullptr;
    const auto* text = array->as<ir::Text>();
    const auto* listed = array->as<ir::ArrayLiteral>();
    const auto* repeat = array->as<ir::IntrinsicCall>();
    const std::uint64_t length = text != nullptr     ? text->bytes.size()
                                 : listed != nullptr ? listed->elements.size()
                                                     : bitsOf(repeat->arguments[1]);
    const std::uint64_t at = bitsOf(index);
    if (at >= length) {
      return panic(expr, fmt::format("index {}{}{}", static_cast<std::int64_t>(at),
                                     kOutOfBoundsMessage, length));
    }
    if (text != nullptr) return scalar(expr, {static_cast<std::uint8_t>(text->bytes[at])});
    return listed != nullptr ? listed->elements[at] : repeat->arguments[0];
  }

  Expr* compute(const Expr& expr, const ir::Unary& node) {
    const Expr* operand = evaluate(*node.operand);
    if (operand == nullptr) return nullptr;
    return scalar(expr, ir::applyUnary(node.op, kindOf(operand), bitsOf(operand)));
  }

  Expr* compute(const Expr& expr, const ir::Binary& node) {
    const Expr* left = evaluate(*node.left);
    const Expr* right = left != nullptr ? evaluate(*node.right) : nullptr;
    if (right == nullptr) return nullptr;
    return scalar(expr, ir::applyBinary(node.op, kindOf(left), bitsOf(left), bitsOf(right)));
  }

  Expr* compute(const Expr& expr, const ir::Cast& node) {
    const Expr* operand = inspect(*node.operand);
    if (operand == nullptr) return nullptr;
    if (const auto* variant = operand->as<ir::Construct>()) {
      return scalar(expr, {ir::applyCast(ir::TypeKind::I64, kindOf(&expr), variant->variant)});
    }
    return scalar(expr, {ir::applyCast(kindOf(operand), kindOf(&expr), bitsOf(operand))});
  }

  Expr* compute(const Expr& /*expr*/, const ir::If& node) {
    const Expr* condition = evaluate(*node.condition);
    if (condition == nullptr) return nullptr;
    return evaluate(bitsOf(condition) != 0 ? *node.then : *node.otherwise);
  }

  // The only `match` in a constant is the one that gives a variant's number, with an arm for each.
  Expr* compute(const Expr& /*expr*/, const ir::Match& node) {
    const Expr* subject = inspect(*node.subject);
    if (subject == nullptr) return nullptr;
    return evaluate(*node.arms[subject->as<ir::Construct>()->variant].body);
  }

  Expr* compute(const Expr& expr, const ir::Block& node) {
    for (const Expr* statement : node.statements) {
      if (evaluate(*statement) == nullptr) return nullptr;
    }
    return node.result != nullptr ? evaluate(*node.result) : valueAt(expr, ir::Construct{});
  }

  Expr* compute(const Expr& expr, const ir::Let& node) {
    locals_[node.local] = evaluate(*node.value);
    return locals_[node.local] != nullptr ? valueAt(expr, ir::Construct{}) : nullptr;
  }

  Expr* compute(const Expr& expr, const ir::IntrinsicCall& node) {
    if (node.intrinsic != ir::Intrinsic::Repeat) return refuse(expr);
    Expr* value = assemble(expr, node, &ir::IntrinsicCall::arguments);
    if (value == nullptr) return nullptr;
    const Expr* count = value->as<ir::IntrinsicCall>()->arguments[1];
    return static_cast<std::int64_t>(bitsOf(count)) < 0 ? panic(expr, kNegativeLengthMessage)
                                                        : value;
  }

  Expr* compute(const Expr& expr, const ir::Call& node) {
    if (program_.functions[node.function].isConstant) return associatedConstant(expr, node);
    std::string left;
    if (isConcatenation(expr)) {
      return appendText(expr, left) ? valueAt(expr, ir::Text{program_.arena.text(left)}) : nullptr;
    }
    const std::optional<ir::BinaryOp> op = comparisonOf(node);
    if (!op || !program_.is(node.arguments[0]->type, ir::KnownData::String)) return refuse(expr);
    std::string right;
    if (!appendText(*node.arguments[0], left) || !appendText(*node.arguments[1], right)) {
      return nullptr;
    }
    return scalar(expr,
                  ir::applyBinary(*op, ir::TypeKind::I64, std::int64_t{left.compare(right)}, 0));
  }

  // The value itself: a library cannot name the constant that is made for an instance.
  Expr* associatedConstant(const Expr& expr, const ir::Call& use) {
    const ir::Type arguments = program_.types[program_.types.tuple(use.typeArguments)];
    if (arguments.hasError) return nullptr;
    if (arguments.hasParameter) return refuse(expr);
    const Expr* value = lookup_(program_.constantOf({use.function, use.typeArguments}), expr.span);
    return value != nullptr ? valueAt(expr, value->node) : nullptr;
  }

  std::optional<ir::BinaryOp> comparisonOf(const ir::Call& call) {
    constexpr std::pair<ir::KnownFunction, ir::BinaryOp> kComparisons[] = {
        {ir::KnownFunction::Equal, ir::BinaryOp::Equal},
        {ir::KnownFunction::Less, ir::BinaryOp::Less},
        {ir::KnownFunction::LessEqual, ir::BinaryOp::LessEqual},
        {ir::KnownFunction::Greater, ir::BinaryOp::Greater},
        {ir::KnownFunction::GreaterEqual, ir::BinaryOp::GreaterEqual}};
    for (const auto& [function, op] : kComparisons) {
      if (program_.known(function) == call.function) return op;
    }
    return std::nullopt;
  }

  bool isConcatenation(const Expr& expr) {
    const auto* call = expr.as<ir::Call>();
    return call != nullptr && program_.is(expr.type, ir::KnownData::String) &&
           call->function == program_.traits[program_.known(ir::KnownTrait::Add)].members.front() &&
           std::ranges::count(call->typeArguments, expr.type) == 2;
  }

  // A whole chain of `+` goes into one buffer.
  bool appendText(const Expr& expr, std::string& out) {
    if (isConcatenation(expr)) {
      return std::ranges::all_of(expr.as<ir::Call>()->arguments,
                                 [&](const Expr* part) { return appendText(*part, out); });
    }
    const Expr* value = inspect(expr);
    if (value == nullptr) return false;
    const std::string_view bytes = value->as<ir::Text>()->bytes;
    if (out.size() + bytes.size() > kMaxConstantText) {
      diagnostics_.report(Diag::ConstantOperator, expr.span,
                          "this constant's text would exceed the limit of 256 MiB");
      return false;
    }
    out += bytes;
    return true;
  }

  ir::Program& program_;
  const ConstantLookup& lookup_;
  Diagnostics& diagnostics_;
  IdVector<ir::LocalId, Expr*> locals_;
};

}  // namespace

const ir::Expr* evaluateConstant(ir::Program& program, const ir::Body& initialiser,
                                 const ConstantLookup& lookup, Diagnostics& diagnostics) {
  return ConstantEvaluator(program, initialiser, lookup, diagnostics).evaluate(*initialiser.root);
}

}  // namespace sprout::sema
