// One search answers both questions. It splits the values by the constructor in the first column of
// the arms' patterns, then goes on with the rows that take each piece. A row that comes first with
// nothing left to test is reachable, and a piece with no row at all is missing.
//
// Four things keep it small. Equal rests of rows are one object, so a set of rows that was searched
// before is recognised. Constructors that no pattern names are searched together, first. So are
// those whose own rows do not hide one another. And the search ends wherever it can learn nothing
// new.

#include "frontend/sema/analysis/exhaustiveness.h"

#include <algorithm>
#include <numeric>

#include "frontend/ir/walk.h"
#include "frontend/sema/analysis/column.h"

namespace sprout::sema {
namespace {

using ir::Pattern;

// What a pattern tests once its bindings are taken away; null if it takes every value at a glance.
const Pattern* testOf(const Pattern* pattern) {
  while (pattern != nullptr && pattern->as<ir::BindingPattern>() != nullptr) {
    pattern = pattern->as<ir::BindingPattern>()->inner;
  }
  return pattern != nullptr && pattern->as<ir::WildcardPattern>() != nullptr ? nullptr : pattern;
}

std::size_t variantCountOf(const ir::Program& program, ir::TypeId id) {
  const ir::Type type = program.types[id];
  return type.kind == ir::TypeKind::Data ? program.data[type.data()].variants.size() : 1;
}

bool takesAllParts(const ir::Program& program, const ir::VariantPattern& variant);

bool takesEverything(const ir::Program& program, const Pattern* pattern) {
  pattern = testOf(pattern);
  if (pattern == nullptr) return true;
  const auto* variant = pattern->as<ir::VariantPattern>();
  return variant != nullptr && variantCountOf(program, pattern->type) == 1 &&
         takesAllParts(program, *variant);
}

bool takesAllParts(const ir::Program& program, const ir::VariantPattern& variant) {
  return std::ranges::all_of(variant.fields,
                             [&](const Pattern* part) { return takesEverything(program, part); });
}

// Whether a test asks only for its constructor.
bool isShallow(const ir::Program& program, const Pattern& test) {
  if (const auto* variant = test.as<ir::VariantPattern>()) return takesAllParts(program, *variant);
  return test.as<ir::ArrayPattern>() == nullptr;
}

std::size_t partCountOf(const Pattern& pattern) {
  std::size_t count = 1;
  ir::forEachChild(pattern, [&](const Pattern* part) { count += partCountOf(*part); });
  const auto* text = pattern.as<ir::TextPattern>();
  return text != nullptr ? count + text->bytes.size() : count;
}

// Recognises most complete matches without allocating: each arm takes one whole variant or the
// rest.
bool isPlainlyComplete(const ir::Program& program, ir::TypeId subject,
                       std::span<const ir::Arm> arms) {
  const std::size_t count = variantCountOf(program, subject);
  if (count >= 64) return false;
  std::uint64_t left = (std::uint64_t{1} << count) - 1;
  for (const ir::Arm& arm : arms) {
    std::uint64_t taken = left;
    if (const Pattern* test = testOf(arm.pattern)) {
      const auto* variant = test->as<ir::VariantPattern>();
      if (variant == nullptr || !takesAllParts(program, *variant)) return false;
      taken &= std::uint64_t{1} << variant->variant;
    }
    if (taken == 0) return false;
    if (arm.guard == nullptr) left &= ~taken;
  }
  return left == 0;
}

class CoverageSearch {
 public:
  struct OutOfSteps {};

  CoverageSearch(const ir::Program& program, std::span<const ir::Arm> arms)
      : program_(program), arms_(arms), reachable_(arms.size()) {}

  Coverage run(ir::TypeId subject) {
    Rows rows;
    for (std::uint32_t arm = 0; arm < arms_.size(); ++arm) {
      stepsLeft_ += kCoverageStepsPerPart * partCountOf(*arms_[arm].pattern);
      probeEnds_.push_back(cells_.add({.arm = arm, .isProbe = true}));
      const Row end = arms_[arm].guard != nullptr ? probeEnds_.back() : cells_.add({.arm = arm});
      rows.push_back(prepend(arms_[arm].pattern, end));
    }
    // Splitting an enum even if no arm does lets the message name a variant.
    const bool isEnum = variantCountOf(program_, subject) > 1;
    split(rows, hasValues(subject), isEnum ? subject : ir::TypeId());
    for (std::size_t arm = 0; arm < arms_.size(); ++arm) {
      if (!reachable_[arm]) coverage_.unreachable.push_back(arm);
    }
    return std::move(coverage_);
  }

 private:
  // A row is a list of cells, one for each column left, and a last one that only names its arm.
  using Row = Id<struct CoverageRowTag>;
  using Rows = std::vector<Row>;

  struct Cell {
    const Pattern* test = nullptr;
    Row rest;
    std::uint32_t arm;
    bool takesAll = true;  // Neither this cell nor a later one tests anything.
    bool isProbe = false;  // The row hides nothing from later ones, as when its arm has a guard.
  };

  struct Problem {
    Rows rows;
    bool seeksMissing;

    bool operator==(const Problem&) const = default;
    std::size_t hash() const {
      return std::accumulate(rows.begin(), rows.end(), std::uint64_t{1},
                             [](std::uint64_t hash, Row row) { return mixHash(hash, row.index); });
    }
  };

  // One choice on the way to the present rows. Without a column, it stands for `_`.
  struct Step {
    const Column* column = nullptr;
    Interval piece;
  };

  // The rows of one column, and for each piece the positions of those whose pattern takes it.
  struct Partition {
    const Rows& rows;
    const Column& column;
    std::vector<std::uint32_t> wild;
    std::vector<std::vector<std::uint32_t>> named;
  };

  void spend(std::size_t steps) {
    if (steps > stepsLeft_) throw OutOfSteps();
    stepsLeft_ -= steps;
  }

  bool isProbe(Row row) const { return cells_[row].isProbe; }
  bool isReachable(Row row) const { return reachable_[cells_[row].arm]; }
  bool endsSearch(Row row) const { return cells_[row].takesAll && !isProbe(row); }

  // Whether the row leaves nothing of the constructors that its first cell names.
  bool closes(Row row) const {
    return endsSearch(cells_[row].rest) && isShallow(program_, *cells_[row].test);
  }

  Row asProbe(Row row) {
    const Cell cell = cells_[row];
    if (cell.isProbe) return row;
    return cell.rest ? prepend(cell.test, asProbe(cell.rest)) : probeEnds_[cell.arm];
  }

  Row prepend(const Pattern* pattern, Row rest) {
    spend(1);
    const Pattern* test = testOf(pattern);
    Row& row = interned_[{test, rest}];
    if (row) return row;
    const Cell next = cells_[rest];
    if (test != nullptr && test->as<ir::TextPattern>() != nullptr &&
        program_.types.kind(test->type) == ir::TypeKind::Array) {
      test = spelledOut(*test);
    }
    return row = cells_.add({test, rest, next.arm, next.takesAll && test == nullptr, next.isProbe});
  }

  // A byte string as the array pattern that it equals.
  const Pattern* spelledOut(const Pattern& text) {
    const std::string_view bytes = text.as<ir::TextPattern>()->bytes;
    const ir::PatternList elements = arena_.list<Pattern*>(bytes.size());
    std::ranges::transform(bytes, elements.begin(), [&](std::uint8_t byte) {
      return arena_.make(Pattern{ir::kU8, text.span, ir::RangePattern{byte, byte}});
    });
    const auto count = static_cast<std::uint32_t>(bytes.size());
    return arena_.make(Pattern{text.type, text.span, ir::ArrayPattern{elements, count}});
  }

  // False only if the type is known to have no value, as an enum without variants has none.
  bool hasValues(ir::TypeId type) {
    constexpr std::size_t kMaxTypesLookedAt = 256;
    const ir::TypeKind kind = program_.types.kind(type);
    if (kind != ir::TypeKind::Data && kind != ir::TypeKind::Tuple) {
      return kind != ir::TypeKind::Never;
    }
    if (const auto found = hasValues_.find(type); found != hasValues_.end()) return found->second;
    if (hasValues_.size() > kMaxTypesLookedAt) return true;
    hasValues_[type] = true;
    for (std::uint32_t variant = 0; variant < variantCountOf(program_, type); ++variant) {
      if (haveValues(program_.fieldTypes(type, variant))) return true;
    }
    return hasValues_[type] = false;
  }

  bool haveValues(ir::TypeList types) {
    return std::ranges::all_of(types, [&](ir::TypeId type) { return hasValues(type); });
  }

  void search(Rows rows, bool seeksMissing) {
    seeksMissing = seeksMissing && !coverage_.missing;
    if (const auto last = std::ranges::find_if(rows, [&](Row row) { return endsSearch(row); });
        last != rows.end()) {
      rows.erase(last + 1, rows.end());
      seeksMissing = false;
    }
    for (const Row row : rows) {
      if (cells_[row].takesAll) reachable_[cells_[row].arm] = true;
      if (!isProbe(row)) break;
    }
    // A probe hides nothing from later rows, and the last rows have nothing to hide.
    std::erase_if(rows, [&](Row row) { return isProbe(row) && isReachable(row); });
    while (!seeksMissing && !rows.empty() && isReachable(rows.back())) rows.pop_back();
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    if (rows.empty()) {
      if (seeksMissing) reportMissing();
    } else if (searched_.insert({rows, seeksMissing}).second) {
      split(rows, seeksMissing, {});
    }
  }

  void addAlternatives(Row row, Rows& rows) {
    const Cell cell = cells_[row];
    if (cell.test == nullptr || cell.test->as<ir::OrPattern>() == nullptr) {
      rows.push_back(row);
      return;
    }
    for (const Pattern* alternative : cell.test->as<ir::OrPattern>()->alternatives) {
      addAlternatives(prepend(alternative, cell.rest), rows);
    }
  }

  void split(const Rows& written, bool seeksMissing, ir::TypeId type) {
    Rows rows;
    for (const Row row : written) addAlternatives(row, rows);
    spend(rows.size());
    std::vector<const Pattern*> tests;
    for (const Row row : rows) {
      if (cells_[row].test != nullptr) tests.push_back(cells_[row].test);
    }
    if (!tests.empty()) type = tests.front()->type;
    if (!type) {
      for (Row& row : rows) row = cells_[row].rest;
      descend({}, std::move(rows), seeksMissing);
      return;
    }
    const Column column(program_, type, tests);
    spend(column.pieces().size());
    Partition parts = partition(rows, column);
    // What is true of the wildcard rows on the constructors that no pattern names is true on any.
    const std::optional<Interval> unnamed = findUnnamed(parts, seeksMissing);
    if (unnamed) searchUnnamed(parts, *unnamed, seeksMissing);
    searchSimplePieces(parts, unnamed.has_value());
    for (std::size_t piece = 0; piece < parts.named.size(); ++piece) {
      if (!parts.named[piece].empty()) searchNamed(parts, piece, unnamed.has_value(), seeksMissing);
    }
  }

  Partition partition(const Rows& rows, const Column& column) {
    Partition parts{rows, column};
    parts.named.resize(column.pieces().size());
    // Skips the pieces that some row has taken for good, or nested ranges would take quadratic
    // time.
    std::vector<std::size_t> open(parts.named.size() + 1);
    std::iota(open.begin(), open.end(), 0);
    const auto nextOpen = [&](std::size_t piece) {
      while (open[piece] != piece) piece = open[piece] = open[open[piece]];
      return piece;
    };
    std::size_t testCount = 0;
    for (std::uint32_t position = 0; position < rows.size(); ++position) {
      const Cell& cell = cells_[rows[position]];
      if (cell.test == nullptr) {
        parts.wild.push_back(position);
        continue;
      }
      const bool isLast = closes(rows[position]);
      const auto [first, end] = column.piecesOf(testCount++);
      for (std::size_t piece = nextOpen(first); piece < end; piece = nextOpen(piece + 1)) {
        spend(1);
        parts.named[piece].push_back(position);
        if (isLast) open[piece] = piece + 1;
      }
    }
    return parts;
  }

  std::optional<Interval> findUnnamed(const Partition& parts, bool mustHaveValues) {
    for (std::size_t i = 0; i < parts.named.size(); ++i) {
      if (!parts.named[i].empty()) continue;
      const Interval piece = parts.column.pieces()[i];
      if (!mustHaveValues || !parts.column.hasVariants()) return piece;
      for (ir::WideInteger variant = piece.low; variant <= piece.high; ++variant) {
        if (haveValues(parts.column.fieldTypes({variant, variant}))) return {{variant, variant}};
      }
    }
    return std::nullopt;
  }

  void searchUnnamed(const Partition& parts, Interval piece, bool seeksMissing) {
    Rows rows;
    for (const std::uint32_t position : parts.wild)
      rows.push_back(cells_[parts.rows[position]].rest);
    const std::size_t depth = path_.size();
    path_.push_back({&parts.column, piece});
    path_.resize(path_.size() + parts.column.arity(piece));
    search(std::move(rows), seeksMissing);
    path_.resize(depth);
  }

  // Empties the pieces in which only wildcard rows can hide a row and no value is newly missing,
  // and gives the positions of their rows, in order.
  std::vector<std::uint32_t> takeSimplePieces(Partition& parts, bool wildAreDone) const {
    const auto hidesNothing = [&](std::uint32_t position) { return isProbe(parts.rows[position]); };
    std::vector<std::uint32_t> taken;
    for (std::vector<std::uint32_t>& named : parts.named) {
      if (named.empty() || !std::all_of(named.begin(), named.end() - 1, hidesNothing)) continue;
      if (!wildAreDone && !closes(parts.rows[named.back()])) continue;
      taken.insert(taken.end(), named.begin(), named.end());
      named.clear();
    }
    std::ranges::sort(taken);
    return taken;
  }

  // One pass over the wildcard rows serves all the simple pieces, whose rows go among them as
  // probes. A pass for each would make arms such as `(1, _)`, `(_, 1)`, `(2, _)`, `(_, 2)`
  // quadratic.
  void searchSimplePieces(Partition& parts, bool wildAreDone) {
    Rows rows;
    auto wild = parts.wild.begin();
    for (const std::uint32_t position : takeSimplePieces(parts, wildAreDone)) {
      for (; wild != parts.wild.end() && *wild < position; ++wild) {
        const Row before = parts.rows[*wild];
        if (!wildAreDone || !isProbe(before)) rows.push_back(cells_[before].rest);
      }
      const Row row = parts.rows[position];
      if (!isReachable(row)) rows.push_back(asProbe(cells_[row].rest));
    }
    search(std::move(rows), false);
  }

  void searchNamed(const Partition& parts, std::size_t index, bool wildAreDone, bool seeksMissing) {
    const Interval piece = parts.column.pieces()[index];
    const auto isDecided = [&](std::uint32_t position) {
      return isReachable(parts.rows[position]);
    };
    std::vector<std::uint32_t> positions = parts.named[index];
    if (wildAreDone && std::ranges::all_of(positions, isDecided)) return;
    const std::size_t namedCount = positions.size();
    const std::uint32_t lastNamed = positions.back();
    for (const std::uint32_t position : parts.wild) {
      if (wildAreDone && position > lastNamed) break;
      spend(1);
      if (!wildAreDone || !isProbe(parts.rows[position])) positions.push_back(position);
    }
    std::inplace_merge(positions.begin(), positions.begin() + namedCount, positions.end());
    seeksMissing = seeksMissing && !wildAreDone && haveValues(parts.column.fieldTypes(piece));
    if (!seeksMissing && std::ranges::all_of(positions, isDecided)) return;

    const std::size_t arity = parts.column.arity(piece);
    Rows rows;
    for (const std::uint32_t position : positions) {
      const Cell cell = cells_[parts.rows[position]];
      Row row = cell.rest;
      for (std::size_t i = arity; i-- > 0;) {
        row =
            prepend(cell.test != nullptr ? parts.column.part(*cell.test, piece, i) : nullptr, row);
      }
      rows.push_back(row);
    }
    descend({&parts.column, piece}, std::move(rows), seeksMissing);
  }

  void descend(Step step, Rows rows, bool seeksMissing) {
    path_.push_back(step);
    search(std::move(rows), seeksMissing);
    path_.pop_back();
  }

  void reportMissing() {
    std::size_t next = 0;
    coverage_.missing = describePath(next);
  }

  std::string describePath(std::size_t& next) const {
    if (next == path_.size()) return "_";
    const Step& step = path_[next++];
    if (step.column == nullptr) return "_";
    std::vector<std::string> parts(step.column->arity(step.piece));
    for (std::string& part : parts) part = describePath(next);
    return step.column->describe(step.piece, parts);
  }

  const ir::Program& program_;
  Arena arena_;  // For the array patterns that stand in for byte strings.
  std::span<const ir::Arm> arms_;
  IdVector<Row, Cell> cells_;
  HashMap<std::pair<const Pattern*, Row>, Row> interned_;
  Rows probeEnds_;  // By arm.
  HashSet<Problem> searched_;
  HashMap<ir::TypeId, bool> hasValues_;
  std::vector<Step> path_;
  std::vector<bool> reachable_;
  Coverage coverage_;
  std::size_t stepsLeft_ = kCoverageSteps;
};

}  // namespace

std::optional<Coverage> analyseCoverage(const ir::Program& program, ir::TypeId subject,
                                        std::span<const ir::Arm> arms) {
  if (program.types[subject].hasError || isPlainlyComplete(program, subject, arms))
    return Coverage();
  try {
    return CoverageSearch(program, arms).run(subject);
  } catch (const CoverageSearch::OutOfSteps&) {
    return std::nullopt;
  }
}

}  // namespace sprout::sema
