#pragma once

// Writes the three kinds of function behind a `dyn` type (ir/dyn_types.h), each for exact types:
//
//   conversion  fn(value: T) -> D                { MakeDyn }
//   entry       fn(cell: DynCell<T>, arguments)  { the method of T, on what the cell holds }
//   dispatcher  fn(receiver: D, arguments)       { DynCall }
//
// A method table lists entries. As none of these is generic, shared code reaches them as it reaches
// any trait's member, and libraries store none of them.

#include <cstdint>
#include <string>

#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::sema {

class DynFunctions {
 public:
  DynFunctions(ir::Program& program, ir::Layouts& layouts) : program_(program), layouts_(layouts) {}

  // For ToDyn or a dispatched member, whose `Self` is a `dyn` type.
  ir::FunctionId find(ir::Instance member);

 private:
  ir::FunctionId writeConversion(ir::Instance conversion);
  ir::FunctionId writeEntry(ir::Instance method);
  ir::FunctionId writeDispatcher(ir::Instance method);
  // A function with the member's signature and name, which belongs to `owner`.
  ir::FunctionId declare(ir::Instance member, ir::TypeId owner);
  std::string passingOf(const ir::Function& function);

  ir::Program& program_;
  ir::Layouts& layouts_;
  HashMap<ir::Instance, ir::FunctionId> written_;
  HashMap<ir::TypeId, std::uint32_t> conversionCounts_;
};

}  // namespace sprout::sema
