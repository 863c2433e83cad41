#include "runtime/primitives/text.h"

#include <bit>
#include <cmath>
#include <optional>
#include <random>

#include "runtime/primitives/format.h"
#include "runtime/primitives/json.h"
#include "runtime/primitives/parse.h"
#include "runtime/tests/owned.h"

namespace sprout::runtime {
namespace {

using Texts = std::vector<std::string>;
using TextFunctions = CheckedHeapTest;

// What a function makes of a text that holds `start`.
template <class Function, class... Arguments>
std::string after(std::string_view start, Function function, const Arguments&... arguments) {
  Owned out(start);
  function(out.place(), arguments...);
  return out.text();
}

TEST_F(TextFunctions, AppendPiecesOfEveryLength) {
  const std::string letters = "abcdefghijklmnopqrstuvwxyz0123456789";
  for (std::size_t size = 0; size <= letters.size(); ++size) {
    const std::string piece = letters.substr(0, size);
    EXPECT_EQ(after("<", sprout_append_text, Owned(piece)), "<" + piece);
  }
  EXPECT_EQ(after("a", sprout_append_char, U'🌱'), "a🌱");
}

TEST_F(TextFunctions, Split) {
  const auto split = [](std::string_view text, std::string_view separator) {
    return takeTexts(sprout_split_text(Owned(text), Owned(separator)));
  };
  EXPECT_EQ(split(",a,,b", ","), (Texts{"", "a", "", "b"}));
  EXPECT_EQ(split("", ","), Texts{""});
  EXPECT_EQ(split("aaa", "aa"), (Texts{"", "a"}));
  EXPECT_EQ(split("aé", ""), (Texts{"", "a", "é", ""}));
  EXPECT_EQ(takeTexts(sprout_split_words(Owned(" a\u00a0é\t\u3000c"))), (Texts{"a", "é", "c"}));
  EXPECT_EQ(takeTexts(sprout_split_lines(Owned("a\r\n\nb\r"))), (Texts{"a", "", "b\r"}));
  EXPECT_EQ(takeTexts(sprout_split_lines(Owned("\n"))), Texts{""});
  EXPECT_EQ(takeTexts(sprout_split_lines(Owned(""))), Texts{});
}

TEST_F(TextFunctions, TrimReplaceAndChangeCase) {
  EXPECT_EQ(takeText(sprout_trim_text(Owned("\u2028 à \n"), true, true)), "à");
  EXPECT_EQ(takeText(sprout_trim_text(Owned(" a "), false, true)), " a");
  EXPECT_EQ(takeText(sprout_trim_text(Owned(" \t"), true, true)), "");
  EXPECT_EQ(takeText(sprout_replace_text(Owned("aaa"), Owned("aa"), Owned("é"))), "éa");
  EXPECT_EQ(takeText(sprout_replace_text(Owned("aé"), Owned(""), Owned("-"))), "-a-é-");
  EXPECT_EQ(takeText(sprout_change_case(Owned("@AZ[`az{é"), true)), "@AZ[`AZ{é");
  EXPECT_EQ(takeText(sprout_change_case(Owned("@AZ[`az{É"), false)), "@az[`az{É");
}

TEST_F(TextFunctions, SearchAndCompareAsStdStringDoes) {
  std::mt19937 random(3);
  const auto letters = [&](std::size_t limit) {
    std::string text(random() % limit, 'a');
    for (char& letter : text) letter += random() % 5 == 0 ? 1 : 0;
    return text;
  };
  for (int i = 0; i < 2000; ++i) {
    const std::string text = letters(i % 2 == 0 ? 600 : 20);
    const std::string pattern = letters(20);
    const Owned left(text);
    const Owned right(pattern);
    ASSERT_EQ(sprout_find_first(left, right, 0), static_cast<std::int64_t>(text.find(pattern)));
    ASSERT_EQ(sprout_find_last(left, right, static_cast<std::int64_t>(text.size())),
              static_cast<std::int64_t>(text.rfind(pattern)));
    ASSERT_EQ(sprout_text_has_at(left, right, 0), text.starts_with(pattern));
    ASSERT_EQ(sprout_equal_texts(left, right), text == pattern);
    ASSERT_TRUE((sprout_compare_texts(left, right) <=> 0) == (text <=> pattern));
    ASSERT_EQ(sprout_hash_text(left, 0) == sprout_hash_text(right, 0), text == pattern);
  }
}

TEST_F(TextFunctions, KnowUtf8) {
  EXPECT_TRUE(isUtf8("aé€🌱"));
  for (const char* bad : {"\x80", "a\xc3", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    EXPECT_FALSE(isUtf8(bad));
  }
  const Owned characters(sprout_text_to_chars(Owned("aé€🌱")));
  EXPECT_EQ(std::u32string(spanOf<char32_t>(characters).data(), characters->length), U"aé€🌱");
  EXPECT_EQ(takeText(sprout_text_from_chars(characters)), "aé€🌱");
}

using Formatting = CheckedHeapTest;

TEST_F(Formatting, Integers) {
  EXPECT_EQ(after("", sprout_write_integer, INT64_MIN, true), "-9223372036854775808");
  EXPECT_EQ(after("", sprout_write_integer, UINT64_MAX, false), "18446744073709551615");
  EXPECT_EQ(after("", sprout_write_integer, 0, false), "0");
  for (std::uint64_t power = 10; power < UINT64_MAX / 10; power *= 10) {
    for (const std::uint64_t value : {power - 1, power, power + 23}) {
      EXPECT_EQ(after("=", sprout_write_integer, value, false), "=" + std::to_string(value));
    }
  }
  EXPECT_EQ(after("", sprout_write_digits, 0xabc9, 16, true), "ABC9");
  EXPECT_EQ(after("", sprout_write_digits, UINT64_MAX, 2, false), std::string(64, '1'));
}

TEST_F(Formatting, ShortestFloats) {
  const std::pair<double, const char*> cases[] = {
      {0.0, "0.0"},       {-0.0, "-0.0"},      {0.1, "0.1"},
      {1500.0, "1500.0"}, {-12.25, "-12.25"},  {1e15, "1000000000000000.0"},
      {1e16, "1e16"},     {1e-4, "0.0001"},    {9.5e-5, "9.5e-5"},
      {5e-324, "5e-324"}, {-INFINITY, "-inf"}, {-1.7976931348623157e308, "-1.7976931348623157e308"},
      {-NAN, "NaN"}};
  for (const auto& [value, text] : cases) EXPECT_EQ(after("", sprout_write_f64, value), text);
  EXPECT_EQ(after("", sprout_write_f32, 0.1F), "0.1");
  EXPECT_EQ(after("", sprout_write_f32, 3.4028235e38F), "3.4028235e38");
}

TEST_F(Formatting, FixedFloatsRoundTiesToEven) {
  EXPECT_EQ(after("", sprout_write_fixed, 2.5, 0), "2");
  EXPECT_EQ(after("", sprout_write_fixed, 0.375, 2), "0.38");
  EXPECT_EQ(after("", sprout_write_fixed, -0.004, 2), "-0.00");
  EXPECT_EQ(after("", sprout_write_fixed, 3.5, -1), "4");
  EXPECT_EQ(after("", sprout_write_fixed, 0.5, 2000), "0.5" + std::string(1999, '0'));
  EXPECT_EQ(after("", sprout_write_fixed, -1.7976931348623157e308, 1074).size(), 1385U);
}

TEST_F(Formatting, QuotesAndPadding) {
  EXPECT_EQ(after("", sprout_write_quoted, Owned("'\"\\\n\x1b\x7fé"), '"'),
            R"("'\"\\\n\u{1b}\u{7f}é")");
  EXPECT_EQ(after("", sprout_write_quoted, Owned("'"), '\''), R"('\'')");
  EXPECT_EQ(after("x=é", sprout_pad, 2, 4, U'→', 1), "x=→é→→");
  EXPECT_EQ(after("abc", sprout_pad, 0, INT64_MIN, U' ', 2), "abc");
  EXPECT_EQ(after("x=-7", sprout_pad_zeros, 2, 4), "x=-007");
  EXPECT_EQ(after("x=7", sprout_add_plus, 2), "x=+7");
  EXPECT_EQ(after("NaN", sprout_add_plus, 0), "NaN");
}

using Parsing = CheckedHeapTest;

std::optional<std::int64_t> parseI8(std::string_view text, int radix = 10) {
  std::uint64_t bits = 0;
  if (!sprout_parse_integer(Owned(text), radix, 127, true, &bits)) return std::nullopt;
  return bits;
}

std::optional<double> parseF64(std::string_view text) {
  double value = 0;
  if (!sprout_parse_float(Owned(text), false, &value)) return std::nullopt;
  return value;
}

TEST_F(Parsing, FollowsRust) {
  EXPECT_EQ(parseI8("-128"), -128);
  EXPECT_EQ(parseI8("+0127"), 127);
  EXPECT_EQ(parseI8("-7F", 16), -127);
  for (const char* bad : {"", "-", "128", "-129", "+-1", "--1", " 1", "18446744073709551617"}) {
    EXPECT_EQ(parseI8(bad), std::nullopt) << bad;
  }
  EXPECT_EQ(parseF64("+5."), 5.0);
  EXPECT_EQ(parseF64("-1e999"), -INFINITY);
  EXPECT_EQ(parseF64("Infinity"), INFINITY);
  for (const char* bad : {"", ".", "1e", "+-1", "++1", "nan(1)", "0x1p3", "infinit"}) {
    EXPECT_EQ(parseF64(bad), std::nullopt) << bad;
  }
}

TEST_F(Parsing, ReadsBackEveryFloatThatIsShown) {
  std::mt19937_64 random(4);
  for (int i = 0; i < 5000; ++i) {
    const double value = i % 2 == 0 ? std::bit_cast<double>(random())
                                    : std::ldexp(random() % 100000, static_cast<int>(i % 90) - 45);
    if (!std::isnan(value)) ASSERT_EQ(parseF64(after("", sprout_write_f64, value)), value);
  }
}

using JsonText = CheckedHeapTest;

TEST_F(JsonText, NamesTheCauseAndPlaceOfAnError) {
  const std::pair<std::string, const char*> cases[] = {
      {" {\"a\": [1, -0.5e+3, null]}\n", ""},
      {"", "expected a value at line 1 column 1"},
      {"[\"é\",\n \"é\" 2]", "expected `,` or `]` at line 2 column 6"},
      {"{\"a\" 1}", "expected `:` at line 1 column 6"},
      {"01", "expected the end of the text at line 1 column 2"},
      {"1.e", "expected a digit at line 1 column 3"},
      {R"("\ud800x")", "lone surrogate at line 1 column 8"},
      {R"("\q")", "invalid escape at line 1 column 3"},
      {std::string("\"\\\0\"", 4), "invalid escape at line 1 column 3"},
      {std::string(1000, '[') + std::string(1000, ']'), ""},
      {std::string(1001, '['), "nesting deeper than 1000 at line 1 column 1001"}};
  for (const auto& [text, error] : cases) {
    Owned problem;
    releasePlain(sprout_json_scan(Owned(text), problem.place()));
    EXPECT_EQ(problem.text(), error);
  }
}

TEST_F(JsonText, FindsTheLastMemberOfAName) {
  const Owned document(R"({"a": 1, "b": "\n\ud83c\udf31", "c": {"a": 2}, "\u0061": -1.5})");
  Owned problem;
  const Owned nodes(sprout_json_scan(document, problem.place()));
  const auto member = [&](std::string_view name) {
    return sprout_json_member(document, nodes, nodes->length - 3, Owned(name));
  };
  EXPECT_EQ(takeText(sprout_json_text(document, nodes, member("a"))), "-1.5");
  EXPECT_EQ(takeText(sprout_json_text(document, nodes, member("b"))), "\n🌱");
  EXPECT_EQ(elementsOf<std::uint32_t>(nodes)[member("c")] & 0xFF, U'{');
  EXPECT_EQ(member("d"), 0);
}

TEST_F(JsonText, BuildsThePathOfAnErrorFromTheInsideOut) {
  const Owned inner(sprout_json_within_element(Owned("expected i64"), 2));
  const Owned outer(sprout_json_within_field(inner, Owned("edges")));
  EXPECT_EQ(takeText(sprout_json_at_root(outer)), "$.edges[2]: expected i64");
  EXPECT_EQ(takeText(sprout_json_at_root(Owned("$5 is too much"))), "$: $5 is too much");
}

TEST_F(JsonText, WritesAndIndents) {
  EXPECT_EQ(after("", sprout_json_write_string, Owned("\"/\b\x01\x1f\x7f")),
            "\"\\\"/\\b\\u0001\\u001f\x7f\"");
  EXPECT_EQ(takeText(sprout_json_indent(Owned(R"({"[\",":[1,{}]})"))),
            "{\n  \"[\\\",\": [\n    1,\n    {}\n  ]\n}");
}

}  // namespace
}  // namespace sprout::runtime
