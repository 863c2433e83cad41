#include "difftest/generate/model/scope.h"

#include "difftest/generate/model/code.h"

namespace sprout::difftest::generate {
namespace {

std::string_view nameHint(const Type& type) {
  switch (type->kind) {
    case Kind::Integer: return "n";
    case Kind::Float: return "x";
    case Kind::Bool: return "ok";
    case Kind::Char: return "ch";
    case Kind::String: return "s";
    case Kind::Array: return "xs";
    case Kind::Function: return "call";
    default: return "v";
  }
}

}  // namespace

Variable& Scope::declare(Type type, bool isMutable) {
  std::string name = freshName(nameHint(type));
  return variables_.emplace_back(Variable{std::move(name), std::move(type), isMutable});
}

void Scope::leave(std::size_t firstVariable) {
  for (; variables_.size() > firstVariable; variables_.pop_back()) {
    if (const auto shadowed = variables_.back().shadows) --variables_[*shadowed].hidden;
  }
}

std::string Scope::freshName(std::string_view prefix) {
  return cat({prefix, std::to_string(++names_)});
}

}  // namespace sprout::difftest::generate
