#pragma once

// A function with N values alive across N early exits has N * N drops, far too many to write out.
// Such values get a row each in a table of addresses, in the order of their definitions, and an
// exit drops a whole run of rows with one call.

#include <vector>

#include "codegen/values/values.h"

namespace sprout::codegen {

class DropTable {
 public:
  // The table of nearly every function is empty. The Emitter must still be in its first block.
  DropTable(Emitter& e, const ir::Body& body);

  bool contains(ir::LocalId local) const { return rows_.contains(local); }
  // Records where a local of the table lies from now on.
  void setAddress(ir::LocalId local, Reg address);
  // Drops those of the locals that are in the table, and gives the others.
  std::vector<ir::LocalId> dropListed(ir::LocalList locals);

 private:
  void dropRows(std::uint32_t first, std::uint32_t end);

  Emitter& e_;
  HashMap<ir::LocalId, std::uint32_t> rows_;
  Reg addresses_ = nullptr;
  Reg droppers_ = nullptr;  // For each row, the function that drops the value at an address.
};

}  // namespace sprout::codegen
