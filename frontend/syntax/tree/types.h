#pragma once

// Types as written. `&mut` is a property of a Parameter, and the parser reports it anywhere else.

#include "frontend/syntax/tree/basics.h"

namespace sprout::syntax {

struct ErrorType {};
// `_`
struct InferType {};
// `!`. The parser lets it stand only as a return type.
struct NeverType {};
struct PathType {
  Path path;
};
struct ParenType {
  const Type* inner;
};
// `()`, `(A,)`, `(A, B)`
struct TupleType {
  TypeList elements;
};
struct ArrayType {
  const Type* element;
};
// `fn(A, &mut B) -> R`
struct FunctionType {
  std::span<const Parameter> parameters;
  const Type* result;  // May be null.
};
// `dyn Trait`
struct DynType {
  Path trait;
};

// `impl Show + Ord`
struct ImplTraitType {
  std::span<const Bound> bounds;
};

struct Type {
  Span span;
  std::variant<ErrorType, ImplTraitType, InferType, NeverType, PathType, ParenType, TupleType,
               ArrayType, FunctionType, DynType>
      node;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
};

}  // namespace sprout::syntax
