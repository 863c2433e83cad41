#pragma once

// The variables of a REPL between its entries, each as the bytes of its value. An entry is given
// only those that it may use, so that it costs the same however many there are.

#include <cstddef>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "driver/repl/snippet/snippet.h"
#include "frontend/ir/layout/layout.h"

namespace sprout::driver {

class Variables {
 public:
  Variables(const ir::Program& program, ir::Layouts& layouts)
      : program_(program), layouts_(layouts) {}

  // Both are in the order of declaration.
  std::vector<snippet::Variable> all() const;
  std::vector<snippet::Variable> neededBy(std::string_view entry) const;

  // These move the values of `variables` to or from a tuple of their types.
  void moveInto(std::byte* tuple, std::span<const snippet::Variable> variables);
  void moveFrom(std::byte* tuple, std::span<const snippet::Variable> variables);

 private:
  struct Stored {
    snippet::Variable variable;
    std::vector<std::byte> bytes;
  };

  std::span<std::byte> field(std::byte* tuple, ir::TypeId type, std::size_t index) const;

  const ir::Program& program_;
  ir::Layouts& layouts_;
  std::map<SourceOffset, Stored> byPosition_;
  HashMap<std::string_view, SourceOffset> positions_;
};

}  // namespace sprout::driver
