#pragma once

// The patterns that stand at one position of a match, seen as intervals over numbered constructors:
// an integer's values, an enum's variants, an array's lengths, or the strings that are named there.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/ir/program.h"
#include "frontend/ir/scalar_arithmetic.h"

namespace sprout::sema {

struct Interval {
  ir::WideInteger low;
  ir::WideInteger high;  // Inclusive.
};

class Column {
 public:
  // The patterns are ranges, texts, variants or arrays.
  Column(const ir::Program& program, ir::TypeId type, std::span<const ir::Pattern* const> patterns);

  // All constructors, in order, cut so that a pattern takes each piece whole or not at all.
  std::span<const Interval> pieces() const { return pieces_; }
  // The half-open range of the pieces that `patterns[index]` takes.
  std::pair<std::size_t, std::size_t> piecesOf(std::size_t index) const;

  bool hasVariants() const { return kind_ == Kind::Variants; }
  std::size_t arity(Interval piece) const;
  // What a pattern that takes the piece asks of one of its parts; null if nothing.
  const ir::Pattern* part(const ir::Pattern& pattern, Interval piece, std::size_t index) const;
  // The types of the parts, where it is a variant.
  ir::TypeList fieldTypes(Interval piece) const;

  // The piece as a pattern, around the given patterns for its parts.
  std::string describe(Interval piece, std::span<const std::string> parts) const;

 private:
  enum class Kind : std::uint8_t { Values, Variants, Lengths, Texts };

  std::vector<Interval> wholeDomain() const;
  void measureArrays(std::span<const ir::Pattern* const> patterns);
  void cut(std::span<const Interval> domain);
  std::string describeValue(ir::WideInteger value) const;
  std::string describeVariant(std::uint32_t position, std::span<const std::string> parts) const;

  const ir::Program& program_;
  ir::TypeId type_;
  Kind kind_;
  std::vector<Interval> taken_;  // By each pattern.
  std::vector<Interval> pieces_;
  // Lengths: this one stands for all longer ones too. Texts: this one is every text not named.
  std::size_t last_ = 0;
  std::size_t backCount_ = 0;  // The most elements that a pattern counts from the back.
};

}  // namespace sprout::sema
