// Eq, Ord and Hash. Parts that are plainly integers are compared in line, with no call.

#include <algorithm>
#include <optional>

#include "frontend/sema/analysis/variant_numbers.h"
#include "frontend/sema/traits/derived/members.h"

namespace sprout::sema {
namespace {

using ir::BinaryOp;
using ir::Expr;

bool hasNoFields(const DerivedWriter& writer) {
  return std::ranges::all_of(writer.cases(),
                             [](const DerivedCase& which) { return which.types.empty(); });
}

bool ranksByFirstField(const DerivedWriter& writer) {
  return !writer.isEnum() && !hasNoFields(writer);
}

// The position of the variant that a parameter holds.
Expr* variantPosition(DerivedWriter& writer, std::size_t parameter) {
  if (hasNoFields(writer)) return writer.make(ir::kI64, ir::Cast{writer.parameter(parameter)});
  std::vector<ir::Arm> arms;
  for (const DerivedCase& which : writer.cases()) {
    std::vector<ir::Pattern*> fields;
    for (const ir::TypeId type : which.types) fields.push_back(writer.wildcard(type));
    arms.push_back({.pattern = writer.variant(writer.self, which.variant, fields),
                    .body = writer.integer(which.variant)});
  }
  return writer.match(writer.parameter(parameter), arms);
}

// Goes through the parts of two values, and lets the first pair that differs decide.
class DerivedComparison {
 public:
  // Without an operator, the result is an Ordering.
  DerivedComparison(DerivedWriter& writer, std::optional<BinaryOp> op)
      : writer_(writer),
        op_(op),
        ordering_(writer.program.types.data(writer.program.known(ir::KnownData::Ordering))) {}

  Expr* body() {
    if (!writer_.isEnum()) return compareParts(writer_.fieldsOf(0), writer_.fieldsOf(1));
    if (hasNoFields(writer_)) return decide(sortKey(0), sortKey(1));
    if (testsPairsOnly()) return compareSameVariant();
    const ir::LocalId left = writer_.temporary(ir::kI64);
    const ir::LocalId right = writer_.temporary(ir::kI64);
    return writer_.block({writer_.let(left, variantPosition(writer_, 0)),
                          writer_.let(right, variantPosition(writer_, 1)),
                          returnUnlessEqual(writer_.read(left), writer_.read(right))},
                         compareSameVariant());
  }

 private:
  static constexpr std::uint32_t kEqualVariant = 1;

  // With few variants, trying each pair is less work than first finding both positions.
  bool testsPairsOnly() const {
    constexpr std::size_t kFewVariants = 3;
    return op_ == BinaryOp::Equal && writer_.cases().size() <= kFewVariants;
  }

  Expr* sortKey(std::size_t parameter) {
    if (op_ == BinaryOp::Equal || !hasNumberedVariants(writer_.program, writer_.self))
      return variantPosition(writer_, parameter);
    return numberOfVariant(writer_.program, writer_, writer_.parameter(parameter),
                           evaluatedConstants(writer_.program));
  }

  Expr* compareSameVariant() {
    Expr* subject = writer_.tuple({writer_.parameter(0), writer_.parameter(1)});
    std::vector<ir::Arm> arms;
    for (const DerivedCase& which : writer_.cases()) {
      if (which.types.empty() && !testsPairsOnly()) continue;
      DerivedWriter::Parts left;
      DerivedWriter::Parts right;
      ir::Pattern* both = writer_.variant(
          subject->type, 0, {writer_.unpack(which, left), writer_.unpack(which, right)});
      arms.push_back({.pattern = both, .body = compareParts(left, right)});
    }
    arms.push_back({.pattern = writer_.wildcard(subject->type),
                    .body = testsPairsOnly() ? writer_.boolean(false) : tie()});
    return writer_.match(subject, arms);
  }

  Expr* compareParts(const DerivedWriter::Parts& left, const DerivedWriter::Parts& right) {
    if (left.empty()) return tie();
    std::vector<Expr*> statements;
    for (std::size_t i = 0; i + 1 < left.size(); ++i) {
      statements.push_back(returnUnlessEqual(left[i], right[i]));
    }
    return writer_.block(statements, decide(left.back(), right.back()));
  }

  Expr* tie() {
    if (!op_) return writer_.construct(ordering_, kEqualVariant, {});
    return writer_.boolean(op_ != BinaryOp::Less && op_ != BinaryOp::Greater);
  }

  // The operators of floats agree with their `eq`, but not with their `cmp`.
  bool hasOperators(const Expr* part) const {
    const ir::TypeKind kind = writer_.program.types.kind(part->type);
    return op_ == BinaryOp::Equal ? ir::isScalar(kind) : ir::isInteger(kind);
  }

  Expr* callCmp(Expr* left, Expr* right) {
    return writer_.callMember("cmp", left->type, {left, right});
  }

  Expr* againstEqual(BinaryOp op, Expr* ordering) {
    return writer_.binary(op, writer_.make(ir::kI64, ir::Cast{ordering}),
                          writer_.integer(kEqualVariant));
  }

  Expr* resultFor(Expr* ordering) { return op_ ? againstEqual(*op_, ordering) : ordering; }

  Expr* decide(Expr* left, Expr* right) {
    if (op_ && hasOperators(left)) return writer_.binary(*op_, left, right);
    if (op_ == BinaryOp::Equal) return writer_.callMember("eq", left->type, {left, right});
    return resultFor(callCmp(left, right));
  }

  Expr* returnIf(Expr* condition, Expr* value) {
    return writer_.branch(condition, writer_.make(ir::kUnit, ir::Return{value}));
  }

  // A part is a local or its field, and no node may stand in two positions.
  Expr* again(const Expr* part) {
    const auto* field = part->as<ir::Field>();
    if (field != nullptr) return writer_.field(again(field->base), field->index);
    return writer_.make(part->type, part->node);
  }

  Expr* returnUnlessEqual(Expr* left, Expr* right) {
    if (hasOperators(left)) {
      return returnIf(
          writer_.binary(BinaryOp::NotEqual, left, right),
          op_ == BinaryOp::Equal ? writer_.boolean(false) : decide(again(left), again(right)));
    }
    if (op_ == BinaryOp::Equal) {
      return returnIf(writer_.negation(decide(left, right)), writer_.boolean(false));
    }
    const ir::LocalId order = writer_.temporary(ordering_);
    return writer_.block({writer_.let(order, callCmp(left, right)),
                          returnIf(againstEqual(BinaryOp::NotEqual, writer_.read(order)),
                                   resultFor(writer_.read(order)))});
  }

  DerivedWriter& writer_;
  std::optional<BinaryOp> op_;
  ir::TypeId ordering_;
};

}  // namespace

Expr* deriveEq(DerivedWriter& writer) { return DerivedComparison(writer, BinaryOp::Equal).body(); }

Expr* deriveCmp(DerivedWriter& writer) { return DerivedComparison(writer, std::nullopt).body(); }

Expr* deriveOrder(DerivedWriter& writer, BinaryOp op) {
  return DerivedComparison(writer, op).body();
}

Expr* deriveHasRank(DerivedWriter& writer) {
  if (!ranksByFirstField(writer)) return writer.boolean(false);
  return writer.callMember("has_rank", writer.cases().front().types.front(), {});
}

Expr* deriveRank(DerivedWriter& writer) {
  if (!ranksByFirstField(writer)) return writer.make(ir::kU64, ir::Scalar{0});
  Expr* first = writer.field(writer.parameter(0), 0);
  return writer.callMember("rank", first->type, {first});
}

Expr* deriveHash(DerivedWriter& writer) {
  return writer.callMember("seeded_hash", writer.self,
                           {writer.parameter(0), writer.make(ir::kU64, ir::Scalar{0})});
}

Expr* deriveSeededHash(DerivedWriter& writer) {
  if (writer.isEnum() && hasNoFields(writer)) {
    return writer.callMember("hash", ir::kI64, {variantPosition(writer, 0)});
  }
  return writer.forCaseOfSelf([&](const DerivedCase& which, const DerivedWriter::Parts& parts) {
    Expr* variant = writer.make(ir::kU64, ir::Scalar{mixHash(1, which.variant)});
    Expr* state =
        writer.make(ir::kU64, ir::Binary{ir::BinaryOp::Xor, variant, writer.parameter(1)});
    for (Expr* part : parts) {
      // Mixing spreads an integer's bits well enough, so it needs no hash of its own.
      Expr* word = ir::isInteger(writer.program.types.kind(part->type))
                       ? writer.make(ir::kU64, ir::Cast{part})
                       : writer.callMember("seeded_hash", part->type, {part, writer.parameter(1)});
      state = writer.call(ir::KnownFunction::MixHash, {}, {state, word});
    }
    return state;
  });
}

}  // namespace sprout::sema
