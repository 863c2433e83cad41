#pragma once

#include <string_view>

#include "frontend/base/support/arena.h"
#include "frontend/base/support/hash_map.h"
#include "frontend/base/support/id.h"

namespace sprout {

// An interned name: two symbols are equal exactly when their texts are.
using Symbol = Id<struct SymbolTag>;

class SymbolTable {
 public:
  Symbol intern(std::string_view text);
  std::string_view text(Symbol symbol) const { return texts_[symbol]; }
  std::size_t size() const { return texts_.size(); }

 private:
  Arena storage_;
  IdVector<Symbol, std::string_view> texts_;
  HashMap<std::string_view, Symbol> symbols_;
};

}  // namespace sprout
