#include "codegen/passes/vector_loops.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "codegen/passes/loop_effects.h"
#include "frontend/ir/same_place.h"
#include "frontend/passes/optimise/inline.h"

namespace sprout::codegen {
namespace {

constexpr std::size_t kMaxVectorLoopSize = 120;
constexpr std::size_t kMostVectorLoops = 16;  // In one function.
// A type that is this many bits narrower than the arithmetic on it limits its values well enough.
constexpr unsigned kAmpleBits = 24;

// The value of a constant above 0, and otherwise 0.
std::int64_t positiveConstant(const ir::Expr& expr) {
  const auto* scalar = expr.as<ir::Scalar>();
  return scalar != nullptr ? std::max<std::int64_t>(scalar->bits, 0) : 0;
}

bool canOverflow(ir::BinaryOp op) { return op <= ir::BinaryOp::Mul; }

// Each `visit` and `bound` answers whether the loop is still a candidate.
class VectorPlanner {
 public:
  VectorPlanner(MonoProgram& mono, const MonoFunction& function, const ir::CountedLoop& loop)
      : mono_(mono), body_(*loop.body), effects_(mono, function, body_, loop.counter) {}

  std::optional<LoopPlan> run() {
    if (!effects_.isPlain() || !effects_.unsharesNothing()) return std::nullopt;
    plan_ = effects_.basicPlan();
    if (!visit(body_) || !readsElements_) return std::nullopt;
    const auto isRead = [&](const ir::Expr* total) {
      return LoopEffects::anyOverlaps(readVariables_, *total);
    };
    if (std::ranges::any_of(totals_, isRead)) return std::nullopt;
    return std::move(plan_);
  }

 private:
  ir::TypeKind kindOf(const ir::Expr& expr) const { return mono_.program.types.kind(expr.type); }
  bool isFloat(const ir::Expr& expr) const { return ir::isFloat(kindOf(expr)); }
  unsigned widthOf(const ir::Expr& expr) const { return ir::bitWidth(kindOf(expr)); }
  bool isFixed(const ir::Expr& place) const {
    return effects_.isFixedPlace(place) && !effects_.writesElementsOf(place);
  }

  bool visit(const ir::Expr& expr) {
    if (ir::isPlace(expr)) return visitRead(expr);
    if (const auto* binary = expr.as<ir::Binary>()) return visitBinary(expr, *binary);
    if (const auto* call = expr.as<ir::IntrinsicCall>()) return visitIntrinsic(*call);
    if (const auto* choice = expr.as<ir::If>()) return visitIf(*choice);
    if (const auto* update = expr.as<ir::Update>()) return visitUpdate(expr, *update);
    if (const auto* assign = expr.as<ir::Assign>()) return visitAssign(*assign);
    if (const auto* cast = expr.as<ir::Cast>()) {
      const bool converts = isFloat(expr)
                                ? !isFloat(*cast->operand) && widthOf(*cast->operand) == 64
                                : isFloat(*cast->operand);
      return visit(*cast->operand) && !converts;
    }
    if (const auto* unary = expr.as<ir::Unary>()) {
      const bool isChecked = unary->op == ir::UnaryOp::Negate && !isFloat(expr);
      return visit(*unary->operand) && (!isChecked || prove(expr));
    }
    bool fits =
        expr.is<ir::Scalar>() || expr.is<ir::Block>() || expr.is<ir::Let>() || ir::isUnit(expr);
    ir::forEachChild(expr, [&](const ir::Expr* child) { fits = fits && visit(*child); });
    return fits;
  }

  bool visitIf(const ir::If& choice) {
    if (!visit(*choice.condition)) return false;
    const bool wasConditional = std::exchange(isConditional_, true);
    const bool fits = visit(*choice.then) && visit(*choice.otherwise);
    isConditional_ = wasConditional;
    return fits;
  }

  bool visitIntrinsic(const ir::IntrinsicCall& call) {
    using enum ir::Intrinsic;
    switch (call.intrinsic) {
      case Length:
        return effects_.isFixedPlace(*call.arguments[0]) && visitSteps(*call.arguments[0]);
      case Push: return !isConditional_ && visit(*call.arguments[1]);
      case Abs:
      case Sqrt:
      case Floor:
      case Ceil:
      case Trunc:
      case CountOnes: return visit(*call.arguments[0]);
      default: return false;
    }
  }

  bool visitBinary(const ir::Expr& expr, const ir::Binary& binary) {
    if (!visit(*binary.left) || !visit(*binary.right)) return false;
    const bool isOnCounter = effects_.variationOf(expr) != Variation::Unknown;
    if (!isOnCounter && !hasInstruction(binary.op, *binary.left, *binary.right)) return false;
    return !canOverflow(binary.op) || isFloat(expr) || prove(expr);
  }

  // Whether AVX2 does it at least as fast as one number at a time, with no check but for overflow.
  bool hasInstruction(ir::BinaryOp op, const ir::Expr& left, const ir::Expr& right) const {
    using enum ir::BinaryOp;
    if (isFloat(left)) return op != Rem;
    const std::uint64_t constant = positiveConstant(right);
    switch (op) {
      case Mul:
      case WrappingMul: return widthOf(left) < 64 || std::has_single_bit(constant);
      case Div:
      case Rem: return widthOf(left) < 64 ? constant != 0 : std::has_single_bit(constant);
      case ShiftLeft:
      case ShiftRight: return constant != 0 && constant < widthOf(left);
      default: return true;
    }
  }

  bool visitSteps(const ir::Expr& place) {
    if (const auto* field = place.as<ir::Field>()) return visitSteps(*field->base);
    const auto* index = place.as<ir::Index>();
    if (index == nullptr) return true;
    if (index->checked) plan_.inRange.push_back(&place);
    return visitSteps(*index->base) && visit(*index->index);
  }

  // An iteration must not see what another has written, so all the uses of arrays that may be the
  // written one have the same index.
  bool visitElement(const ir::Expr& place) {
    const auto* step = place.as<ir::Index>();
    if (step == nullptr || !ir::isScalar(kindOf(place)) || !effects_.isFixedPlace(*step->base) ||
        effects_.variationOf(*step->index) != Variation::ByOne) {
      return false;
    }
    const auto conflicts = [&](const ir::Expr* other) {
      return ir::FieldPath(place).overlaps(ir::FieldPath(*other)) &&
             !ir::isSame(*step->index, *other->as<ir::Index>()->index);
    };
    if (effects_.writesElementsOf(place) && std::ranges::any_of(elements_, conflicts)) return false;
    elements_.push_back(&place);
    if (!LoopEffects::anyOverlaps(writtenSoFar_, place)) plan_.scanned.insert(&place);
    return visitSteps(place);
  }

  bool visitRead(const ir::Expr& place) {
    if (!ir::isScalar(kindOf(place))) return false;
    if (!ir::hasIndex(place)) {
      readVariables_.emplace_back(place);
      return true;
    }
    if (isFixed(place)) return visitSteps(place);
    readsElements_ = true;
    return visitElement(place);
  }

  // Some processors take far longer over a masked store than over the branches that it saves.
  bool visitWrite(const ir::Expr& place) {
    if (isConditional_ || !visitElement(place)) return false;
    writtenSoFar_.emplace_back(place);
    return true;
  }

  // Floats must be combined in order.
  bool noteResult(const ir::Expr& place) {
    const auto isNoted = [&](const ir::Expr* other) { return ir::isSame(place, *other); };
    if (std::ranges::none_of(plan_.results, isNoted)) plan_.results.push_back(&place);
    const auto* field = place.as<ir::Field>();
    const bool isBoxed = field != nullptr && liesInCell(*field);
    return ir::isScalar(kindOf(place)) && !isFloat(place) && !isBoxed;
  }

  bool liesInCell(const ir::Field& field) const {
    const auto* outer = field.base->as<ir::Field>();
    return mono_.layouts.of(field.base->type).representation == ir::Representation::Boxed ||
           (outer != nullptr && liesInCell(*outer));
  }

  // Outside the loop, it may only keep one of the values, as a search for the greatest does.
  bool visitAssign(const ir::Assign& assign) {
    const ir::Expr& place = *assign.place;
    if (!visit(*assign.value)) return false;
    if (ir::hasIndex(place)) return visitWrite(place);
    if (effects_.defines(ir::localOf(place))) return true;
    readVariables_.emplace_back(place);
    const Variation variation = effects_.variationOf(*assign.value);
    return noteResult(place) && !assign.value->is<ir::Binary>() &&
           (variation == Variation::Fixed || variation == Variation::Unknown);
  }

  bool visitUpdate(const ir::Expr& expr, const ir::Update& update) {
    using enum ir::BinaryOp;
    const ir::Expr& place = *update.place;
    if (!visit(*update.value) || !hasInstruction(update.op, place, *update.value)) return false;
    const bool isChecked = canOverflow(update.op) && !isFloat(place);
    if (isChecked) plan_.inRange.push_back(&expr);
    if (ir::hasIndex(place)) {
      readsElements_ = true;
      return visitWrite(place) && (!isChecked || (bound(place) && bound(*update.value)));
    }
    if (effects_.defines(ir::localOf(place))) return !isChecked;
    // The guard follows a total through `+=` and `-=` only if nothing else changes it.
    if (isChecked) {
      totals_.push_back(&place);
      return update.op != Mul && noteResult(place) && bound(*update.value);
    }
    readVariables_.emplace_back(place);
    const bool combines = update.op == And || update.op == Or || update.op == Xor ||
                          update.op == WrappingAdd || update.op == WrappingSub;
    return combines && noteResult(place);
  }

  bool prove(const ir::Expr& expr) {
    plan_.inRange.push_back(&expr);
    return bound(expr);
  }

  // Whether the guard can find the least and greatest value of an integer.
  bool bound(const ir::Expr& expr) {
    if (const auto known = isBounded_.find(&expr); known != isBounded_.end()) return known->second;
    const bool isBounded = findBounds(expr);
    isBounded_.emplace(&expr, isBounded);
    return isBounded;
  }

  bool findBounds(const ir::Expr& expr) {
    if (expr.is<ir::Scalar>() || plan_.scanned.contains(&expr)) return true;
    if (effects_.variationOf(expr) != Variation::Unknown) return true;
    if (const auto* read = expr.as<ir::Read>(); read && plan_.definitions.contains(read->local)) {
      return bound(*plan_.definitions.at(read->local));
    }
    if (ir::isPlace(expr)) return isFixed(expr);
    if (const auto* binary = expr.as<ir::Binary>()) return boundBinary(expr, *binary);
    if (const auto* cast = expr.as<ir::Cast>()) return boundCast(expr, *cast->operand);
    if (const auto* block = expr.as<ir::Block>()) return bound(*block->result);
    if (const auto* choice = expr.as<ir::If>()) {
      return bound(*choice->then) && bound(*choice->otherwise);
    }
    if (const auto* unary = expr.as<ir::Unary>()) {
      return unary->op == ir::UnaryOp::Negate && bound(*unary->operand);
    }
    const auto* call = expr.as<ir::IntrinsicCall>();
    return call != nullptr && call->intrinsic == ir::Intrinsic::CountOnes && limit(expr, {0, 64});
  }

  bool boundBinary(const ir::Expr& expr, const ir::Binary& binary) {
    using enum ir::BinaryOp;
    const std::int64_t constant = positiveConstant(*binary.right);
    switch (binary.op) {
      case Add:
      case Sub:
      case Mul:
      case Div:
      case ShiftRight: return bound(*binary.left) && bound(*binary.right);
      case And: return constant != 0 && limit(expr, {0, constant});
      case Rem: return limit(expr, {ir::isSigned(kindOf(expr)) ? 1 - constant : 0, constant - 1});
      default: return false;
    }
  }

  bool boundCast(const ir::Expr& expr, const ir::Expr& operand) {
    if (kindOf(operand) == ir::TypeKind::Bool) return limit(expr, {0, 1});
    const unsigned width = widthOf(operand);
    const bool isAmple = ir::isPlace(operand) && width + kAmpleBits <= widthOf(expr);
    if (!isAmple && bound(operand)) return true;
    if (width >= widthOf(expr)) return false;
    const std::int64_t count = std::int64_t{1} << width;
    const std::int64_t low = ir::isSigned(kindOf(operand)) ? -count / 2 : 0;
    return limit(operand, {low, low + count - 1});
  }

  bool limit(const ir::Expr& expr, KnownRange range) {
    plan_.knownRanges.emplace(&expr, range);
    return true;
  }

  MonoProgram& mono_;
  const ir::Expr& body_;
  LoopEffects effects_;
  LoopPlan plan_;
  bool isConditional_ = false;
  bool readsElements_ = false;
  std::vector<const ir::Expr*> elements_;
  std::vector<const ir::Expr*> totals_;
  std::vector<ir::FieldPath> readVariables_;
  std::vector<ir::FieldPath> writtenSoFar_;
  HashMap<const ir::Expr*, bool> isBounded_;
};

// Whether `expr` holds a loop. One that runs just once waits for memory more than for arithmetic.
bool planVectorLoopsIn(MonoProgram& mono, MonoFunction& function, const ir::Expr& expr,
                       bool repeats) {
  const bool isLoop = ir::isLoop(expr);
  bool holdsLoop = false;
  ir::forEachChild(expr, [&](const ir::Expr* child) {
    holdsLoop |= planVectorLoopsIn(mono, function, *child, repeats || isLoop);
  });
  const auto* loop = expr.as<ir::CountedLoop>();
  if (loop != nullptr && repeats && !holdsLoop && function.vectorPlans.size() < kMostVectorLoops &&
      ir::countNodes(*loop->body) <= kMaxVectorLoopSize) {
    if (auto plan = VectorPlanner(mono, function, *loop).run()) {
      function.vectorPlans.emplace(loop->body, std::move(*plan));
    }
  }
  return holdsLoop || isLoop;
}

}  // namespace

void planVectorLoops(MonoProgram& mono, MonoFunction& function) {
  if (mono.keepsFrames) return;
  planVectorLoopsIn(mono, function, *function.body.root, function.calls.runs > 1);
}

}  // namespace sprout::codegen
