// Rule cases on whether a `match` covers every value. Its arms divide a type into parts that are
// not empty and do not overlap, so all are needed, and together they are enough.

#include <algorithm>
#include <set>

#include "difftest/generate/model/types.h"
#include "difftest/generate/rules/rules.h"
#include "difftest/generate/samples/literals.h"

namespace sprout::difftest::generate {
namespace {

using Patterns = std::vector<Code>;

Type chooseCoveredType(Random& random, int depth) {
  if (depth == 0)
    return parseType(random.oneOf({"bool", "bool", "Ordering", "u8", "i8", "i64", "u64", "char"}));
  const Type shape = parseType(random.oneOf({"[T]", "[T]", "Option<T>", "(T, U)", "Result<T, U>"}));
  return substitute(shape, {{parameterType("T", 0), chooseCoveredType(random, depth - 1)},
                            {parameterType("U", 0), chooseCoveredType(random, 0)}});
}

class Partition {
 public:
  explicit Partition(Random& random) : random_(random) {}

  Patterns of(const Type& type) {
    if (splitsLeft_ <= 0) return {"_"};
    --splitsLeft_;
    switch (type->kind) {
      case Kind::Bool: return {"false", "true"};
      case Kind::Char:
        return {"'\\0'..'a'", "'a'..='\\u{d7ff}'", "'\\u{e000}'..'\\u{10ffff}'", "'\\u{10ffff}'"};
      case Kind::Integer: return ranges(type);
      case Kind::Array: return lengths(type->arguments.front());
      default: break;
    }
    Patterns patterns;
    for (const Variant& variant : variantsOf(type)) {
      for (const Patterns& fields : product(variant.fields))
        patterns.push_back(withFields(variant, variant.path, fields));
    }
    return patterns;
  }

 private:
  Patterns ranges(const Type& type) {
    const Integer low = minimumOf(type);
    const Integer high = maximumOf(type);
    std::set<Integer> starts = {low};
    for (int cuts = random_.between(1, 3); cuts > 0; --cuts)
      starts.insert(
          random_.oneOf<Integer>({low + 1, high, high / 2 + 1, 0, 1, 2, low == 0 ? 3 : -1}));
    Patterns patterns;
    for (auto start = starts.begin(); start != starts.end(); ++start) {
      const Integer last = std::next(start) == starts.end() ? high : *std::next(start) - 1;
      const bool isOpen = last < high && random_.percent(40);
      patterns.push_back(
          last == *start
              ? decimal(last)
              : cat({decimal(*start), isOpen ? ".." : "..=", decimal(last + (isOpen ? 1 : 0))}));
    }
    return patterns;
  }

  // Each length below some bound by itself, and then all others together.
  Patterns lengths(const Type& element) {
    const int bound = random_.between(1, 3);
    Patterns patterns;
    for (int length = 0; length <= bound; ++length) {
      const int front = random_.between(0, length);
      for (Patterns elements : product(Types(length, element))) {
        if (length == bound) elements.insert(elements.begin() + front, "..");
        patterns.push_back(cat({"[", commaList(elements), "]"}));
      }
    }
    return patterns;
  }

  // One column is split at a time, in any order, and the others afresh for each of its parts.
  std::vector<Patterns> product(Types columns) {
    if (columns.empty()) return {{}};
    const auto chosen = static_cast<std::ptrdiff_t>(random_.below(columns.size()));
    const Patterns parts = random_.percent(50) ? of(columns[chosen]) : Patterns{"_"};
    columns.erase(columns.begin() + chosen);
    std::vector<Patterns> rows;
    for (const Code& part : parts) {
      for (Patterns row : product(columns)) {
        row.insert(row.begin() + chosen, part);
        rows.push_back(std::move(row));
      }
    }
    return rows;
  }

  Random& random_;
  int splitsLeft_ = random_.between(1, 5);
};

}  // namespace

Code coverageCase(Random& random) {
  const Type type = chooseCoveredType(random, random.between(0, 2));
  Patterns patterns = Partition(random).of(type);
  random.shuffle(patterns);
  const bool isWhole = patterns.size() == 1 || random.percent(35);
  const bool isGuarded = !isWhole && random.percent(25);
  Code arms = isGuarded ? patterns.back() + " if c => {}\n" : "";
  if (!isWhole) patterns.pop_back();
  const bool isLet = !isGuarded && random.percent(15);
  for (const Code& pattern : patterns) {
    const bool endsArm = !isLet && (&pattern == &patterns.back() || random.percent(75));
    arms += cat({pattern, endsArm ? " => {}\n" : &pattern == &patterns.back() ? "" : " | "});
  }
  std::ranges::replace(arms, '\n', ' ');
  return cat(
      {"fn case(x: ", type->name, ", c: bool) {\n",
       judged(isWhole, isLet ? cat({"let (", arms, ") = x;"}) : cat({"match x { ", arms, "}"})),
       "}\n"});
}

}  // namespace sprout::difftest::generate
