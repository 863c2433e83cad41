#pragma once

#include <functional>

#include "frontend/sema/analysis/constant_evaluator.h"
#include "frontend/sema/check/typing.h"

namespace sprout::sema {

// Turns well-typed patterns into IR patterns: `..` and left-out fields become wildcards, and
// literals become ranges or texts, and constants are spelled out.
class PatternLowering {
 public:
  using LocalOf = std::function<ir::LocalId(VariableId)>;

  PatternLowering(Items& items, const Typing& typing, const ConstantLookup& constantValue,
                  LocalOf localOf)
      : items_(items),
        program_(items.program),
        typing_(typing),
        constantValue_(constantValue),
        localOf_(std::move(localOf)) {}

  ir::Pattern* lower(const syntax::Pattern& pattern);

  // The range patterns so far that nothing can match. They, and constants that have no value, are
  // lowered as wildcards.
  std::span<const Span> emptyRanges() const { return emptyRanges_; }
  // So are the constants that have too many parts.
  std::span<const Span> oversizedConstants() const { return oversizedConstants_; }
  std::size_t faultCount() const { return faultCount_; }

 private:
  using Node = decltype(ir::Pattern::node);

  Node lowerNamed(const syntax::Pattern& pattern, const syntax::Pattern* inner);
  Node lowerLiteral(const syntax::LiteralPattern& node);
  Node lowerRange(const syntax::RangePattern& node, const syntax::Pattern& pattern);
  Node lowerPositional(syntax::PatternList elements, const syntax::Pattern& pattern);
  Node lowerStruct(const syntax::StructPattern& node, const syntax::Pattern& pattern);
  Node lowerArray(const syntax::ArrayPattern& node);
  ir::VariantPattern wildcards(const syntax::Pattern& pattern);
  Node fault();

  Items& items_;
  ir::Program& program_;
  const Typing& typing_;
  const ConstantLookup& constantValue_;
  LocalOf localOf_;
  std::vector<Span> emptyRanges_;
  std::vector<Span> oversizedConstants_;
  std::size_t faultCount_ = 0;
};

// The bits of an integer, `char`, `bool` or byte literal.
std::uint64_t integerBits(const syntax::Literal& literal, bool negated);

}  // namespace sprout::sema
