// Long loops of checked arithmetic over arrays, with totals and pushes, which the backend runs with
// vectors wherever the numbers are too small to overflow. One element may be far larger than the
// rest, so that the loop must fall back to its checks in the middle.

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// The function has the arrays `xs`, `ys` and `out`, all longer than `n`, the array `made`, the
// short array `few`, and the numbers `k`, `total` and `best`. Its loops have `i`.
class CheckedSweep {
 public:
  CheckedSweep(Generator& g, Overrun overrun) : g_(g), overrun_(overrun) {}

  Code write() {
    const Code name = g_.items.freshName("sweep");
    g_.items.add(cat({"fn ",
                      name,
                      "(xs: [",
                      type_,
                      "], ys: [",
                      type_,
                      "], k: ",
                      type_,
                      ", n: i64) -> (",
                      type_,
                      ", ",
                      type_,
                      ", u64) {\nlet (mut out, mut made) = (",
                      g_.random.oneOf({"ys", "[k; n + 1]"}),
                      ", [k]);\nlet mut few = ",
                      g_.random.oneOf({"[k; 3]", "[k, 1, 2]"}),
                      ";\nlet (mut total, mut best) = (k, k);\nfor round in 0..2 {\n",
                      loop(),
                      "few[round] ^= best;\n",
                      g_.random.percent(25) ? "made = few;\n" : "",
                      "}\nlet mut sum = few[n % 3] as u64;\n",
                      "for x in out.concat(made) { sum = sum.wrapping_mul(31) ^ x as u64; }\n",
                      "(total, best, sum)\n}"}));
    const Code length = decimal(g_.random.nearPowerOfTwo(6, 8));
    const Code xs = g_.items.freshName("numbers");
    return cat({"let mut ", xs, " = ", numbers(length), ";\n", outlier(xs, length),
                "println!(\"{}\", ", name, "(", xs, ", ", numbers(length), ", black_box(3), ",
                "black_box(", length, ")));\n"});
  }

 private:
  Code numbers(const Code& length) {
    return cat({"(0..=", length, ").map(|i| (i * ", decimal(g_.random.between(1, 99)), " % 23",
                isSigned_ ? " - 9" : "", ") as ", type_, ")"});
  }

  // No iteration reads it more than a few times, so only a boundary test makes it overflow.
  Code outlier(const Code& xs, const Code& length) {
    const Code place = cat({xs, "[", length, " / ", decimal(g_.random.between(2, 9)), "] = "});
    if (overrun_ == Overrun::Yes) {
      return cat({"if past as i64 != 0 { ", place, type_,
                  isSigned_ && g_.random.percent(40) ? "::MIN" : "::MAX", "; }\n"});
    }
    return g_.random.percent(40) ? cat({place, type_, "::MAX / 512;\n"}) : "";
  }

  Code operand() {
    return g_.random.oneOf<Code>({"xs[i]", "xs[i]", "xs[n - i]", "ys[i]", "ys[i + 1]", "k",
                                  "(out[i] & 15)", "(out[i + 1] % 8)", "(i as " + type_ + ")",
                                  "((xs[i] > k) as " + type_ + ")",
                                  "(xs[i] as u8 as " + type_ + ")"});
  }

  Code value() {
    Code left = operand();
    switch (g_.random.between(0, 5)) {
      case 0: return cat({left, " + ", operand()});
      case 1: return cat({left, g_.random.oneOf({" * 4", " * k", " / 4", " >> 1"})});
      case 2: return cat({left, g_.random.oneOf({".min(", ".max("}), operand(), ")"});
      case 3: return isSigned_ ? cat({"(", left, " - ", operand(), ").abs()"}) : left;
      case 4: return isSigned_ ? "-" + left : left;
      default: return left;
    }
  }

  Code statement() {
    const Code start =
        g_.random.oneOf<Code>({"total += ", isSigned_ ? "total -= " : "total += ", "out[i] = ",
                               "out[i] += ", "made.push(", "best = best.max("});
    const Code line = cat({start, value(), start.ends_with('(') ? ");" : ";"});
    if (g_.random.percent(80)) return line + "\n";
    return cat({"if ", operand(), " > k ", bracedValue(line), "\n"});
  }

  Code loop() {
    Code body;
    for (int count = g_.random.between(1, 3); count > 0; --count) body += statement();
    return cat({"for i in ", g_.random.oneOf({"0..n", "0..n", "1..=n - 1", "(0..n).rev()"}), " ",
                braced(body), "\n"});
  }

  Generator& g_;
  Overrun overrun_;
  Code type_ = g_.random.oneOf({"i64", "i64", "i32", "i32", "u32", "u64"});
  bool isSigned_ = type_.starts_with('i');
};

}  // namespace

Code checkedSweep(Generator& g, Overrun overrun) { return CheckedSweep(g, overrun).write(); }

}  // namespace sprout::difftest::generate
