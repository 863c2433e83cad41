#include <random>

#include <gtest/gtest.h>

#include "frontend/syntax/format/formatter.h"
#include "frontend/tests/parsed.h"

namespace sprout::syntax {
namespace {

std::string formatted(const std::string& text, Density density = Density::Standard) {
  SourceMap sources;
  Diagnostics diagnostics;
  return formatFile(sources, sources.add("a.spr", text), diagnostics, density).value_or("refused");
}

// Without their spaces.
std::vector<std::string> commentsOf(const std::string& text) {
  Diagnostics none;
  std::vector<std::string> comments;
  for (const Span span : lex({"", text, 0}, none).comments) {
    comments.push_back(text.substr(span.begin, span.end - span.begin));
    std::erase_if(comments.back(), [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
  }
  return comments;
}

void expectFaithful(const std::string& text) {
  const std::string result = formatted(text);
  EXPECT_EQ(Parsed(result).tree(), Parsed(text).tree());
  EXPECT_EQ(commentsOf(result), commentsOf(text));
  EXPECT_EQ(formatted(result), result);
}

// Each sample is in the standard style, and comes back from having its lines joined.
constexpr std::string_view kStyleSamples[] = {
    R"(use a::{b, c as d, e::*};
#[test]
pub(crate) fn f<T: Ord + ?Copy>(mut a: &mut [T], (b, c): (i64,), g: fn(&mut T) -> !) -> T
where
    T: Show,
{
    let Some(S { x, y: 1..=9, .. }) = <T as U>::g::<A<B>>(-a[..2], &mut b)? else {
        return if c { 1. ..2. } else { [0; 3] };
    };
}
)",
    R"(enum Shape {
    Dot,
    Circle(f64),
    Rect { w: f64, h: f64 },
}
impl<T> Area for [T] {
    fn area(
        &mut self,
        first_of_the_parameters: Map<String, i64>,
        second_of_the_parameters: i64,
    ) -> Result<i64, String> {
        'outer: while first_of_the_parameters.is_empty() && second_of_the_parameters > 100_000_000
            || finished
        {
            continue 'outer;
        }
    }
}
)",
    R"(fn f() {
    let total = the_numbers
        .filter(|number| number % 2 == 0)
        .map(|number| number * number)
        .sum();
    numbers.for_each(|n| {
        print!("{n}");
    });
    let point = Point {
        x: first + 1,
        y: second,
    };
    let a_rather_long_name_for_the_result =
        a_function_with_a_long_name(its_first_argument, and_its_second);
    println!(
        "a format string that leaves no room for its arguments: {} and {}",
        first, second
    );
    match point {
        Point { x: 0, .. } | Origin if ready => (),
        _ => {
            [
                100000, 200000, 300000, 400000, 500000, 600000, 700000, 800000, 900000, 100000,
                200000,
            ]
        }
    }
}
)",
};

TEST(Formatter, HasOneStyle) {
  for (const std::string_view sample : kStyleSamples) {
    std::string joined(sample);
    std::ranges::replace(joined, '\n', ' ');
    EXPECT_EQ(formatted(joined), sample);
  }
}

TEST(Formatter, KeepsCommentsAndBlankLinesInPlace) {
  EXPECT_EQ(
      formatted("\xEF\xBB\xBF#!/bin/sprout\r\n\n\n/// Doc.  \r\nfn f(a: A, // first\n b: B) {\n\n"
                "\tg(/* x */ 1 /* y */);;   // behind\n\n\n// before\n\nh()\n// last\n\n}\n// end"),
      R"(#!/bin/sprout

/// Doc.
fn f(
    a: A, // first
    b: B,
) {
    g(/* x */ 1 /* y */); // behind

    // before

    h()
    // last
}
// end
)");
}

TEST(Formatter, RefusesASyntaxError) { EXPECT_EQ(formatted("fn f() { 1 + }"), "refused"); }

TEST(Formatter, LeavesAnEmptyFileEmpty) { EXPECT_EQ(formatted("\n\n"), ""); }

TEST(Formatter, CanBeCompact) {
  EXPECT_EQ(
      formatted(
          "// Gone.\nenum E {\nA,\n\nB,\n}\n\nfn f() {\nlet a = 1;\n\nmatch a {\n_ => {}\n}\n}",
          Density::Compact),
      "enum E { A, B }\nfn f() { let a = 1; match a { _ => {} } }\n");
}

TEST(Formatter, IsFaithfulToTheCorpus) {
  for (const auto& [path, text] : validSources()) {
    SCOPED_TRACE(path);
    expectFaithful(text);
    EXPECT_EQ(Parsed(formatted(text, Density::Compact)).tree(), Parsed(text).tree());
  }
}

TEST(Formatter, IsFaithfulToCommentsBetweenAnyTokens) {
  constexpr std::string_view kInsertions[] = {
      " // a\n", "\n// b\n", "\n\n// c\n\n", " /* d */ ", "/* e */\n", "\n/* f\n g */ ", "\n\n"};
  std::mt19937 random(1);
  for (const auto& [path, text] : validSources()) {
    if (text.size() > 3000) continue;
    Diagnostics none;
    std::vector<Token> tokens = lex({path, text, 0}, none).tokens;
    std::string commented = text;
    for (; !tokens.empty(); tokens.pop_back()) {
      // A space would make a float of the `1.` in `1.abs()`.
      const bool followsDot = tokens.size() > 1 && tokens[tokens.size() - 2].kind == TokenKind::Dot;
      const bool splitsCall = followsDot && tokens.size() > 2 &&
                              std::isdigit(text[tokens[tokens.size() - 3].span.begin]) != 0;
      if (random() % 8 != 0 || splitsCall) continue;
      commented.insert(tokens.back().span.begin,
                       ' ' + std::string(kInsertions[random() % std::size(kInsertions)]));
    }
    SCOPED_TRACE(commented);
    expectFaithful(commented);
  }
}

}  // namespace
}  // namespace sprout::syntax
