#pragma once

// Programs are built as text. Pieces hold line ends but no indentation, which is added last.

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace sprout::difftest::generate {

using Code = std::string;

// The parts are evaluated left to right, unlike a function's arguments.
Code cat(std::initializer_list<std::string_view> parts);
Code commaList(const std::vector<Code>& items);
// `(a, b)`, `(a,)` or `()`.
Code tupleOf(const std::vector<Code>& items);
// A String literal with these bytes, which is also how `show` writes them.
Code quoted(std::string_view text, char quote = '"');

// These add brackets where an expression needs them: beside an operator, before `.` or `[`, and
// between `if` or `match` and its block.
Code asOperand(Code expression);
Code asReceiver(Code expression);
Code asHead(Code expression);

// Around lines that each end in a line end.
Code braced(std::string_view lines);
// Around an expression, on one line if it is short.
Code bracedValue(std::string_view expression);

int lineCount(std::string_view code);
Code indented(std::string_view program);

}  // namespace sprout::difftest::generate
