// Parts of arrays and text that are read, kept and changed while their sources are changed and
// dropped. The lengths lie on both sides of the one from which the runtime shares a part, and of
// the quarter below which it lets go of a source.

#include <span>

#include <fmt/core.h>

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// `Whole` is the type that is cut up, `make(n)` gives one of length `n`, and `poke` changes one.
constexpr std::string_view kArrayItems = R"(type Whole = [{0}];
fn item(n: i64) -> {0} {{ {1} }}
fn make(n: i64) -> Whole {{ (0..black_box(n)).map(item) }}
fn poke(whole: &mut Whole) {{ if !whole.is_empty() {{ whole[whole.len() / 2] = item(-1); }} }}
fn ends(whole: Whole) -> String {{ format!("{{}} {{:?}} {{:?}}", whole.len(), whole.first(), whole.last()) }}
fn peek(element: {0}, other: &mut Whole) {{ other = make(3); spent(element); }}
)";

constexpr std::string_view kTextItems = R"(type Whole = String;
fn make(n: i64) -> Whole { String::from_chars((0..black_box(n)).map(|i| (48 + i % 71) as u8 as char)) }
fn poke(whole: &mut Whole) { whole.pop(); whole.push('!'); }
fn ends(whole: Whole) -> String { format!("{} {:?} {:?}", whole.len(), whole.chars().first(), whole.chars().last()) }
)";

constexpr std::string_view kCommonItems = R"(fn look(whole: Whole) { print!("{} ", ends(whole)); }
fn size(whole: Whole) -> i64 { whole.len() }
fn look_after(whole: Whole, other: &mut Whole) { poke(&mut other); other = make(2); look(whole); }
fn tail(whole: Whole) -> Whole { whole[whole.len() / 8..] }
)";

// In these, `{0}` and `{1}` are different variables, and `{2}` is a part of `{0}`.
constexpr std::string_view kSteps[] = {
    "{1} = {2};",
    "{1} = {2};",
    "{0} = {2};",
    "{0} = tail({0});",
    "{0} = make(length);",
    "poke(&mut {0});",
    "kept.push({2});",
    "kept.pop();",
    "look({2});",
    "spent(size({2}) + size(tail({2})));",
    "spent({2} == {1});",
    "look_after({2}, &mut {1});",
    "look_after({2}, &mut {0});",
    "{{ let part = {2}; poke(&mut {0}); look(part); }}",
    "{{ let part = {2}; poke(&mut {1}); look(part); spent(size({0})); }}",
    "{{ let part = {2}; {1} = make(1); kept.clear(); look(part); spent(size({0})); }}",
    "{{ let part = {2}; for _ in 0..2 {{ look(part); {0} = make(length); }} }}",
    "{{ let part = Some({2}).filter(|p| p.len() % 2 == 0); {1} = part.unwrap_or({1}); }}",
    "{{ let mut part = {2}; poke(&mut part); look(part); }}",
    "{{ let part = {2}; let later = || size(part); {0} = make(4); spent(later()); }}",
};

constexpr std::string_view kArraySteps[] = {
    "{0}.extend({2});",
    "{0}.insert({0}.len() / 9, item(-2));",
    "if !{0}.is_empty() {{ spent({0}.remove({0}.len() / 9)); }}",
    "{1} = {0}.split_off({0}.len() / 5);",
    "if let [first, rest @ ..] = {0} {{ {0} = rest; spent(first); }}",
    "if !{0}.is_empty() {{ peek({0}[0], &mut {1}); }}",
    "match {0} {{ [first, ..] if {{ {1} = make(5); true }} => spent(first), _ => {{}} }}",
    "for x in {2} {{ {1} = make(2); spent(x); break; }}",
    "for run in {0}.chunks(length / 2) {{ poke(&mut {1}); look(run); }}",
    "spent({0}.windows(2).count(|pair| pair[0] == pair[1]));",
};

constexpr std::string_view kTextSteps[] = {
    "{0}.push_str({2});",
    "{1} += {2};",
    "{1} = {2}.trim();",
    "spent({2}.starts_with(\"01\"));",
    "if let Some((_, rest)) = {0}.split_once(\"3\") {{ {0} = rest; }}",
};

Code choosePart(Generator& g, std::string_view whole) {
  const char* range = g.random.oneOf({"..", "{0}.len() / 9..", "..{0}.len() / 2", "..{0}.len() / 5",
                                      "{0}.len() * 3 / 4..", "{0}.len() / 3..{0}.len() / 2"});
  return cat({whole, "[", fmt::format(fmt::runtime(range), whole), "]"});
}

Code choosePartStep(Generator& g, bool isText) {
  const std::string_view names[] = {"a", "b", "c"};
  const int first = g.random.between(0, 2);
  const std::string_view other = names[(first + g.random.between(1, 2)) % 3];
  using Steps = std::span<const std::string_view>;
  const Steps steps = g.random.percent(65) ? Steps(kSteps)
                      : isText             ? Steps(kTextSteps)
                                           : Steps(kArraySteps);
  return fmt::format(fmt::runtime(steps[g.random.below(steps.size())]), names[first], other,
                     choosePart(g, names[first]));
}

}  // namespace

Code partStress(Generator& g) {
  const auto [type, value] = g.random.oneOf<std::pair<const char*, const char*>>(
      {{"i64", "n"},
       {"String", "n.show()"},
       {"[i64]", "[n; 2]"},
       {"(i64, String, i64, i64, i64)", "(n, n.show(), 1, 2, n)"},
       {"(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64)", "(n, 1, 2, 3, 4, 5, 6, 7, 8, n)"}});
  const bool isText = g.random.percent(30);
  Code body = cat({isText ? Code(kTextItems) : fmt::format(kArrayItems, type, value), kCommonItems,
                   "let mut a = make(length);\nlet mut b = a[1..];\nlet mut c = b[..length / 5];\n",
                   "let mut kept: [Whole] = [];\nfor _ in 0..2 {\n"});
  for (int steps = g.random.between(4, 12); steps > 0; --steps)
    body += choosePartStep(g, isText) + "\n";
  const Code name = g.items.freshName("parts");
  g.items.add(cat({"fn ", name, "(length: i64) {\n", body,
                   "}\nfor whole in kept.concat([a, b, c]) { look(whole); }\n}"}));
  const int length = g.random.oneOf({6, 29, 40, 160}) * (isText ? 8 : 1);
  return cat({name, "(black_box(", decimal(length), "));\n"});
}

}  // namespace sprout::difftest::generate
