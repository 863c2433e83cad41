#include "frontend/base/support/symbol.h"

namespace sprout {

Symbol SymbolTable::intern(std::string_view text) {
  if (const auto found = symbols_.find(text); found != symbols_.end()) return found->second;
  const std::string_view stored = storage_.text(text);
  const Symbol symbol = texts_.add(stored);
  symbols_.emplace(stored, symbol);
  return symbol;
}

}  // namespace sprout
