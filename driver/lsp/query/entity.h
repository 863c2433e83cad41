#pragma once

// The things that a name can stand for, and how to present them.

#include <cstdint>
#include <string>
#include <variant>

#include "driver/lsp/query/analysis.h"

namespace sprout::driver::lsp::query {

struct FieldId {
  sema::VariantId owner;
  std::uint32_t index;
};

struct TypeVariable {
  ir::TypeParameter parameter;
};

using Entity =
    std::variant<sema::Meaning, FieldId, sema::Variable, TypeVariable, ir::AssociatedTypeId>;

enum class EntityKind : std::uint8_t {
  Module,
  Struct,
  Enum,
  Variant,
  Field,
  Trait,
  Type,
  Function,
  Method,
  Constant,
  Variable,
  Impl,
  Keyword,
};

EntityKind kindOf(Analysis& analysis, const Entity& entity);

// The span of the name that introduces it, which also identifies it. For a member of a trait's
// `impl`, that is in the trait. Unset for what is built in.
Span definitionOf(Analysis& analysis, const Entity& entity);

// As code: `fn len(self) -> i64`, `let mut total: f64`.
std::string signatureOf(Analysis& analysis, const Entity& entity);

// For a function whose source is not at hand, and for showing one parameter of any.
std::string signatureFromTypes(const ir::Program& program, const ir::Function& function);
std::vector<std::string> parametersOf(const ir::Program& program, const ir::Function& function);

// The text of its `///` lines.
std::string documentationOf(Analysis& analysis, const Entity& entity);

}  // namespace sprout::driver::lsp::query
