// Fields, elements and slices, as values and as places to change.
#include <algorithm>

#include "twin/body_writer.h"

namespace sprout::twin {

const syntax::Expr* BodyWriter::lentPlace(const Expr& expr) const {
  if (typing_.implicitLends.contains(expr.id)) return &expr;
  const auto* lend = expr.withoutParens().as<syntax::MutExpr>();
  return lend != nullptr ? lend->place : nullptr;
}

Code BodyWriter::hold(const Code& value, Lines& statements) {
  Code name = temporary();
  statements.push_back("let " + name + " = " + value + ";");
  return name;
}

Code BodyWriter::hold(const Expr& value, Lines& statements) {
  return value.as<syntax::LiteralExpr>() != nullptr ? write(value) : hold(write(value), statements);
}

Code BodyWriter::fieldName(const Expr& step) const {
  const auto* field = step.as<syntax::FieldExpr>();
  return field != nullptr ? context_.name(field->field)
                          : context_.source(step.as<syntax::TupleFieldExpr>()->indexSpan);
}

bool BodyWriter::isBoxedStep(const Expr& step) const {
  const ir::Type owner = program_.types[typeOf(*sema::stepBase(step))];
  return owner.kind == ir::TypeKind::Data &&
         context_.isBoxed({owner.data(), 0}, typing_[step].as<sema::FieldPosition>()->index);
}

Code BodyWriter::write(const syntax::FieldExpr& node, const Expr& expr) {
  return write(*node.base) + "." + fieldName(expr) + (isBoxedStep(expr) ? ".get()" : "");
}

Code BodyWriter::write(const syntax::TupleFieldExpr& node, const Expr& expr) {
  return write(*node.base) + "." + fieldName(expr) + (isBoxedStep(expr) ? ".get()" : "");
}

Code BodyWriter::write(const syntax::IndexExpr& node, const Expr& expr) {
  const Code base = write(*node.base) + ".";
  const auto* range = node.index->as<syntax::RangeExpr>();
  if (range == nullptr) return base + located(expr.span, "at(" + write(*node.index) + ")");
  const Lines arguments{range->low != nullptr ? write(*range->low) : "0",
                        range->high != nullptr ? "rt::prelude::Some(" + write(*range->high) + ")"
                                               : "rt::prelude::None",
                        range->inclusive ? "true" : "false"};
  return base + located(expr.span, "slice(" + join(arguments) + ")");
}

Code BodyWriter::write(const syntax::WildcardExpr& /*node*/, const Expr& /*expr*/) { return "_"; }

Code BodyWriter::write(const syntax::MutExpr& node, const Expr& /*expr*/) {
  Lines statements;
  const Code place = reach(*node.place, statements);
  return after(std::move(statements), "&mut " + place);
}

// Adds the statements that run the indices, and gives the Rust place, which checks them.
Code BodyWriter::reach(const Expr& place, Lines& statements) {
  const Expr& step = place.withoutParens();
  const Expr* base = sema::stepBase(step);
  if (base == nullptr) return write(step);
  const Code owner = reach(*base, statements);
  if (const auto* index = step.as<syntax::IndexExpr>()) {
    const Code call = "at_mut(" + hold(*index->index, statements) + ")";
    return "(*" + owner + "." + located(sema::placeRoot(step).span, call) + ")";
  }
  Code field = owner + "." + fieldName(step);
  return isBoxedStep(step) ? "(*" + field + ".unshare())" : field;
}

// Whether Rust assigns to this as it is written.
bool BodyWriter::isDirectTarget(const Expr& target) const {
  const Expr& bare = target.withoutParens();
  if (const auto* tuple = bare.as<syntax::TupleExpr>())
    return std::ranges::all_of(tuple->elements, [&](auto* each) { return isDirectTarget(*each); });
  const Expr* base = sema::stepBase(bare);
  return base == nullptr ||
         (bare.as<syntax::IndexExpr>() == nullptr && !isBoxedStep(bare) && isDirectTarget(*base));
}

// `value` has no effects. The result is the last statement, without its semicolon.
Code BodyWriter::assign(const Expr& target, const Code& value, Lines& statements) {
  const Expr& bare = target.withoutParens();
  if (const auto* tuple = bare.as<syntax::TupleExpr>()) {
    for (std::size_t index = 0; index < tuple->elements.size(); ++index) {
      const Code part = value + "." + std::to_string(index);
      const Code last = assign(*tuple->elements[index], part, statements);
      statements.push_back(last + ";");
    }
    return "()";
  }
  const auto* index = bare.as<syntax::IndexExpr>();
  if (index == nullptr || !sema::isMap(program_, typeOf(*index->base)))
    return reach(bare, statements) + " = " + value;
  const Code map = reach(*index->base, statements);
  return "_ = " + map + ".insert_(" + hold(*index->index, statements) + ", " + value + ")";
}

Code BodyWriter::write(const syntax::AssignExpr& node, const Expr& expr) {
  const bool isDirect = isDirectTarget(*node.target);
  Lines statements;
  Code last;
  if (!node.op) {
    if (isDirect) return write(*node.target) + " = " + write(*node.value);
    const Code value = hold(write(*node.value), statements);
    last = assign(*node.target, value, statements);
  } else if (isScalar(*node.target) && isScalar(*node.value)) {
    const Code operand = scalarOperand(*node.value);
    const Code value = isDirect ? operand : hold(operand, statements);
    last = located(expr.span, reach(*node.target, statements) + " " +
                                  Code(syntax::spelling(*node.op)) + "= " + value);
  } else {
    const Code value = hold(*node.value, statements);
    const Code lent = "&mut " + reach(*node.target, statements);
    const Code place = "*" + hold(lent, statements);
    last = place + " = " +
           located(expr.span, operatorFunction(*node.op, *node.target, *node.value) + "(" + place +
                                  ", " + value + ")");
  }
  return after(std::move(statements), last);
}

}  // namespace sprout::twin
