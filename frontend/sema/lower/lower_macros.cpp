// Format strings, printing, panics and assertions.
#include <string>

#include "frontend/sema/lower/lowering.h"
#include "runtime/abi/abi.h"

namespace sprout::sema {

using ir::KnownFunction;
using syntax::MacroKind;

ir::Expr* Lowering::lower(const syntax::MacroExpr& node, const Expr& /*expr*/) {
  switch (node.kind) {
    case MacroKind::Print: return build_.call(KnownFunction::Print, {}, {formatted(node.format)});
    case MacroKind::Println:
      return build_.call(KnownFunction::Print, {}, {formatted(node.format, "\n")});
    case MacroKind::Eprint:
      return build_.call(KnownFunction::PrintError, {}, {formatted(node.format)});
    case MacroKind::Eprintln:
      return build_.call(KnownFunction::PrintError, {}, {formatted(node.format, "\n")});
    case MacroKind::Format: return formatted(node.format);
    case MacroKind::Panic: return panic(node.format, "explicit panic");
    case MacroKind::Unreachable: return panic(node.format, "unreachable");
    case MacroKind::Todo: return panic(node.format, "not implemented");
    case MacroKind::AssertEq:
    case MacroKind::AssertNe: return assertComparison(node);
    case MacroKind::Assert: break;
  }
  ir::Expr* condition = lower(*node.operands[0]);
  return build_.branch(condition, build_.unit(),
                       build_.diverging(panic(node.format, "assertion failed"), ir::kUnit));
}

ir::Expr* Lowering::panic(const syntax::FormatString* format, std::string_view otherwise) {
  return build_.call(KnownFunction::Panic, {},
                     {format != nullptr ? formatted(format) : build_.text(otherwise)});
}

bool Lowering::hasShow(TypeId type) {
  const ir::TraitId show = program_.known(ir::KnownTrait::Show);
  return items_.solver.prove(type, show) == Proof::Holds;
}

ir::Expr* Lowering::assertComparison(const syntax::MacroExpr& node) {
  const bool wantsEqual = node.kind == MacroKind::AssertEq;
  Statements statements;
  const ir::LocalId left = hold(lower(*node.operands[0]), statements);
  const ir::LocalId right = hold(lower(*node.operands[1]), statements);
  ir::Expr* holds = binary(wantsEqual ? syntax::BinaryOp::Equal : syntax::BinaryOp::NotEqual,
                           build_.read(left), build_.read(right));
  const TypeId type = typeOf(*node.operands[0]);
  ir::Expr* sign = build_.text(wantsEqual ? "!=" : "==");
  ir::Expr* failure = nullptr;
  if (node.format == nullptr) {
    failure = build_.call(KnownFunction::FailComparison, {type},
                          {build_.read(left), sign, build_.read(right)});
  } else if (hasShow(type) && !program_.moveOnly.isMoveOnly(type, function_.generics)) {
    failure = build_.call(KnownFunction::FailComparisonWith, {type},
                          {build_.read(left), sign, build_.read(right), formatted(node.format)});
  } else {
    failure = panic(node.format, "");
  }
  return build_.block(statements,
                      build_.branch(holds, build_.unit(), build_.diverging(failure, ir::kUnit)));
}

ir::Expr* Lowering::formatted(const syntax::FormatString* format, std::string_view ending) {
  if (format == nullptr || format->pieces.empty()) return build_.text(ending);
  if (const auto* only = std::get_if<std::string_view>(&format->pieces.back());
      only && format->pieces.size() == 1)
    return build_.text(std::string(*only).append(ending));

  // A plain argument may be read late, unless a later one could change it.
  std::size_t held = format->arguments.size();
  while (held > 0 && isPlain(*format->arguments[held - 1])) --held;
  Statements statements;
  const std::vector<ExprMaker> arguments = formatArguments(*format, held, statements);
  const ir::LocalId text = hold(build_.call(KnownFunction::NewText, {}, {}), statements);
  writePieces(*format, arguments, ending, [&] { return build_.read(text); }, statements);
  return build_.block(statements, build_.read(text));
}

// `text.push_str(format!(…))` writes straight into `text`. Null if a program could tell: an
// argument of another type might run its code. That, or a String that is cut short, might also keep
// a reference to `text`, and so have all of it copied.
ir::Expr* Lowering::appendFormatted(const Expr& target, const Expr& value) {
  const auto* macro = value.withoutParens().as<syntax::MacroExpr>();
  if (macro == nullptr || macro->kind != MacroKind::Format || macro->format == nullptr ||
      context_.tracing != Tracing::Off || typeOf(target) != program_.stringType() ||
      !isPlain(target) || typing_[placeRoot(target)].as<VariableId>() == nullptr) {
    return nullptr;
  }
  const syntax::FormatString& format = *macro->format;
  const auto isWrittenWhole = [&](const syntax::FormatPiece& piece) {
    const auto* hole = std::get_if<syntax::FormatHole>(&piece);
    if (hole == nullptr) return true;
    const TypeId type = typeOf(*format.arguments[hole->argument]);
    return ir::isScalar(types_.kind(type)) ||
           (type == program_.stringType() &&
            hole->precision.source == syntax::FormatCount::Source::None);
  };
  if (format.arguments.empty() || !std::ranges::all_of(format.pieces, isWrittenWhole))
    return nullptr;

  Statements statements;
  const std::vector<ExprMaker> arguments =
      formatArguments(format, format.arguments.size(), statements);
  build_.span = value.withoutParens().span;
  writePieces(format, arguments, "", [&] { return reach(target, statements); }, statements);
  return build_.block(statements);
}

// The first `held` are evaluated now.
std::vector<Lowering::ExprMaker> Lowering::formatArguments(const syntax::FormatString& format,
                                                           std::size_t held, Statements& out) {
  std::vector<ExprMaker> arguments;
  for (const Expr* argument : format.arguments) {
    if (arguments.size() < held) {
      arguments.emplace_back(
          [this, local = hold(lower(*argument), out)] { return build_.read(local); });
    } else {
      arguments.push_back(share(*argument, out));
    }
  }
  return arguments;
}

void Lowering::writePieces(const syntax::FormatString& format, std::span<const ExprMaker> arguments,
                           std::string_view ending, const ExprMaker& text, Statements& out) {
  std::string literal;
  const auto pushLiteral = [&] {
    if (literal.empty()) return;
    out.add(build_.call(KnownFunction::PushText, {},
                        {build_.lend(text()), build_.text(std::exchange(literal, {}))}));
  };
  for (const syntax::FormatPiece& piece : format.pieces) {
    if (const auto* hole = std::get_if<syntax::FormatHole>(&piece)) {
      pushLiteral();
      writeHole(*hole, arguments, text, out);
    } else {
      literal += std::get<std::string_view>(piece);
    }
  }
  literal += ending;
  pushLiteral();
}

void Lowering::writeValue(const syntax::FormatHole& hole, ir::Expr* value, ir::Expr* precision,
                          const ExprMaker& text, Statements& out) {
  using enum syntax::FormatKind;
  const auto lent = [&] { return build_.lend(text()); };
  const TypeId type = value->type;
  const char mark = syntax::kFormatKindMarks[static_cast<int>(hole.kind)];
  if (isRadix(hole.kind)) {
    const std::string prefix = {'0', hole.kind == UpperHex ? 'x' : mark};
    if (hole.alternate)
      out.add(build_.call(KnownFunction::PushText, {}, {lent(), build_.text(prefix)}));
    ir::Expr* radix = build_.integer(hole.kind == Binary ? 2 : hole.kind == Octal ? 8 : 16);
    out.add(build_.call(KnownFunction::WriteRadix, {type},
                        {value, lent(), radix, build_.boolean(hole.kind == UpperHex)}));
  } else if (isExponent(hole.kind)) {
    out.add(build_.call(KnownFunction::WriteExponent, {type},
                        {value, lent(), build_.boolean(precision != nullptr),
                         precision != nullptr ? precision : build_.integer(0),
                         build_.make(ir::kChar, ir::Scalar{static_cast<char32_t>(mark)})}));
  } else if (precision != nullptr && type == program_.stringType()) {
    out.add(build_.call(KnownFunction::WriteTruncated, {}, {value, lent(), precision}));
  } else if (precision != nullptr) {
    out.add(build_.call(KnownFunction::WritePrecision, {type}, {value, lent(), precision}));
  } else {
    const KnownFunction write = hole.kind == Display ? KnownFunction::Display
                                : hole.alternate     ? KnownFunction::WritePretty
                                                     : KnownFunction::Write;
    out.add(build_.call(write, {type}, {value, lent()}));
  }
}

void Lowering::writeHole(const syntax::FormatHole& hole, std::span<const ExprMaker> arguments,
                         const ExprMaker& text, Statements& out) {
  using Source = syntax::FormatCount::Source;
  const auto lent = [&] { return build_.lend(text()); };
  const auto amount = [&](syntax::FormatCount count) {
    return count.source == Source::Argument ? arguments[count.value]()
                                            : build_.integer(count.value);
  };
  const bool hasWidth = hole.width.source != Source::None;
  const ir::LocalId start =
      hasWidth || hole.plus ? hold(build_.length(text()), out) : ir::LocalId();

  ir::Expr* value = arguments[hole.argument]();
  const TypeId type = value->type;
  writeValue(hole, value, hole.precision.source != Source::None ? amount(hole.precision) : nullptr,
             text, out);

  if (hole.plus) out.add(build_.call(KnownFunction::AddPlus, {}, {lent(), build_.read(start)}));
  if (!hasWidth) return;
  if (hole.zero) {
    out.add(
        build_.call(KnownFunction::PadZeros, {}, {lent(), build_.read(start), amount(hole.width)}));
    return;
  }
  const auto side = [&](syntax::FormatAlign align) {
    return build_.integer(align == syntax::FormatAlign::Left     ? runtime::kAlignLeft
                          : align == syntax::FormatAlign::Center ? runtime::kAlignCenter
                                                                 : runtime::kAlignRight);
  };
  ir::Expr* align =
      hole.align != syntax::FormatAlign::Default
          ? side(hole.align)
          : build_.branch(build_.call(KnownFunction::AlignsRight, {type}, {}),
                          side(syntax::FormatAlign::Right), side(syntax::FormatAlign::Left));
  ir::Expr* fill = build_.make(ir::kChar, ir::Scalar{hole.fill});
  out.add(build_.call(KnownFunction::Pad, {},
                      {lent(), build_.read(start), amount(hole.width), fill, align}));
}

}  // namespace sprout::sema
