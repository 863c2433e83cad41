// Rule cases on places: which overlap, which may be changed, and which still hold their value.

#include <algorithm>

#include <fmt/core.h>

#include "difftest/generate/rules/rules.h"

namespace sprout::difftest::generate {
namespace {

// `x` and `y` are of this type.
constexpr const char* kNested = "((i64, [i64]), [(i64, i64)], i64)";

Code choosePlace(Random& random) {
  return cat(
      {random.oneOf({"x", "x", "y"}), random.oneOf({"", ".0", ".0.0", ".0.1", ".0.1[0]", ".0.1[1]",
                                                    ".1", ".1[0].0", ".1[1].1", ".2", ".2"})});
}

// Only the fields before the first index can keep two places apart.
bool overlap(const Code& a, const Code& b) {
  const Code first = a.substr(0, a.find('['));
  const Code second = b.substr(0, b.find('['));
  return first.starts_with(second) || second.starts_with(first);
}

// At most one pair overlaps, so that there is at most one error.
Code lendingCall(Random& random) {
  std::vector<Code> places;
  std::ptrdiff_t overlaps = 0;
  for (int attempts = random.between(2, 7); attempts > 0; --attempts) {
    const Code place = choosePlace(random);
    const auto more =
        std::ranges::count_if(places, [&](const Code& other) { return overlap(place, other); });
    if (overlaps + more > 1) continue;
    overlaps += more;
    places.push_back(place);
  }
  random.shuffle(places);
  Code generics;
  Code parameters;
  Code arguments;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const bool addsCopy = random.percent(25);
    generics += fmt::format("T{}, ", i);
    parameters += fmt::format("{1}_p{0}: &mut T{0}, ", i, addsCopy ? "_: i64, " : "");
    arguments += cat({addsCopy ? "x.2, " : "", "&mut ", places[i], ", "});
  }
  return cat({"fn take<", generics, ">(", parameters, ") {}\n",
              judged(overlaps == 0, "take(" + arguments + ");")});
}

Code useDuringLoan(Random& random) {
  const auto [open, close] = random.oneOf<std::pair<const char*, const char*>>(
      {{"let lent = &mut {};\n", "let _ = lent;\n"},
       {"let lent = &mut {};\nlet again = &mut lent;\n", "let _ = again;\n"},
       {"let lent = &mut {};\nfor _ in 0..2 {{\nlet _ = lent;\n", "}\n"},
       {"match &mut {} {{\nlent => {{\n", "let _ = lent;\n}\n}\n"},
       {"for _lent in &mut {} {{\n", "}\n"}});
  const Code lent = open[0] == 'f' ? random.oneOf({"x.1", "x.0.1"}) : choosePlace(random);
  const Code used = choosePlace(random);
  const char* use =
      random.oneOf({"let _copy = {};", "{} = todo!();", "replace(&mut {}, todo!());"});
  const Code line = fmt::format(fmt::runtime(use), used);
  if (close[0] == 'l' && random.percent(15))
    return cat({fmt::format(fmt::runtime(open), lent), close, line, "\n"});
  return cat({fmt::format(fmt::runtime(open), lent), judged(!overlap(lent, used), line), close});
}

}  // namespace

Code overlapCase(Random& random) {
  return cat({"fn case(mut x: ", kNested, ", y: &mut ", kNested, ") ",
              braced(random.percent(50) ? lendingCall(random) : useDuringLoan(random)), "\n"});
}

Code mutabilityCase(Random& random) {
  struct Binding {
    const char* open;  // `{0}` is `mut ` or nothing, and `{1}` is `&mut ` or nothing.
    const char* close;
  };
  const Binding binding = random.oneOf<Binding>({
      {"let {0}x = v;", ""},
      {"let mut x = v; let {0}x = x;", ""},
      {"let (_, {0}x) = (1, v);", ""},
      {"let Some({0}x) = Some(v) else {{ return }};", ""},
      {"for {0}x in [v] {{", "}"},
      {"let mut all = [v]; for x in {1}all {{", "}"},
      {"if let [{0}x @ (_, _), ..] = [v] {{", "}"},
      {"let mut held = Some(v); if let Some(x) = {1}held {{", "}"},
      {"let _ = |{0}x: (i64, [i64])| {{", "};"},
      {"fn inner(x: {1}(i64, [i64])) {{", "}"},
  });
  const bool isMutable = random.percent(50);
  const bool isCaptured = isMutable && random.percent(30);
  const Code change =
      random.oneOf({"x = (1, []);", "x.0 += 1;", "x.1[0] = 1;", "x.1.push(1);",
                    "(_, x.0) = (1, 2);", "replace(&mut x.0, 1);", "let n = &mut x.0; n += 1;",
                    "for n in &mut x.1 { n += 1; }", "if let [n] = &mut x.1 { n += 1; }"});
  return cat(
      {"fn case(v: (i64, [i64])) {\n",
       fmt::format(fmt::runtime(binding.open), isMutable ? "mut " : "", isMutable ? "&mut " : ""),
       "\n",
       judged(isMutable && !isCaptured, isCaptured ? "let _ = || { " + change + " };" : change),
       binding.close, "\n}\n"});
}

Code lateAssignmentCase(Random& random) {
  struct Path {
    const char* code;
    bool assignsAlways;
    bool mayAssign;
  };
  const Path path = random.oneOf<Path>({
      {"", false, false},
      {"x = 1;", true, true},
      {"(x, _) = (1, 2);", true, true},
      {"if c { x = 1; }", false, true},
      {"if c { x = 1; } else { x = 2; }", true, true},
      {"if c { x = 1; } else { return; }", true, true},
      {"if c { x = 1; return; }", false, false},
      {"match c { true => x = 1, false => panic!() }", true, true},
      {"loop { if c { x = 1; break; } }", true, true},
      {"while c { x = 1; break; }", false, true},
      {"for _ in 0..2 { x = 1; return; }", false, false},
      {"'l1: { if c { break 'l1; } x = 1; }", false, true},
      {"let _ = c && { x = 1; c };", false, true},
      {"if c && { x = 1; c } {} else { return; }", true, true},
      {"if c || { x = 1; c } { return; }", true, true},
      {"let true = c else { x = 1; return; };", false, false},
  });
  const bool isMutable = random.percent(30);
  const auto [last, isAllowed] = random.oneOf<std::pair<const char*, bool>>({
      {"let _copy = x;", path.assignsAlways},
      {"let _ = || x;", path.assignsAlways},
      {isMutable ? "x += 1;" : "let _ = x + 1;", path.assignsAlways},
      {"x = 3;", !path.mayAssign || isMutable},
      {"while c { x = 3; }", isMutable},
  });
  return cat({"fn case(c: bool) {\nlet ", isMutable ? "mut " : "", "x: i64;\n", path.code, "\n",
              judged(isAllowed, last), "}\n"});
}

Code moveCase(Random& random) {
  const auto chooseMove = [&] {
    return random.oneOf({"take(x);", "let _kept = x;", "take((1, x));", "take([x]);",
                         "take(Some(x));", "match x { _bound => {} }",
                         "take(if c { x } else { make() });"});
  };
  // Each says whether, with a move in it, the variable may be empty afterwards.
  const auto [path, empties] = random.oneOf<std::pair<const char*, bool>>({
      {"{}", true},
      {"if c {{ {} }}", true},
      {"if c {{}} else {{ {} }}", true},
      {"if c {{ {} return; }}", false},
      {"if c {{ {} panic!(); }}", false},
      {"if c {{ {} x = make(); }}", false},
      {"{} if c {{ x = make(); }}", true},
      {"{} if c {{ x = make(); }} else {{ x = make(); }}", false},
      {"{} while c {{ x = make(); }}", true},
      {"{} loop {{ x = make(); if c {{ break; }} }}", false},
      {"while c {{ {} x = make(); }}", false},
      {"while c {{ {} if c {{ break; }} x = make(); }}", true},
      {"'l1: {{ {} if c {{ break 'l1; }} x = make(); }}", true},
      {"let _ = c && {{ {} true }};", true},
      {"match c {{ true if {{ {} c }} => x = make(), _ => {{}} }}", true},
      {"let true = c else {{ {} return; }};", false},
  });
  const Code first = fmt::format(fmt::runtime(path), chooseMove());
  const auto [again, repeats] = random.oneOf<std::pair<const char*, bool>>(
      {{"{}", false},
       {"if c {{ {} }}", false},
       {"loop {{ {} break; }}", false},
       {"while c {{ {} }}", true},
       {"while c {{ {} if c {{ continue; }} x = make(); }}", true}});
  const bool isMoveOnly = random.percent(85);
  return cat(
      {"fn take<T: ?Copy>(_: T) {}\nfn case<T", isMoveOnly ? ": ?Copy" : "",
       ">(mut x: T, make: fn() -> T, c: bool) {\n", first, "\n",
       judged(!isMoveOnly || !(empties || repeats), fmt::format(fmt::runtime(again), chooseMove())),
       "}\n"});
}

}  // namespace sprout::difftest::generate
