#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// A list argument: a braced list or any contiguous range. The builder copies it.
template <class T>
struct Items : std::span<const T> {
  using std::span<const T>::span;
  Items(std::span<const T> items) : std::span<const T>(items) {}
  Items(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
};

// Makes nodes for one body and works out their types. New nodes get the current `span`.
class Builder {
 public:
  Builder(Program& program, Body& body, Span span = {})
      : span(span), program_(program), body_(body) {}

  Span span;

  Expr* make(TypeId type, Expr::Node node) { return program_.arena.make(Expr{type, span, node}); }
  Pattern* pattern(TypeId type, decltype(Pattern::node) node) {
    return program_.arena.make(Pattern{type, span, node});
  }
  ExprList list(Items<Expr*> items) { return program_.arena.copy(items); }

  LocalId temporary(TypeId type, Storage storage = Storage::Owned) {
    return body_.locals.add({.type = type, .storage = storage, .span = span});
  }
  LabelId label() { return LabelId(body_.labelCount++); }

  Expr* unit() { return make(kUnit, Construct{}); }
  Expr* integer(std::int64_t value) {
    return make(kI64, Scalar{static_cast<std::uint64_t>(value)});
  }
  Expr* boolean(bool value) { return make(kBool, Scalar{value ? 1U : 0U}); }
  Expr* text(std::string_view bytes);

  // Zero bytes, which may only be overwritten or dropped.
  Expr* vacant(TypeId type) {
    return make(type, IntrinsicCall{Intrinsic::Vacant, program_.types.list({&type, 1})});
  }

  Expr* read(LocalId local) { return make(body_.locals[local].type, Read{local}); }
  Expr* field(Expr* base, std::uint32_t index);
  Expr* index(Expr* base, Expr* index, bool checked = true);
  Expr* lend(Expr* place) { return make(place->type, Lend{place}); }

  Expr* construct(TypeId type, std::uint32_t variant, Items<Expr*> fields);
  Expr* tuple(Items<Expr*> fields);
  Expr* binary(BinaryOp op, Expr* left, Expr* right);
  Expr* negation(Expr* condition) { return make(kBool, Unary{UnaryOp::Not, condition}); }
  // Of an array or String.
  Expr* length(Expr* sequence);
  // A call of an intrinsic's declaration becomes the node for that intrinsic.
  Expr* call(FunctionId function, Items<TypeId> typeArguments, Items<Expr*> arguments);
  Expr* call(KnownFunction function, Items<TypeId> typeArguments, Items<Expr*> arguments) {
    return call(program_.known(function), typeArguments, arguments);
  }

  Expr* let(LocalId local, Expr* value) { return make(kUnit, Let{local, value}); }
  Expr* assign(Expr* place, Expr* value) { return make(kUnit, Assign{place, value}); }
  // With no statements, this is just the result.
  Expr* block(Items<Expr*> statements, Expr* result = nullptr);
  // Without `otherwise`, the type is `()`.
  Expr* branch(Expr* condition, Expr* then, Expr* otherwise = nullptr);
  // Has the type of the first arm.
  Expr* match(Expr* subject, Items<Arm> arms);
  Expr* labelled(LabelId label, Expr* body) { return make(body->type, Labelled{label, body}); }
  // Leaves a Labelled of type `()`.
  Expr* leave(LabelId label) { return make(kUnit, Break{label, unit()}); }
  // Gives an expression that never finishes the type that its position expects.
  Expr* diverging(Expr* expr, TypeId type);

  Pattern* wildcard(TypeId type) { return pattern(type, WildcardPattern{}); }
  Pattern* binding(LocalId local) {
    return pattern(body_.locals[local].type, BindingPattern{local});
  }
  Pattern* variant(TypeId type, std::uint32_t variant, Items<Pattern*> fields) {
    return pattern(type, VariantPattern{variant, program_.arena.copy(fields)});
  }

 private:
  Program& program_;
  Body& body_;
};

}  // namespace sprout::ir
