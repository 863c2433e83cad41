#include "difftest/generate/rules/rules.h"

#include <fmt/core.h>

#include "difftest/generate/model/types.h"
#include "difftest/generate/samples/literals.h"

namespace sprout::difftest::generate {
namespace {

// The item lies in `outer::inner`.
Code visibilityCase(Random& random) {
  const auto [item, use] = random.oneOf<std::pair<const char*, const char*>>({
      {"{0}fn item() {{}}", "fn user() {{ {0}::item(); }}"},
      {"{0}fn item() {{}}", "mod user {{ use super::{0}::item; }}"},
      {"{0}const ITEM: i64 = 1;", "fn user() -> i64 {{ {0}::ITEM }}"},
      {"{0}enum Item {{ A }}", "fn user() {{ {0}::Item::A; }}"},
      {"{0}type Item = i64;", "fn user(_: {0}::Item) {{}}"},
      {"{0}trait Item {{}}", "fn user<T: {0}::Item>(_: T) {{}}"},
      {"{0}mod item {{ pub fn f() {{}} }}", "fn user() {{ {0}::item::f(); }}"},
      {"{0}use std::hint::black_box as item;", "fn user() {{ {0}::item(1); }}"},
      {"pub struct S {{ {0}n: i64 }}", "fn user(s: {0}::S) -> i64 {{ s.n }}"},
      {"pub struct S {{ {0}n: i64 }}", "fn user() {{ {0}::S {{ n: 1 }}; }}"},
      {"pub struct S {{ {0}n: i64 }}", "fn user({0}::S {{ n: _ }}: {0}::S) {{}}"},
      {"pub struct S {{ pub m: i64, {0}n: i64 }}",
       "fn user(s: {0}::S) {{ {0}::S {{ m: 1, ..s }}; }}"},
      {"pub struct S(pub i64, {0}i64);", "fn user() {{ {0}::S(1, 2); }}"},
      {"pub struct S(pub i64, {0}i64);", "fn user(s: &mut {0}::S) {{ s.1 = 2; }}"},
      {"pub struct S; impl S {{ {0}fn item(self) {{}} }}", "fn user(s: {0}::S) {{ s.item(); }}"},
      {"pub struct S; impl S {{ {0}const N: i64 = 1; }}", "fn user() -> i64 {{ {0}::S::N }}"},
  });
  // Both count the modules that lie between the item and what may see it.
  const int reach = random.between(0, 3);
  const int distance = random.between(0, 2);
  constexpr const char* kVisibilities[] = {"", "pub(super) ", "pub(crate) ", "pub "};
  constexpr const char* kPaths[] = {"here", "inner", "outer::inner"};
  const Code user = judged(distance <= reach, fmt::format(fmt::runtime(use), kPaths[distance]));
  return cat({"mod outer {\npub mod inner {\nuse super::inner as here;\n",
              fmt::format(fmt::runtime(item), kVisibilities[reach]), "\n",
              distance == 0 ? user : "", "}\n", distance == 1 ? user : "", "}\n",
              distance == 2 ? user : ""});
}

Code literalCase(Random& random) {
  const Type type = parseType(random.oneOf({"i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"}));
  const bool isLow = has(type, kSigned) && random.percent(50);
  const int excess = random.between(0, 1);
  const Integer size = (isLow ? -minimumOf(type) : maximumOf(type)) + excess;
  const Code literal = cat(
      {isLow ? "-" : "", fmt::format(fmt::runtime(random.oneOf({"{}", "{:#x}", "{:#b}"})), size)});
  const char* use = random.oneOf({"fn case() -> {0} {{ {1} }}", "fn case() {{ let _ = {1}{0}; }}",
                                  "const CASE: [{0}] = [1, {1}];",
                                  "fn case(n: {0}) {{ let late = {1}; let _ = n == late; }}",
                                  "fn case(n: {0}) -> bool {{ matches!(n, {1}) }}"});
  return judged(excess == 0, fmt::format(fmt::runtime(use), type->name, literal));
}

// Lists whose lengths must agree.
Code countCase(Random& random) {
  const int wanted = random.between(1, 3);
  const int given = std::max(wanted + random.between(-1, 1), 1);
  const auto list = [](const char* element, int count) {
    Code code;
    for (int i = 0; i < count; ++i) code += fmt::format(fmt::runtime(element), i) + ", ";
    return code;
  };
  struct Form {
    const char* text;
    const char* declared;
    const char* used;
  };
  const Form form = random.oneOf<Form>({
      {"fn f({0}) {{}} fn case() {{ f({1}); }}", "_: i64", "1"},
      {"fn case(f: fn({0})) {{ f({1}); }}", "i64", "1"},
      {"fn case() -> fn({0}) {{ |{1}| () }}", "i64", "_"},
      {"enum E {{ V({0}) }} fn case() {{ E::V({1}); }}", "i64", "1"},
      {"struct S({0}); fn case(S({1}): S) {{}}", "i64", "_"},
      {"struct S {{ {0} }} fn case() {{ S {{ {1} }}; }}", "f{}: i64", "f{}: 1"},
      {"struct S {{ {0} }} fn case(S {{ {1} }}: S) {{}}", "f{}: i64", "f{}: _"},
      {"fn case(t: ({0})) {{ let ({1}) = t; }}", "i64", "_"},
      {"fn f<{0}>() {{}} fn case() {{ f::<{1}>(); }}", "T{}", "i64"},
      {"trait R {{ fn f({0}); }} impl R for u8 {{ fn f({1}) {{}} }}", "a{}: i64", "_: i64"},
      {"fn case() {{ print!(\"{0}\", {1}); }}", "{{}}", "1"},
  });
  return judged(wanted == given, fmt::format(fmt::runtime(form.text), list(form.declared, wanted),
                                             list(form.used, given)));
}

// A jump may leave loops and blocks, but no closure or function.
Code jumpCase(Random& random) {
  const auto [around, isTransparent] = random.oneOf<std::pair<const char*, bool>>(
      {{"if c {{ {} }}", true},
       {"for _ in 0..2 {{ {} }}", true},
       {"match c {{ true => {{ {} }} _ => {{}} }}", true},
       {"let _ = || {{ {} }};", false},
       {"let _ = || loop {{ {} }};", false},
       {"fn inner() {{ loop {{ {} }} }}", false}});
  const auto [target, jump, fits] = random.oneOf<std::tuple<const char*, const char*, bool>>(
      {{"loop ", "break 'l1;", true},
       {"while c ", "continue 'l1;", true},
       {"", "break 'l1;", true},
       {"", "continue 'l1;", false},
       {"while c ", "break 'l1 ();", false},
       {"loop ", "break 'l2;", false}});
  return cat({"fn case(c: bool) {\n'l1: ", target, "{\n",
              judged(isTransparent && fits, fmt::format(fmt::runtime(around), jump)), "}\n}\n"});
}

}  // namespace

Code judged(bool isValid, std::string_view line) {
  return cat({line, isValid ? "\n" : " //~ error\n"});
}

Code ruleCase(Random& random) {
  return random.oneOf({typeAgreementCase, typeAgreementCase, typeAgreementCase, boundCase,
                       boundCase, operandCase, coverageCase, coverageCase, coverageCase,
                       overlapCase, overlapCase, mutabilityCase, moveCase, moveCase, visibilityCase,
                       literalCase, countCase, jumpCase, lateAssignmentCase})(random);
}

}  // namespace sprout::difftest::generate
