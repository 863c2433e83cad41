// Format strings, printing, panics and assertions.
#include <utility>

#include <fmt/format.h>

#include "twin/body_writer.h"

namespace sprout::twin {
namespace {

// How a format string uses one argument.
struct Uses {
  bool isShown = false;
  bool isCount = false;
};

std::vector<Uses> usesOf(const syntax::FormatString& format) {
  std::vector<Uses> uses(format.arguments.size());
  for (const syntax::FormatPiece& piece : format.pieces) {
    const auto* hole = std::get_if<syntax::FormatHole>(&piece);
    if (hole == nullptr) continue;
    uses[hole->argument].isShown = true;
    for (const syntax::FormatCount& count : {hole->width, hole->precision}) {
      if (count.source == syntax::FormatCount::Source::Argument) uses[count.value].isCount = true;
    }
  }
  return uses;
}

}  // namespace

// The literal goes to Rust's `format!` as it is, and so do the names of the arguments. A variable
// that the literal names becomes a named argument, so that it can be wrapped like the others.
Code BodyWriter::formatted(const syntax::FormatString& format) {
  const std::vector<Uses> uses = usesOf(format);
  Code code = "format!(" + context_.source(format.span);
  SourceOffset end = format.span.end;
  HashMap<Code, bool> isCountByName;
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const Expr& argument = *format.arguments[index];
    const auto [isShown, isCount] = uses[index];
    const Code name = index < format.writtenCount ? "" : context_.source(argument.span);
    const auto [earlier, isNew] = isCountByName.emplace(name, isCount);
    if ((isShown && isCount) || (!name.empty() && earlier->second != isCount))
      context_.refuse(argument.span,
                      "in Rust a width has another type than an `i64` that is shown");
    if (name.empty()) {
      code += context_.source({std::exchange(end, argument.span.end), argument.span.begin});
    } else if (isNew) {
      code += ", " + name + " = ";
    } else {
      continue;
    }
    code += (isCount ? "rt::count(" : "rt::Shown(") + write(argument) + ")";
  }
  return code + ")";
}

Code BodyWriter::failure(const syntax::MacroExpr& node, const Expr& expr, const Code& otherwise) {
  const Code message = node.format != nullptr ? "&" + formatted(*node.format) : otherwise;
  return located(expr.span, "rt::fail(" + message + ")");
}

Code BodyWriter::assertComparison(const syntax::MacroExpr& node, const Expr& expr) {
  const bool wantsEqual = node.kind == syntax::MacroKind::AssertEq;
  Lines statements;
  const Code left = hold(*node.operands[0], statements);
  const Code right = hold(*node.operands[1], statements);
  Code message = node.format != nullptr ? formatted(*node.format) : "\"assertion failed\"";
  if (hasShow(typeOf(*node.operands[0]))) {
    message = fmt::format(R"(format!("{{}}: {{:?}} {} {{:?}}", {}, rt::Shown({}), rt::Shown({})))",
                          wantsEqual ? "!=" : "==", message, left, right);
  }
  const Code test = (wantsEqual ? "rt::ne(" : "rt::eq(") + left + ", " + right + ")";
  return after(std::move(statements),
               "(if " + test + " { " + located(expr.span, "rt::fail(&" + message + ")") + " })");
}

Code BodyWriter::write(const syntax::MacroExpr& node, const Expr& expr) {
  const auto line = [&] { return node.format != nullptr ? "&" + formatted(*node.format) : "\"\""; };
  using enum syntax::MacroKind;
  switch (node.kind) {
    case Print: return "rt::print(&" + formatted(*node.format) + ")";
    case Eprint: return "rt::eprint(&" + formatted(*node.format) + ")";
    case Println: return "rt::println(" + line() + ")";
    case Eprintln: return "rt::eprintln(" + line() + ")";
    case Format: return "rt::text(" + formatted(*node.format) + ")";
    case Panic: return failure(node, expr, "\"explicit panic\"");
    case Unreachable: return failure(node, expr, "\"unreachable\"");
    case Todo: return failure(node, expr, "\"not implemented\"");
    case AssertEq:
    case AssertNe: return assertComparison(node, expr);
    case Assert: break;
  }
  return "(if !rt::copy::<bool>(" + write(*node.operands[0]) + ") { " +
         failure(node, expr, "\"assertion failed\"") + " })";
}

}  // namespace sprout::twin
