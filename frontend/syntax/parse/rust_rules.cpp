#include "frontend/syntax/parse/rust_rules.h"

#include <algorithm>
#include <charconv>

#include "frontend/syntax/lex/token_tables.h"
#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {
namespace {

// The words that Rust reserves and Sprout does not.
constexpr std::string_view kOtherRustKeywords[] = {
    "_",      "abstract", "async",  "await",  "become",   "box",     "do",
    "dyn",    "final",    "macro",  "move",   "override", "priv",    "ref",
    "static", "try",      "typeof", "unsafe", "unsized",  "virtual", "yield"};

}  // namespace

Diagnostic& warnOfRustRule(Diagnostics& diagnostics, Span span, std::string_view problem) {
  return diagnostics.report(Diag::InvalidInRust, span, "{}", problem)
      .note("this is an error in Rust, whose rules Sprout follows");
}

void warnOfIgnoredArguments(Diagnostics& diagnostics, const PathSegment& segment,
                            std::string_view owner) {
  if (segment.arguments.empty()) return;
  warnOfRustRule(diagnostics, segment.name.span,
                 fmt::format("type arguments do not belong on {}, so these are ignored", owner))
      .help("leave them out");
}

Diagnostic& Parser::warn(Span span, std::string_view problem) {
  return warnOfRustRule(sink(), span, problem);
}

void Parser::checkLabel(Name label) {
  const std::string_view word = textOf(label.span).substr(1);
  if (kKeywords.kindOf(word) != Tok::Identifier ||
      std::ranges::find(kOtherRustKeywords, word) != std::end(kOtherRustKeywords)) {
    warn(label.span, "a label cannot be a keyword").help("give it another name");
  }
}

void Parser::checkFieldNumber(Span number) {
  const std::string_view digits = textOf(number);
  std::uint32_t index = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), index);
  if (const std::string plain = std::to_string(index); plain != digits) {
    warn(number, "a field's number is written in plain digits, without leading zeros")
        .suggest(fmt::format("write `{}`", plain), number, plain);
  }
}

void Parser::checkLetElse(const Expr& value) {
  const auto* binary = value.as<BinaryExpr>();
  const bool isLazy =
      binary != nullptr && (binary->op == BinaryOp::And || binary->op == BinaryOp::Or);
  if (!isLazy && previous().kind != Tok::CloseBrace) return;
  warn(value.span, fmt::format("a value with `{}` needs parentheses before the `else` of a `let`",
                               isLazy ? spelling(binary->op) : "}"))
      .suggest("add them", inParentheses(value.span));
}

void Parser::checkParametersWithoutBody(const FunctionItem& function) {
  constexpr std::string_view kProblem =
      "a function without a body takes plain names as parameters, not patterns";
  if (function.receiver.kind == ReceiverKind::MutValue) warn(function.receiver.name.span, kProblem);
  for (const Parameter& parameter : function.parameters) {
    const auto* name = parameter.pattern->as<NamePattern>();
    const bool isPlain = name != nullptr ? !name->isMut && name->subpattern == nullptr
                                         : parameter.pattern->as<WildcardPattern>() != nullptr;
    if (!isPlain) warn(parameter.pattern->span, kProblem);
  }
}

void Parser::warnOfNeedlessPub(Span visibility, std::string_view problem) {
  warn(visibility, problem).suggest("remove it", {visibility.begin, current().span.begin}, "");
}

}  // namespace sprout::syntax
