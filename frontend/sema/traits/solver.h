#pragma once

// Decides which types have which traits: by a written impl, a bound in scope, a class of numbers,
// or derivation from the type's parts. A requirement met again while it is being proved holds.

#include <cstdint>
#include <memory>

#include "frontend/ir/program.h"

namespace sprout::sema {

enum class Proof : std::uint8_t {
  Holds,  // Also for any type with an Error in it.
  Fails,
  Unknown,  // It depends on what an inference variable turns out to be.
};

class TraitSolver {
 public:
  explicit TraitSolver(ir::Program& program);
  ~TraitSolver();

  // Makes a written trait impl known. Impls may arrive at any time.
  void addImpl(ir::ImplId impl);

  // `scope` gives the bounds of the Parameter types in `type`.
  Proof prove(ir::TypeId type, ir::TraitId trait, ir::Generics scope);

  struct Lack {
    ir::TypeId type;
    ir::TraitId trait;
  };
  // After a failed proof: the innermost requirement that fails, for the message.
  Lack explain(ir::TypeId type, ir::TraitId trait, ir::Generics scope);

  // For Program::Supplier. A derived impl is declared on first use, once for each definition or
  // length of tuple, with members of kind Derived.
  ir::ImplId implFor(ir::TraitId trait, ir::TypeId self);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace sprout::sema
