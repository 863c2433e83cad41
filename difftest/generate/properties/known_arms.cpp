// Properties on which arm a value takes. The patterns are drawn round the values, so that each arm
// is both taken and narrowly missed.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"
#include "difftest/generate/properties/properties.h"
#include "difftest/generate/samples/sample.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kRowsOfMatchProperty = 7;

// One entry for each way in which a pattern matches, in order: what it then binds, if anything.
using Ways = Samples;

struct KnownPattern {
  Code code;
  std::function<Ways(const Sample&)> ways;
};

KnownPattern patternThatTests(Code code, const std::function<bool(const Sample&)>& test) {
  return {std::move(code), [test](const Sample& value) { return Ways(test(value) ? 1 : 0); }};
}

// Of the parts, at most one binds.
Ways waysOfAll(const std::vector<KnownPattern>& parts, const Samples& values) {
  Ways all(1);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Ways ways = parts[i].ways(values[i]);
    if (ways.empty()) return {};
    if (ways.front().type) all = std::move(ways);
  }
  return all;
}

std::vector<Code> codesOf(const std::vector<KnownPattern>& patterns) {
  std::vector<Code> codes;
  std::ranges::transform(patterns, std::back_inserter(codes), &KnownPattern::code);
  return codes;
}

// Writes patterns that bind `x`, whose type is the same in all arms, or nothing.
class PatternWriter {
 public:
  PatternWriter(Generator& g, const Samples& values) : g_(g) {
    for (const Sample& value : values) collectSamples(value, pool_);
    const Type candidate = g.random.pick(pool_).type;
    if (has(candidate, kPlain) && g.random.percent(55)) bound_ = candidate;
  }

  const Type& boundType() const { return bound_; }

  bool canBind(const Sample& value) const {
    const auto partCanBind = [&](const Sample& part) { return canBind(part); };
    return value.type == bound_ ||
           (value.type->kind != Kind::String && std::ranges::any_of(value.parts, partCanBind));
  }

  Sample another(const Type& type) {
    for (;;) {
      if (const Sample& sample = g_.random.pick(pool_); sample.type == type) return sample;
    }
  }

  // One that mostly matches the value.
  KnownPattern around(const Sample& value, bool binds, int depth = 0) {
    KnownPattern first = single(value, binds, depth);
    const Sample other = another(value.type);
    if (!g_.random.percent(depth == 0 ? 35 : 15) || (binds && !canBind(other))) return first;
    const KnownPattern second = single(other, binds, depth);
    const Code choice = cat({first.code, " | ", second.code});
    return {depth == 0 ? choice : "(" + choice + ")", [first, second](const Sample& subject) {
              Ways ways = first.ways(subject);
              std::ranges::copy(second.ways(subject), std::back_inserter(ways));
              return ways;
            }};
  }

 private:
  KnownPattern single(const Sample& value, bool binds, int depth) {
    if (binds && value.type == bound_) return binding(value, depth);
    const Kind kind = value.type->kind;
    if (kind == Kind::Float || (!binds && depth > 0 && g_.random.percent(25 * depth + 15)))
      return patternThatTests("_", [](const Sample&) { return true; });
    if (kind == Kind::Array) return array(value, binds, depth);
    if (kind > Kind::String) return variant(value, binds, depth);
    if ((kind == Kind::Integer || kind == Kind::Char) && g_.random.percent(50)) return range(value);
    return patternThatTests(
        sourceOf(value), [value](const Sample& subject) { return compare(subject, value) == 0; });
  }

  KnownPattern binding(const Sample& value, int depth) {
    const KnownPattern inner = single(value, false, depth == 0 ? 0 : depth + 1);
    return {inner.code == "_" ? "x" : "x @ " + inner.code,
            [inner](const Sample& subject) { return Ways(inner.ways(subject).size(), subject); }};
  }

  KnownPattern range(const Sample& value) {
    Sample low = value;
    Sample high = another(value.type);
    if (high.number < low.number) std::swap(low, high);
    const bool isInclusive = low.number == high.number || g_.random.percent(60);
    return patternThatTests(
        cat({sourceOf(low), isInclusive ? "..=" : "..", sourceOf(high)}),
        [low, end = high.number + (isInclusive ? 1 : 0)](const Sample& subject) {
          return low.number <= subject.number && subject.number < end;
        });
  }

  std::vector<KnownPattern> aroundEach(const Samples& values, bool binds, int depth) {
    std::size_t binder = binds ? g_.random.below(values.size()) : values.size();
    while (binds && !canBind(values[binder])) binder = (binder + 1) % values.size();
    std::vector<KnownPattern> parts;
    while (parts.size() < values.size())
      parts.push_back(around(values[parts.size()], parts.size() == binder, depth + 1));
    return parts;
  }

  KnownPattern variant(const Sample& value, bool binds, int depth) {
    const Variant which = variantsOf(value.type)[static_cast<std::size_t>(value.number)];
    const std::vector<KnownPattern> parts = aroundEach(value.parts, binds, depth);
    std::vector<Code> codes = codesOf(parts);
    const auto blank = std::ranges::find(codes, "_");
    if (which.style == FieldStyle::Positional && blank != codes.end() && g_.random.percent(50)) {
      *blank = "..";
      codes.erase(blank + 1, std::find_if(blank + 1, codes.end(),
                                          [](const Code& code) { return code != "_"; }));
    }
    return {codes == std::vector<Code>{".."} ? which.path + "(..)"
                                             : withFields(which, which.path, codes),
            [parts, position = value.number](const Sample& subject) {
              return subject.number == position ? waysOfAll(parts, subject.parts) : Ways();
            }};
  }

  KnownPattern array(const Sample& value, bool binds, int depth) {
    const int length = static_cast<int>(value.parts.size());
    const int front = g_.random.between(0, std::min(length, 2));
    const int back = g_.random.between(0, std::min(length - front, 2));
    const auto ends = [front, back](Samples elements) {
      elements.erase(elements.begin() + front, elements.end() - back);
      return elements;
    };
    const auto partCanBind = [&](const Sample& part) { return canBind(part); };
    const bool hasRest = (length > 3 || g_.random.percent(65)) &&
                         (!binds || std::ranges::any_of(ends(value.parts), partCanBind));
    const std::vector<KnownPattern> parts =
        aroundEach(hasRest ? ends(value.parts) : value.parts, binds, depth);
    std::vector<Code> codes = codesOf(parts);
    if (hasRest) codes.insert(codes.begin() + front, "..");
    return {cat({"[", commaList(codes), "]"}), [parts, hasRest, ends](const Sample& subject) {
              const std::size_t count = subject.parts.size();
              if (hasRest ? count < parts.size() : count != parts.size()) return Ways();
              return waysOfAll(parts, hasRest ? ends(subject.parts) : subject.parts);
            }};
  }

  Generator& g_;
  Samples pool_;
  Type bound_;
};

// Keeps the ways that pass it.
KnownPattern withGuard(const KnownPattern& pattern, const KnownPattern& guard) {
  return {cat({pattern.code, " if ", guard.code}), [pattern, guard](const Sample& subject) {
            Ways ways = pattern.ways(subject);
            std::erase_if(ways, [&](const Sample& bound) { return guard.ways(bound).empty(); });
            return ways;
          }};
}

KnownPattern chooseGuard(Generator& g, PatternWriter& writer, bool binds) {
  const bool wanted = g.random.percent(50);
  if (!binds)
    return patternThatTests(wanted ? "black_box(true)" : "black_box(false)",
                            [wanted](const Sample&) { return wanted; });
  const Sample other = writer.another(writer.boundType());
  return patternThatTests(
      cat({wanted ? "x == " : "x != ", asOperand(sourceOf(other))}),
      [wanted, other](const Sample& x) { return (compare(x, other) == 0) == wanted; });
}

}  // namespace

Code matchProperty(Generator& g) {
  const bool isScalar = g.random.percent(30);
  const Type type = !isScalar              ? chooseSubjectType(g, kKnown)
                    : g.random.percent(80) ? anyIntegerType(g)
                                           : parseType("char");
  const Samples values = chooseSamples(g, type, kRowsOfMatchProperty);
  PatternWriter writer(g, values);
  const auto result = [&](std::size_t arm, const Code& bound) {
    const Code number = std::to_string(arm);
    return !writer.boundType() ? number
                               : tupleOf({number, bound.empty() ? "None" : "Some(" + bound + ")"});
  };

  std::vector<KnownPattern> patterns;
  Code arms;
  for (int count = g.random.between(1, isScalar ? 6 : 4); count > 0; --count) {
    const Sample& value = g.random.pick(values);
    const bool binds = writer.canBind(value) && g.random.percent(80);
    KnownPattern pattern = writer.around(value, binds);
    if (g.random.percent(25)) pattern = withGuard(pattern, chooseGuard(g, writer, binds));
    arms += cat({pattern.code, " => ", result(patterns.size(), binds ? "x" : ""), ",\n"});
    patterns.push_back(std::move(pattern));
  }
  arms += cat({"_ => ", result(patterns.size(), ""), ",\n"});

  Code rows;
  for (const Sample& value : values) {
    std::size_t arm = 0;
    Ways ways;
    while (arm < patterns.size() && (ways = patterns[arm].ways(value)).empty()) ++arm;
    const Code bound = !ways.empty() && ways.front().type ? sourceOf(ways.front()) : "";
    rows += tupleOf({sourceOf(value), result(arm, bound)}) + ",\n";
  }
  const Code answer =
      writer.boundType() ? cat({"(i64, Option<", writer.boundType()->name, ">)"}) : "i64";
  return addProperty(g, "prop_match",
                     cat({"let cases: [(", type->name, ", ", answer, ")] = [\n", rows, "];\n",
                          "for (value, answer) in cases {\n",
                          require("answer == match value " + braced(arms)), "}\n"}));
}

}  // namespace sprout::difftest::generate
