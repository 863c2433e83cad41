#include "difftest/generate/model/code.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

namespace sprout::difftest::generate {
namespace {

constexpr std::size_t kShortValue = 40;

// Where the string or character literal that starts at `start` ends. Labels are `'l` and a number.
std::size_t endOfLiteral(std::string_view code, std::size_t start) {
  const char quote = code[start];
  if (quote == '\'' && code[start + 1] == 'l' && std::isdigit(code[start + 2]) != 0) return start;
  std::size_t at = start + 1;
  while (code[at] != quote) at += code[at] == '\\' ? 2 : 1;
  return at;
}

// Whether `wanted` occurs outside all round and square brackets, type arguments and literals.
bool occursOutermost(std::string_view code, char wanted) {
  int brackets = 0;
  int angles = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (c == wanted && brackets == 0 && angles == 0) return true;
    if (c == '"' || c == '\'') at = endOfLiteral(code, at);
    if (c == '(' || c == '[') ++brackets;
    if (c == ')' || c == ']') --brackets;
    if (c == '<' && (angles > 0 || at == 0 || code[at - 1] == ':')) ++angles;
    if (c == '>' && angles > 0 && code[at - 1] != '-') --angles;
  }
  return false;
}

bool isCompound(std::string_view code) { return code.front() == '{' || occursOutermost(code, ' '); }

Code bracketedIf(bool needed, Code expression) {
  return needed ? cat({"(", expression, ")"}) : std::move(expression);
}

}  // namespace

Code cat(std::initializer_list<std::string_view> parts) {
  Code whole;
  for (const std::string_view part : parts) whole += part;
  return whole;
}

Code commaList(const std::vector<Code>& items) {
  Code list;
  for (const Code& item : items) list.append(list.empty() ? "" : ", ").append(item);
  return list;
}

Code tupleOf(const std::vector<Code>& items) {
  return cat({"(", commaList(items), items.size() == 1 ? ",)" : ")"});
}

Code quoted(std::string_view text, char quote) {
  constexpr std::string_view kEscaped("\n\r\t\0", 4);
  Code literal(1, quote);
  for (const char c : text) {
    if (c == quote || c == '\\') {
      literal += {'\\', c};
    } else if (const std::size_t index = kEscaped.find(c); index != std::string_view::npos) {
      literal += {'\\', "nrt0"[index]};
    } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      literal += fmt::format("\\u{{{:x}}}", static_cast<int>(c));
    } else {
      literal += c;
    }
  }
  return literal + quote;
}

Code asOperand(Code expression) {
  const bool needed = isCompound(expression);
  return bracketedIf(needed, std::move(expression));
}

Code asReceiver(Code expression) {
  const bool needed =
      expression.front() == '-' || expression.front() == '!' || isCompound(expression);
  return bracketedIf(needed, std::move(expression));
}

Code asHead(Code expression) {
  const bool needed = occursOutermost(expression, '{');
  return bracketedIf(needed, std::move(expression));
}

Code braced(std::string_view lines) { return lines.empty() ? "{}" : cat({"{\n", lines, "}"}); }

Code bracedValue(std::string_view expression) {
  const bool isShort = expression.size() <= kShortValue && expression.find('\n') == Code::npos;
  return isShort ? cat({"{ ", expression, " }"}) : cat({"{\n", expression, "\n}"});
}

int lineCount(std::string_view code) { return static_cast<int>(std::ranges::count(code, '\n')); }

Code indented(std::string_view program) {
  Code result;
  std::size_t depth = 0;
  while (!program.empty()) {
    const std::string_view line = program.substr(0, program.find('\n') + 1);
    program.remove_prefix(line.size());
    if (line.starts_with('}') || line.starts_with(']')) --depth;
    if (line != "\n") result.append(depth * 4, ' ');
    result += line;
    if (line.ends_with("{\n") || line.ends_with("[\n")) ++depth;
  }
  return result;
}

}  // namespace sprout::difftest::generate
