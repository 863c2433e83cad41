#include "difftest/generate/samples/sample.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sprout::difftest::generate {
namespace {

constexpr char32_t kAlphabet[] = {'a',  'a',  'a',  'b',   'b',   'z',    'A',    'Z',
                                  '0',  '7',  ' ',  ' ',   ',',   '-',    '\n',   '\r',
                                  '\t', '"',  '\'', '\\',  '\\',  '\0',   0x1b,   0x7f,
                                  0x80, 0xa0, 0xe9, 0x7ff, 0x800, 0x2003, 0xffff, 0x1f331};
constexpr int kLeastCountWithEdges = 8;
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();
// Ties, the ends of the integer types, and where floats change their notation or lose digits.
constexpr double kMagnitudes[] = {0,      0,          0.1,    0.5,    1,     1.5,
                                  2.5,    0.49999997, 127.5,  255.9,  65536, 0x1p24,
                                  0x1p31, 0x1p32,     1e-4,   1.5e-7, 1e-40, 16777217.0,
                                  0x1p53, 0x1p63,     0x1p64, 1e16,   3e38,  kInfinity};

double chooseReal(Generator& g, const Type& type) {
  if (g.random.percent(14)) return kNan;
  double real = g.random.percent(70) ? g.random.pick(kMagnitudes) : g.random.between(1, 999) / 8.0;
  if (g.random.percent(10)) real /= 3;
  if (g.random.percent(12)) real = std::nextafter(real, g.random.oneOf({0.0, kInfinity}));
  if (g.random.percent(12)) {
    const double digits = static_cast<double>(g.random.next() >> g.random.below(64));
    real = std::ldexp(digits, g.random.oneOf({-1100, -170, -70, -60, -20, -10, 60, 950}));
  }
  if (g.random.percent(35)) real = -real;
  return type->name == "f32" ? static_cast<float>(real) : real;
}

Type partTypeOf(const Type& sequence) {
  return sequence->kind == Kind::String ? parseType("char") : sequence->arguments.front();
}

bool isSequence(const Type& type) {
  return type->kind == Kind::String || type->kind == Kind::Array;
}

// Runtimes treat short and long sequences of bytes in different ways.
int chooseLength(Generator& g, const Type& type, int depth) {
  const bool isText = type->kind == Kind::String;
  if (depth <= 0 && !has(type, kNoRecursion)) return 0;
  if (depth >= 2 && isText && g.random.percent(30)) return g.random.between(6, 36);
  const bool isFlat = partTypeOf(type)->kind <= Kind::Char;
  return g.random.between(0, depth >= 2 && isFlat ? 6 : depth >= 3 ? 4 : 2);
}

Sample chooseSequence(Generator& g, const Type& type, int depth) {
  Sample sequence{type};
  const int length = chooseLength(g, type, depth);
  while (std::ssize(sequence.parts) < length) {
    const bool repeats = !sequence.parts.empty() && g.random.percent(length > 6 ? 85 : 30);
    Sample part =
        repeats ? g.random.pick(sequence.parts) : chooseSample(g, partTypeOf(type), depth - 1);
    if (length > 6 && !repeats) part.number = g.random.between('a', 'e');
    sequence.parts.push_back(std::move(part));
  }
  return sequence;
}

Sample chooseOfVariant(Generator& g, const Type& type, std::size_t position, int depth) {
  Sample sample{type, position};
  const std::vector<Variant> variants = variantsOf(type);
  for (const Type& field : variants[position].fields)
    sample.parts.push_back(chooseSample(g, field, depth - 1));
  return sample;
}

// Faults often need two of these together, which chance would seldom bring about.
Samples edgesOf(const Type& type) {
  if (type->kind == Kind::Float)
    return {{type, 0, 0.0}, {type, 0, -0.0}, {type, 0, kNan}, {type, 0, -kInfinity}};
  if (type->kind != Kind::Integer) return {};
  return {{type, minimumOf(type)},
          {type, maximumOf(type)},
          {type, has(type, kSigned) ? -1 : 1},
          {type, has(type, kSigned) ? 0 : 2}};
}

void changeOnePlace(Generator& g, Sample& sample, int depth) {
  Samples& parts = sample.parts;
  if (isSequence(sample.type) && g.random.percent(40)) {
    if (parts.empty() || g.random.percent(40)) {
      parts.push_back(chooseSample(g, partTypeOf(sample.type), 0));
    } else {
      parts.erase(g.random.percent(70) ? parts.end() - 1 : parts.begin());
    }
  } else if (!parts.empty()) {
    changeOnePlace(g, g.random.pick(parts), depth - 1);
  } else if (sample.type->kind == Kind::Integer && g.random.percent(60)) {
    sample.number += sample.number == maximumOf(sample.type) ? -1 : 1;
  } else {
    sample = chooseSample(g, sample.type, depth);
  }
}

}  // namespace

Sample chooseSample(Generator& g, const Type& type, int depth) {
  switch (type->kind) {
    case Kind::Integer:
      return {type, !g.style().avoidsEdges && g.random.percent(45) ? chooseEdge(g, type)
                                                                   : chooseInteger(g, type)};
    case Kind::Float: return {.type = type, .real = chooseReal(g, type)};
    case Kind::Bool: return {type, g.random.between(0, 1)};
    case Kind::Char: return {type, g.random.pick(kAlphabet)};
    case Kind::String:
    case Kind::Array: return chooseSequence(g, type, depth);
    case Kind::Tuple: return chooseOfVariant(g, type, 0, depth);
    default: break;
  }
  const Data& data = *type->data;
  const bool mustEnd = depth <= 0 && !has(type, kNoRecursion);
  std::size_t position = mustEnd ? data.endVariant : g.random.below(data.variants.size());
  if (!mustEnd && is(type, "Option") && g.random.percent(60)) position = 1;
  return chooseOfVariant(g, type, position, depth);
}

Samples chooseSamples(Generator& g, const Type& type, int count) {
  Samples samples = count >= kLeastCountWithEdges ? edgesOf(type) : Samples();
  samples.push_back(chooseSample(g, type));
  while (std::ssize(samples) < count) {
    const bool isNear = g.random.percent(type->kind <= Kind::Char ? 20 : 55);
    Sample next = isNear ? g.random.pick(samples) : chooseSample(g, type);
    if (isNear) changeOnePlace(g, next, 3);
    samples.push_back(std::move(next));
  }
  return samples;
}

std::weak_ordering compare(const Sample& a, const Sample& b) {
  if (a.number != b.number) return a.number <=> b.number;
  if (std::isnan(a.real) || std::isnan(b.real)) return std::isnan(a.real) <=> std::isnan(b.real);
  if (a.real != b.real)
    return a.real < b.real ? std::weak_ordering::less : std::weak_ordering::greater;
  return std::lexicographical_compare_three_way(a.parts.begin(), a.parts.end(), b.parts.begin(),
                                                b.parts.end(), compare);
}

void collectSamples(const Sample& sample, Samples& all) {
  all.push_back(sample);
  if (sample.type->kind == Kind::String) return;
  for (const Sample& part : sample.parts) collectSamples(part, all);
}

}  // namespace sprout::difftest::generate
