#include "frontend/ir/builder.h"

#include <optional>

#include "frontend/base/support/small_vector.h"

namespace sprout::ir {
namespace {

std::optional<BinaryOp> operatorBehind(Intrinsic intrinsic) {
  switch (intrinsic) {
    case Intrinsic::WrappingAdd: return BinaryOp::WrappingAdd;
    case Intrinsic::WrappingSub: return BinaryOp::WrappingSub;
    case Intrinsic::WrappingMul: return BinaryOp::WrappingMul;
    default: return std::nullopt;
  }
}

}  // namespace

Expr* Builder::text(std::string_view bytes) {
  // Copies of a node share its bytes.
  const Program::Lasting lasting(program_);
  return make(program_.stringType(), Text{program_.arena.text(bytes)});
}

Expr* Builder::field(Expr* base, std::uint32_t index) {
  const Type owner = program_.types[base->type];
  if (owner.kind == TypeKind::Tuple) return make(owner.arguments[index], Field{base, index});
  const TypeId declared = program_.data[owner.data()].variants.front().fields[index].type;
  return make(program_.types.substitute(declared, owner.arguments), Field{base, index});
}

Expr* Builder::index(Expr* base, Expr* index, bool checked) {
  return make(program_.types[base->type].element(), Index{base, index, checked});
}

Expr* Builder::construct(TypeId type, std::uint32_t variant, Items<Expr*> fields) {
  return make(type, Construct{variant, list(fields)});
}

Expr* Builder::tuple(Items<Expr*> fields) {
  SmallVector<TypeId> types;
  for (const Expr* field : fields) types.add(field->type);
  return construct(program_.types.tuple(types), 0, fields);
}

Expr* Builder::binary(BinaryOp op, Expr* left, Expr* right) {
  return make(isComparison(op) ? kBool : left->type, Binary{op, left, right});
}

Expr* Builder::length(Expr* sequence) {
  Expr* array =
      program_.types.kind(sequence->type) == TypeKind::Array ? sequence : field(sequence, 0);
  const TypeList element = program_.types.list(program_.types[array->type].arguments);
  return make(kI64, IntrinsicCall{Intrinsic::Length, element, list({array})});
}

Expr* Builder::call(FunctionId function, Items<TypeId> typeArguments, Items<Expr*> arguments) {
  const Function& callee = program_.functions[function];
  const TypeList types = typeArguments.empty() ? TypeList() : program_.types.list(typeArguments);
  const TypeId result = program_.types.substitute(callee.result, types);
  if (callee.kind != FunctionKind::Intrinsic) {
    return make(result, Call{function, types, list(arguments)});
  }
  if (const auto op = operatorBehind(callee.intrinsic))
    return binary(*op, arguments[0], arguments[1]);
  return make(result, IntrinsicCall{callee.intrinsic, types, list(arguments)});
}

Expr* Builder::block(Items<Expr*> statements, Expr* result) {
  if (statements.empty()) return result != nullptr ? result : unit();
  return make(result != nullptr ? result->type : kUnit, Block{list(statements), result});
}

Expr* Builder::branch(Expr* condition, Expr* then, Expr* otherwise) {
  return make(then->type, If{condition, then, otherwise != nullptr ? otherwise : unit()});
}

Expr* Builder::match(Expr* subject, Items<Arm> arms) {
  return make(arms.front().body->type, Match{subject, program_.arena.copy(arms)});
}

Expr* Builder::diverging(Expr* expr, TypeId type) {
  if (expr->is<Break>() || expr->is<Return>() || expr->is<Unreachable>() || expr->is<Loop>()) {
    expr->type = type;
    return expr;
  }
  return block({expr}, make(type, Unreachable{}));
}

}  // namespace sprout::ir
