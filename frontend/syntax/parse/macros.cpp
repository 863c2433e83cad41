// The built-in forms: `println!`, `assert!`, `matches!` and the rest.

#include <algorithm>

#include "frontend/base/diagnostics/spelling.h"
#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {
namespace {

// In the order of MacroKind.
constexpr std::string_view kMacroNames[] = {
    "print",  "println",   "eprint",    "eprintln",    "format", "panic",
    "assert", "assert_eq", "assert_ne", "unreachable", "todo",   "matches",
};

constexpr std::pair<std::string_view, std::string_view> kRustMacros[] = {
    {"write", "append to a `String` with `text += format!(…)`"},
    {"writeln", "append to a `String` with `text += format!(…)`, and end the line with `\\n`"},
    {"dbg", "write `eprintln!(\"{:?}\", value)`"},
    {"unimplemented", "write `todo!`"},
    {"debug_assert", "write `assert!`"},
    {"debug_assert_eq", "write `assert_eq!`"},
    {"debug_assert_ne", "write `assert_ne!`"},
    {"assert_matches", "write `assert!(matches!(…))`"},
    {"format_args", "write `format!`"},
    {"concat", "write `format!`, or join strings with `+`"},
};

void adviseOnMacro(Diagnostic& diagnostic, std::string_view name, Span span) {
  for (const auto& [rustName, advice] : kRustMacros) {
    if (rustName != name) continue;
    diagnostic.help("{}", advice);
    return;
  }
  if (const auto closest = closestName(name, kMacroNames); closest && !isRustName(name)) {
    diagnostic.suggest(fmt::format("did you mean `{}!`?", *closest), span, std::string(*closest));
  } else {
    diagnostic.note("there are no user macros; write a function");
  }
}

std::size_t operandCountOf(MacroKind macro) {
  if (macro == MacroKind::AssertEq || macro == MacroKind::AssertNe) return 2;
  return macro == MacroKind::Assert ? 1 : 0;
}

}  // namespace

std::string_view spelling(MacroKind kind) { return kMacroNames[static_cast<std::size_t>(kind)]; }

const Expr* Parser::parseMacro() {
  const Span first = advance().span;
  const std::string_view name = textOf(first);
  advance();
  if (name == "matches") return parseMatches(first);
  if (const auto* found = std::ranges::find(kMacroNames, name); found != std::end(kMacroNames)) {
    return parseBuiltinMacro(static_cast<MacroKind>(found - kMacroNames), first);
  }
  if (name == "vec") return parseVecMacro(first);
  adviseOnMacro(report(Diag::UnknownMacro, first, "there is no macro `{}!`", name), name, first);
  skipTree();
  return makeExpr(first, ErrorExpr{});
}

const Expr* Parser::parseVecMacro(Span first) {
  if (at(Tok::OpenBracket)) {
    reportNeedless(RustHabit::VecMacro, first);
    return parseArrayExpr();
  }
  Diagnostic& error = reportHabit(RustHabit::VecMacro, spanFrom(first));
  const Span opening = first.to(current().span);
  skipTree();
  error.suggest("write square brackets", {{opening, "["}, {previous().span, "]"}});
  return makeExpr(first, ErrorExpr{});
}

const Expr* Parser::parseBuiltinMacro(MacroKind macro, Span first) {
  const TokenKind closer = closerOf(advance().kind);
  auto operands = list<const Expr*>();
  for (std::size_t count = operandCountOf(macro); count != 0; --count) {
    if (at(closer)) {
      report(Diag::MacroArguments, first.to(current().span), "`{}!` needs {}", spelling(macro),
             macro == MacroKind::Assert ? "a condition" : "two values to compare");
      for (; count != 0; --count) operands.add(makeExprAt(current().span, ErrorExpr{}));
      break;
    }
    operands.add(parseExpr());
    expectSeparator(closer);
  }
  MacroExpr node{macro, operands.finish()};
  if (!at(closer)) {
    node.format = parseFormat();
  } else if (macro == MacroKind::Print || macro == MacroKind::Eprint ||
             macro == MacroKind::Format) {
    report(Diag::MacroArguments, first.to(current().span), "`{}!` needs a format string",
           spelling(macro));
    advance();
    return makeExpr(first, ErrorExpr{});
  }
  expect(closer);
  return makeExpr(first, node);
}

const Expr* Parser::parseMatches(Span first) {
  const TokenKind closer = closerOf(advance().kind);
  const Expr* subject = parseExpr();
  expect(Tok::Comma);
  const Pattern* pattern = parsePattern();
  const Expr* guard = eat(Tok::If) ? parseExpr() : nullptr;
  eat(Tok::Comma);
  expect(closer);
  return makeExpr(first, MatchesExpr{subject, pattern, guard});
}

// The literal and its arguments, up to the closing bracket.
const FormatString* Parser::parseFormat() {
  const Span span = current().span;
  auto values = list<const Expr*>();
  if (!at(Tok::String) || kindAhead(1) == Tok::Plus || kindAhead(1) == Tok::Dot) {
    Diagnostic& error =
        report(Diag::MalformedFormat, span, "a format string must be a string literal");
    values.add(parseExpr());
    if (parseFormatArguments(values).empty()) {
      error.suggest("to print a value, put a format string before it",
                    {Edit::before(span, "\"{}\", ")});
    }
    return arena().make(
        FormatString{.span = span, .arguments = values.finish(), .isMalformed = true});
  }
  const QuotedText text = decodeQuoted(current(), textOf(span), arena(), sink());
  advance();

  const std::vector<FormatArgument> arguments = parseFormatArguments(values);
  const ParsedFormat parsed = parseFormatString(text, arguments, arena(), sink());
  for (const auto& [where, name] : parsed.variables) {
    const SegmentKind segment = name == "self" ? SegmentKind::SelfValue : SegmentKind::Name;
    values.add(
        makeExprAt(where, PathExpr{pathOf({segment, {context().symbols.intern(name), where}})}));
  }
  return arena().make(FormatString{span, arena().copy(parsed.pieces), values.finish(),
                                   static_cast<std::uint32_t>(arguments.size()),
                                   parsed.isMalformed});
}

std::vector<FormatArgument> Parser::parseFormatArguments(ListBuilder<const Expr*>& values) {
  std::vector<FormatArgument> arguments;
  while (eat(Tok::Comma) && !atListEnd()) {
    const Span first = current().span;
    std::string_view name;
    if (at(Tok::Identifier) && kindAhead(1) == Tok::Equal) {
      name = arena().text(context().symbols.text(takeName().symbol));
      advance();
    } else if (!arguments.empty() && !arguments.back().name.empty()) {
      warn(first, "an argument without a name cannot follow one with a name");
    }
    values.add(parseExpr());
    arguments.push_back({spanFrom(first), name});
  }
  if (!atListEnd()) fail("`,` or `)`");
  return arguments;
}

}  // namespace sprout::syntax
