#pragma once

#include <cstdint>

#include "frontend/ir/definitions.h"

namespace sprout::ir {

class Program;

// In rising order: a type is as restricted as the most restricted of its parts.
enum class Copying : std::uint8_t {
  Free,
  MoveOnly,
  MoveOnlyWithDrop,  // It may hold an extension value whose `on_drop` must run.
};

// Which types are move-only: the extension types that say so, the `?Copy` parameters, and the
// tuples, structs, enums and arrays that hold one.
class MoveOnlyTypes {
 public:
  explicit MoveOnlyTypes(const Program& program) : program_(program) {}

  // Registers an extension type. Until one is move-only, every answer is immediate.
  void admit(const Extension& extension);
  // The most restricted that any type without parameters can be.
  Copying strictest() const { return strictest_; }

  Copying of(TypeId type, Generics scope) const;
  bool isMoveOnly(TypeId type, Generics scope) const { return of(type, scope) != Copying::Free; }

 private:
  Copying search(TypeId type, Generics scope, HashSet<TypeId>& seen) const;

  const Program& program_;
  Copying strictest_ = Copying::Free;
  mutable HashMap<TypeId, Copying> concrete_;
};

bool hasMoveOnlyParameter(Generics generics);

}  // namespace sprout::ir
