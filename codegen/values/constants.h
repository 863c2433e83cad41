#pragma once

// Literals and constants lie in the executable's data, as objects whose count is too high ever to
// look unshared. A constant with a `[value; count]` in it may be huge, so it is built on first use.

#include <functional>
#include <optional>
#include <string_view>

#include "codegen/llvm/module.h"
#include "frontend/base/support/hash_map.h"
#include "frontend/ir/expr.h"
#include "frontend/ir/layout/layout.h"

namespace sprout::codegen {

class Emitter;
class Unit;
struct Value;

class Constants {
 public:
  explicit Constants(Unit& unit) : unit_(unit) {}

  // Whether the whole value of an expression can lie in the executable's data.
  bool isStatic(const ir::Expr& expr);
  // The value, not retained, of a static expression or of any ConstantUse.
  Value borrow(Emitter& e, const ir::Expr& expr);
  struct Table {
    Reg first;
    std::uint64_t length;
  };
  // A copy of the elements of a static array, to index. The array itself is writable for the sake
  // of its count, so LLVM knows neither its length nor its elements.
  std::optional<Table> tableOf(const ir::Expr& array);
  // The bytes alone, to compare with.
  Reg bytes(std::string_view text);

  // The global that has this role for a type; `make` is called only the first time.
  Reg once(std::string_view role, ir::TypeId type, const std::function<Reg()>& make);

 private:
  const ir::Expr& definitionOf(ir::ConstantId constant);
  void write(Image& image, std::uint64_t offset, const ir::Expr& expr);
  void writeFields(Image& image, std::uint64_t offset, const ir::Expr& expr);
  void writeElements(Image& image, std::uint64_t first, const ir::ArrayLiteral& array,
                     std::uint64_t stride);
  Reg objectFor(const ir::Expr& expr);
  Reg newArray(const ir::Layout& element, std::uint64_t length,
               const std::function<void(Image&, std::uint64_t)>& fill);
  Reg addressOf(const ir::Expr& expr);
  Value builtOnFirstUse(Emitter& e, const ir::Expr& expr, ir::ConstantId constant);
  Value build(Emitter& e, const ir::Expr& expr);

  Unit& unit_;
  HashMap<const ir::Expr*, bool> isStatic_;
  HashMap<const ir::Expr*, Reg> objects_;
  HashMap<const ir::Expr*, Reg> addresses_;
  HashMap<const ir::Expr*, Reg> tables_;
  HashMap<std::string_view, Reg> texts_;
  HashMap<std::pair<std::string_view, ir::TypeId>, Reg> globals_;
};

}  // namespace sprout::codegen
