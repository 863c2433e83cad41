// A loop whose indices reach both ends of a row, or whose sums reach the end of i64. An optimiser
// that checks them before the loop has no room to be one out.

#include <algorithm>

#include "difftest/generate/boundaries/boundaries.h"

namespace sprout::difftest::generate {
namespace {

// What `past` moves by one.
enum class Edge : std::uint8_t { Length, First, Last, BaseUp, BaseDown, Limit };

// Of `i` and `k`. It just fits in the last round if `k` is the limit.
struct TightValue {
  const char* code;
  Integer limit;
  const char* wayOver;
};

class TightLoop {
 public:
  explicit TightLoop(Generator& g) : g_(g) {}

  Code write() {
    const TightValue value = chooseValue();
    const int length = std::abs(slope_) * (last_ - first_) + 1;
    const int offset = -std::min(slope_ * first_, slope_ * last_);
    const Code first = hidden(moved(Edge::First, first_, " - "));
    const Code last = hidden(moved(Edge::Last, last_, " + "));
    const Code base = hidden(edge_ == Edge::BaseUp ? moved(edge_, offset, " + ")
                                                   : moved(Edge::BaseDown, offset, " - "));
    const Code k = edge_ == Edge::Limit ? moved(edge_, value.limit, value.wayOver) : "3";
    return cat({"let mut row = [1; ", moved(Edge::Length, length, " - "), "];\n",
                "let (first, last) = ", tupleOf({first, last}), ";\n",
                "let (base, k) = ", tupleOf({base, k}), ";\n", "let (mut other, slope) = ([0; 2], ",
                hidden(decimal(slope_)), ");\n", loop(access(value.code)),
                "println!(\"{row} {other}\");\n", require("!past")});
  }

 private:
  Code moved(Edge which, Integer number, const char* way) const {
    return edge_ == which ? cat({decimal(number), way, "past as i64"}) : decimal(number);
  }

  Code hidden(const Code& number) {
    return g_.random.percent(50) ? "black_box(" + number + ")" : number;
  }

  TightValue chooseValue() {
    return g_.random.oneOf<TightValue>({
        {"i * k", INT64_MAX / last_, " + "},
        {"k * i * i", INT64_MAX / last_ / last_, " + "},
        {"i * k", INT64_MIN / last_, " - "},
        {"i + k", INT64_MAX - last_, " + "},
        {"k - i", INT64_MIN + last_, " - "},
        {"i - k", last_ - INT64_MAX, " - "},
    });
  }

  Code access(const Code& value) {
    const Code scaled =
        std::abs(slope_) == 1 ? "i" : g_.random.oneOf({"2 * i", "i * 2", "(i + i)"});
    const Code index =
        g_.random.percent(30)
            ? g_.random.oneOf({"base + i * slope", "slope * i + base", "base - i * -slope"})
        : slope_ < 0 ? "base - " + scaled
                     : g_.random.oneOf<Code>({scaled + " + base", "base + " + scaled});
    const Code place = cat({"row[", index, "]"});
    return g_.random.oneOf<Code>({cat({place, " = ", value, ";\n"}),
                                  cat({place, " ^= ", value, ";\n"}),
                                  cat({"other[1] ^= ", place, " ^ ", value, ";\n"})});
  }

  Code loop(const Code& body) {
    if (g_.random.percent(20))
      return cat({"let mut i = first;\nwhile i <= last {\n", body, "i += 1;\n}\n"});
    const char* range = g_.random.oneOf({"first..last + 1", "first..last + 1", "first..=last",
                                         "first..=last", "(first..last + 1).rev()"});
    return cat({"for i in ", range, " ", braced(body), "\n"});
  }

  Generator& g_;
  int first_ = g_.random.oneOf({0, 0, 1, 2});
  int last_ = first_ + g_.random.oneOf({2, 3, 4, 8, 33});
  int slope_ = g_.random.oneOf({1, 1, 1, -1, -1, 2, -2});
  Edge edge_ = g_.random.oneOf({Edge::Length, Edge::First, Edge::Last, Edge::BaseUp, Edge::BaseDown,
                                Edge::Limit, Edge::Limit});
};

}  // namespace

Code tightLoop(Generator& g) { return TightLoop(g).write(); }

}  // namespace sprout::difftest::generate
