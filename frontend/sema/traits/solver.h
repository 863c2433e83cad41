#pragma once

// Decides which types have which traits, and what their associated types are.
//
// A trait holds by a bound (of a type parameter, an associated type or an `impl Trait`), by a
// written impl, by a class of numbers, or by derivation from the type's parts. Impls never overlap,
// so their headers alone choose one, and there is no backtracking. The exception is a *fallback*:
// a blanket impl of the standard library, which serves where no other fits and its bounds hold.
//
// The solver binds no inference variable. check/obligations.h does that, with its help.

#include <cstdint>
#include <memory>
#include <vector>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/program.h"
#include "frontend/sema/traits/impl_index.h"

namespace sprout::sema {

// How deeply bounds and associated types may lead to further ones that are not simply their parts.
inline constexpr std::size_t kMaxTraitDepth = 256;

enum class Proof : std::uint8_t {
  Holds,  // Also for any type with an Error in it.
  Fails,
  Unknown,  // It depends on what an inference variable turns out to be.
};

class TraitSolver {
 public:
  // It becomes the normaliser of the program's types, and reports only kMaxTraitDepth.
  TraitSolver(ir::Program& program, Diagnostics& diagnostics);
  ~TraitSolver();

  // Makes a written trait impl known. Impls may arrive at any time.
  void addImpl(ir::ImplId impl);

  // The roots of the package whose code is being checked. Others' types may be sealed: see
  // derive.h.
  void setPackage(std::vector<ir::ModuleId> roots);
  bool isSealed(const ir::Data& data) const;

  // The types must be normalised.
  Proof prove(const ir::Predicate& goal);
  Proof prove(ir::TypeId type, ir::TraitId trait);
  // After a failed proof: the innermost requirement that fails, for the message.
  ir::Predicate explain(const ir::Predicate& goal);

  // For Program::Supplier. A derived impl is declared on first use, once for each definition or
  // length of tuple, with members of kind Derived.
  ir::ImplChoice implFor(ir::TraitRef trait);

  // The traits that bounds give to any types in the environment, and to `self` wherever it stands.
  std::vector<ir::TraitRef> boundsInForce(ir::EnvironmentId environment, ir::TypeId self);
  // Written impls, each filed under its trait's index and its header.
  const ImplIndex& impls() const;
  // Whether some impl of the trait has a second argument that is not `Self`.
  bool hasMixedImpl(ir::TraitId trait) const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

bool isFallback(const ir::Program& program, const ir::Impl& impl);
bool isNumberClass(const ir::Program& program, ir::TraitId trait);

}  // namespace sprout::sema
