#pragma once

// Literals and constants, built once. Their objects are static: counted like any other, but never
// unshared, freed or reported as leaks.

#include <string_view>

#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"
#include "interp/values/witness.h"

namespace sprout::interp {

class Statics {
 public:
  Statics(const ir::Program& program, ir::Layouts& layouts, Witnesses& witnesses)
      : program_(program), layouts_(layouts), witnesses_(witnesses) {}

  // The bytes of an expression of the kinds that ir::Constant lists, padded to whole words.
  const std::byte* valueOf(const ir::Expr& expr);
  // A function value that captures nothing.
  Word closure(const Contents& code, runtime::Site site);

 private:
  void write(const ir::Expr& expr, std::byte* out);
  void writeVariant(const ir::Layout& layout, const ir::Construct& construct, std::byte* out);
  Word text(std::string_view bytes);
  Word array(const ir::Expr& expr);
  const std::byte* constant(ir::ConstantId id);

  const ir::Program& program_;
  ir::Layouts& layouts_;
  Witnesses& witnesses_;
  Arena arena_;
  IdVector<ir::ConstantId, const std::byte*> constants_;
  HashMap<std::string_view, Word> texts_;
};

}  // namespace sprout::interp
