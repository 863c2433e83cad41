#include "codegen/passes/stack_arrays.h"

#include <algorithm>
#include <optional>

#include "codegen/passes/loop_effects.h"
#include "frontend/ir/places.h"

namespace sprout::codegen {
namespace {

// For the elements of all of a function's arrays, as it may recurse deeply.
constexpr std::uint64_t kMostStackArrayBytes = 512;
constexpr std::uint64_t kMostElementsMovedToHeap = 16;
constexpr std::size_t kLargestUnrolledNest = 1000;  // In nodes.

const ir::Expr& finalValueOf(const ir::Expr& value) {
  const auto* block = value.as<ir::Block>();
  return block != nullptr && block->result != nullptr ? finalValueOf(*block->result) : value;
}

// Of an expression that makes an array.
std::optional<std::uint64_t> constantLengthOf(const ir::Expr& value) {
  if (const auto* literal = value.as<ir::ArrayLiteral>()) return literal->elements.size();
  const auto* call = value.as<ir::IntrinsicCall>();
  if (call == nullptr || call->intrinsic != ir::Intrinsic::Repeat) return std::nullopt;
  const auto* count = call->arguments[1]->as<ir::Scalar>();
  return count != nullptr ? std::optional(count->bits) : std::nullopt;
}

bool isMadeOfConstants(const ir::Expr& value) {
  bool isConstant = value.is<ir::Scalar>() || value.is<ir::ConstantUse>() ||
                    value.is<ir::Construct>() || value.is<ir::ArrayLiteral>();
  ir::forEachChild(value, [&](const ir::Expr* part) { isConstant &= isMadeOfConstants(*part); });
  return isConstant;
}

class StackArrayFinder {
 public:
  StackArrayFinder(MonoProgram& mono, MonoFunction& function)
      : mono_(mono), function_(function), arrays_(function.body.locals.size()) {
    for (const ir::LocalId local : function.body.locals.ids()) arrays_[local].firstName = local;
  }

  void run() {
    visit(*function_.body.root);
    for (const ir::LocalId parameter : function_.body.parameters) {
      const bool isBorrowed = function_.body.locals[parameter].storage == ir::Storage::Borrowed;
      function_.onlyIndexes.push_back(isBorrowed && !arrays_[parameter].escapes);
    }
    std::uint64_t room = kMostStackArrayBytes;
    for (const ir::LocalId local : function_.body.locals.ids()) {
      if (const std::uint64_t bytes = bytesOnStack(local); bytes != 0 && bytes <= room) {
        room -= bytes;
        place(arrays_[local]);
      }
    }
  }

 private:
  // The entry of an array's first name holds what is known under all its names.
  struct Array {
    ir::LocalId firstName;
    const ir::Expr* value = nullptr;
    bool escapes = false;
    std::vector<ir::LocalId> names;
    std::vector<const ir::Expr*> writes;
    std::vector<const ir::Expr*> movesOut;
  };

  Array& arrayOf(const ir::Expr& read) { return arrays_[arrays_[ir::localOf(read)].firstName]; }

  void visit(const ir::Expr& expr) {
    if (const auto* read = expr.as<ir::Read>()) {
      if (read->moves) arrayOf(expr).movesOut.push_back(&expr);
      arrayOf(expr).escapes |= !read->moves;
    }
    if (const auto* let = expr.as<ir::Let>()) return visitLet(*let);
    if (const ir::Expr* place = changedPlace(expr); place != nullptr && ir::hasIndex(*place)) {
      arrayOf(*place).writes.push_back(&ir::baseOf(*place));
    }
    std::size_t position = 0;
    ir::forEachChild(expr, [&](const ir::Expr* child) {
      if (!isOnlyIndexed(expr, *child, position++)) visit(*child);
    });
  }

  bool isOnlyIndexed(const ir::Expr& parent, const ir::Expr& child, std::size_t position) {
    const auto* intrinsic = parent.as<ir::IntrinsicCall>();
    if (intrinsic != nullptr && intrinsic->intrinsic == ir::Intrinsic::SwapElements) {
      const auto* lend = child.as<ir::Lend>();
      if (lend == nullptr || !lend->place->is<ir::Read>()) return false;
      arrayOf(*lend->place).writes.push_back(lend->place);
      return true;
    }
    if (!child.is<ir::Read>()) return false;
    if (intrinsic != nullptr) return intrinsic->intrinsic == ir::Intrinsic::Length;
    if (const auto* call = parent.as<ir::Call>()) {
      const MonoFunction* callee = mono_.callee(*call);
      return callee != nullptr && position < callee->onlyIndexes.size() &&
             callee->onlyIndexes[position];
    }
    return parent.is<ir::Index>() && position == 0;
  }

  void visitLet(const ir::Let& let) {
    const ir::Storage storage = function_.body.locals[let.local].storage;
    const ir::Expr* source = &finalValueOf(*let.value);
    for (const ir::Expr* block = let.value; block != source;
         block = block->as<ir::Block>()->result) {
      for (const ir::Expr* statement : block->as<ir::Block>()->statements) visit(*statement);
    }
    const auto* lend = source->as<ir::Lend>();
    const auto* read = (lend != nullptr ? lend->place : source)->as<ir::Read>();
    if (read != nullptr && (read->moves || storage != ir::Storage::Owned)) {
      arrays_[let.local].firstName = arrays_[read->local].firstName;
    } else {
      visit(*source);
      if (storage == ir::Storage::Owned) arrays_[let.local].value = source;
    }
    arrays_[arrays_[let.local].firstName].names.push_back(let.local);
  }

  // Gives 0 if the array stays where it is. Constants that are only read are static already.
  std::uint64_t bytesOnStack(ir::LocalId local) {
    const Array& array = arrays_[local];
    if (array.value == nullptr || array.escapes) return 0;
    const std::uint64_t length = constantLengthOf(*array.value).value_or(0);
    if (length == 0 || length > kMostStackArrayBytes) return 0;
    if (array.writes.empty() && isMadeOfConstants(*array.value)) return 0;
    const bool gainsFromRegisters = !array.writes.empty() && length <= kMostElementsMovedToHeap;
    if (!array.movesOut.empty() && !gainsFromRegisters) return 0;
    const ir::Layout& element = mono_.layouts.of(mono_.program.types[array.value->type].element());
    return element.isTrivial ? length * element.size : 0;
  }

  void place(const Array& array) {
    function_.stackArrays.insert(array.value);
    for (const ir::LocalId name : array.names) {
      function_.stackArrayNames.emplace(name, *constantLengthOf(*array.value));
    }
    function_.movesToHeap.insert(array.movesOut.begin(), array.movesOut.end());
    function_.unsharedArrays.insert(array.writes.begin(), array.writes.end());
  }

  MonoProgram& mono_;
  MonoFunction& function_;
  IdVector<ir::LocalId, Array> arrays_;
};

struct Unrolled {
  std::size_t size = 1;
  bool namesStackArray = false;
};

// An array stays in registers only if every index is a constant, in each version of its loops.
Unrolled unrollAroundStackArrays(MonoFunction& function, const ir::Expr& expr) {
  const auto* read = expr.as<ir::Read>();
  Unrolled whole{.namesStackArray =
                     read != nullptr && function.stackArrayNames.contains(read->local)};
  ir::forEachChild(expr, [&](const ir::Expr* child) {
    const Unrolled part = unrollAroundStackArrays(function, *child);
    whole.size += part.size;
    whole.namesStackArray |= part.namesStackArray;
  });
  if (!ir::isLoop(expr)) return whole;
  const std::optional<KnownRange> range = shortRangeOf(expr);
  const std::size_t size = range ? whole.size * (range->high - range->low + 1) : SIZE_MAX;
  if (size <= kLargestUnrolledNest && whole.namesStackArray) {
    function.unrolledLoops.insert(ir::loopParts(expr).body);
  }
  whole.size = std::min(size, kLargestUnrolledNest);
  return whole;
}

}  // namespace

void findStackArrays(MonoProgram& mono, MonoFunction& function) {
  StackArrayFinder(mono, function).run();
  if (!function.stackArrays.empty()) unrollAroundStackArrays(function, *function.body.root);
}

}  // namespace sprout::codegen
