#include "codegen/passes/selects.h"

#include <algorithm>
#include <bit>

#include "frontend/ir/places.h"
#include "frontend/ir/same_place.h"
#include "frontend/passes/optimise/cells.h"
#include "frontend/passes/ownership.h"

namespace sprout::codegen {
namespace {

// For both branches together, in operators and stores.
constexpr int kMostCost = 8;

// Each `can…` also adds what it has looked at to the cost and to what is written.
class Candidate {
 public:
  Candidate(MonoProgram& mono, const MonoFunction& function, const ir::If& choice)
      : mono_(mono), function_(function), choice_(choice) {}

  bool pays() {
    const auto canRunEarly = [&](const ir::Expr* branch) {
      written_ = {};
      if (branch->type != ir::kUnit) return canCompute(*branch);
      return std::ranges::all_of(stepsOf(*branch),
                                 [&](const ir::Expr* store) { return canStore(*store); });
    };
    // A choice between bools is an `&&` or `||`, and most likely leads to a jump anyway.
    return choice_.then->type != ir::kBool && canRunEarly(choice_.then) &&
           canRunEarly(choice_.otherwise) && hasCheck_ && conditionIsPlain();
  }

 private:
  ir::TypeKind kindOf(const ir::Expr& expr) const { return mono_.program.types.kind(expr.type); }

  bool canStore(const ir::Expr& store) {
    const auto* update = store.as<ir::Update>();
    const auto* assign = store.as<ir::Assign>();
    if (update == nullptr && assign == nullptr) return false;
    const ir::Expr& place = update != nullptr ? *update->place : *assign->place;
    const ir::Expr& value = update != nullptr ? *update->value : *assign->value;
    // A store to memory in each round would cost more than it saves.
    const bool isInFrame = !ir::hasIndex(place) &&
                           function_.body.locals[ir::localOf(place)].storage == ir::Storage::Owned;
    if (!isInFrame || !canCompute(place) || !canCompute(value) || ++cost_ > kMostCost) return false;
    written_.add(&place);
    return update == nullptr || canApply(update->op, kindOf(place), value);
  }

  bool canCompute(const ir::Expr& expr) {
    if (!ir::isScalar(kindOf(expr))) return false;
    if (expr.is<ir::Scalar>()) return true;
    if (ir::isPlace(expr)) return canRead(expr);
    if (++cost_ > kMostCost) return false;
    if (const auto* binary = expr.as<ir::Binary>()) {
      return canCompute(*binary->left) && canCompute(*binary->right) &&
             canApply(binary->op, kindOf(*binary->left), *binary->right);
    }
    if (const auto* unary = expr.as<ir::Unary>()) {
      hasCheck_ |= unary->op != ir::UnaryOp::Not && ir::isInteger(kindOf(expr));
      return canCompute(*unary->operand);
    }
    if (const auto* cast = expr.as<ir::Cast>()) return canCompute(*cast->operand);
    const auto* inner = expr.as<ir::If>();
    return inner != nullptr && canCompute(*inner->condition) && canCompute(*inner->then) &&
           canCompute(*inner->otherwise);
  }

  bool canApply(ir::BinaryOp op, ir::TypeKind kind, const ir::Expr& right) {
    using enum ir::BinaryOp;
    if (ir::isComparison(op)) return true;
    if (ir::isFloat(kind)) return false;
    const auto* constant = right.as<ir::Scalar>();
    if (op == Div || op == Rem) return constant != nullptr && isPowerOfTwo(constant->bits, kind);
    if (op == ShiftLeft || op == ShiftRight)
      return constant != nullptr && constant->bits < ir::bitWidth(kind);
    hasCheck_ |= op == Add || op == Sub || op == Mul;
    // The condition is usually there to keep an unsigned difference from overflowing.
    return op != Sub || ir::isSigned(kind);
  }

  static bool isPowerOfTwo(std::uint64_t bits, ir::TypeKind kind) {
    return std::has_single_bit(bits) && bits <= ir::greatestValue(kind);
  }

  // An element must be one that the condition is sure to read.
  bool canRead(const ir::Expr& place) {
    const ir::FieldPath path(place);
    const bool isWritten = std::ranges::any_of(
        written_, [&](const ir::Expr* other) { return path.overlaps(ir::FieldPath(*other)); });
    if (isWritten || ir::movesAnything(place)) return false;
    if (!ir::hasIndex(place)) return !ir::entersCell(mono_.layouts, place);
    return written_.empty() && isReadBy(*choice_.condition, place);
  }

  static bool isReadBy(const ir::Expr& expr, const ir::Expr& place) {
    if (const auto* choice = expr.as<ir::If>()) return isReadBy(*choice->condition, place);
    if (!expr.is<ir::Binary>() && !expr.is<ir::Unary>() && !expr.is<ir::Cast>())
      return ir::isPlace(expr) && ir::isSame(expr, place);
    bool isRead = false;
    ir::forEachChild(expr, [&](const ir::Expr* child) { isRead |= isReadBy(*child, place); });
    return isRead;
  }

  // The condition must not change, drop or bind anything that the branches might read.
  bool conditionIsPlain() const {
    bool isPlain = true;
    ir::forEachNode(*choice_.condition, [&](const ir::Expr& expr) {
      isPlain &= ir::changedPlace(expr) == nullptr && !expr.is<ir::Drop>();
      const auto* match = expr.as<ir::Match>();
      for (const ir::Arm& arm : match != nullptr ? match->arms : std::span<ir::Arm>())
        ir::forEachBinding(*arm.pattern, [&](ir::LocalId /*local*/) { isPlain = false; });
    });
    return isPlain;
  }

  MonoProgram& mono_;
  const MonoFunction& function_;
  const ir::If& choice_;
  SmallVector<const ir::Expr*> written_;  // So far, in the present branch.
  int cost_ = 0;
  bool hasCheck_ = false;
};

}  // namespace

void findSelects(MonoProgram& mono, MonoFunction& function) {
  ir::forEachNode(*function.body.root, [&](const ir::Expr& expr) {
    const auto* choice = expr.as<ir::If>();
    if (choice != nullptr && Candidate(mono, function, *choice).pays())
      function.selects.insert(choice);
  });
}

SmallVector<const ir::Expr*> stepsOf(const ir::Expr& branch) {
  SmallVector<const ir::Expr*> steps;
  const auto add = [&](const ir::Expr* expr) {
    if (!ir::isUnit(*expr)) steps.add(expr);
  };
  branch.is<ir::Block>() ? ir::forEachChild(branch, add) : add(&branch);
  return steps;
}

}  // namespace sprout::codegen
