#include <algorithm>

#include "frontend/syntax/format/styler.h"

namespace sprout::syntax {
namespace {

constexpr std::size_t kShortElementWidth = 10;

// The operand of an operator that adds no structure, or null.
const Expr* soleOperand(const Expr& expr) {
  if (const auto* unary = expr.as<UnaryExpr>()) return unary->operand;
  if (const auto* lent = expr.as<MutExpr>()) return lent->place;
  if (const auto* cast = expr.as<CastExpr>()) return cast->operand;
  if (const auto* attempt = expr.as<TryExpr>()) return attempt->operand;
  return nullptr;
}

// What a `.name` or a `?` follows, or null.
const Expr* chainedTo(const Expr& expr) {
  if (const auto* call = expr.as<MethodCallExpr>()) return call->receiver;
  if (const auto* field = expr.as<FieldExpr>()) return field->base;
  if (const auto* field = expr.as<TupleFieldExpr>()) return field->base;
  if (const auto* attempt = expr.as<TryExpr>()) return attempt->operand;
  return nullptr;
}

bool isSimpleValue(const Expr* expr) {
  if (const auto* name = expr->as<PathExpr>()) return name->path.segments.size() == 1;
  if (const auto* index = expr->as<IndexExpr>()) {
    return isSimpleValue(index->base) && isSimpleValue(index->index);
  }
  if (expr->as<MethodCallExpr>()) return false;
  const Expr* inner = soleOperand(*expr) != nullptr ? soleOperand(*expr) : chainedTo(*expr);
  return inner != nullptr ? isSimpleValue(inner) : expr->as<LiteralExpr>() != nullptr;
}

bool isCallLike(const Expr& expr) {
  if (const Expr* operand = soleOperand(expr)) return isCallLike(*operand);
  return expr.as<CallExpr>() || expr.as<MacroExpr>() || expr.as<MatchesExpr>();
}

// Whether, on several lines, its last line is a closing bracket.
bool endsInBracket(const Expr& expr) {
  if (const Expr* operand = soleOperand(expr)) return endsInBracket(*operand);
  if (const auto* closure = expr.as<ClosureExpr>()) return endsInBracket(*closure->body);
  if (const auto* call = expr.as<MethodCallExpr>()) {
    return !call->arguments.empty() && chainedTo(*call->receiver) == nullptr;
  }
  return isCallLike(expr) || expr.as<StructExpr>() || expr.as<ArrayExpr>() ||
         expr.as<TupleExpr>() || expr.as<BlockExpr>() || expr.as<MatchExpr>() ||
         expr.as<LoopExpr>();
}

ListStyle styleOfValues(const BracketList& list, ExprList values) {
  if (values.empty()) return {};
  const Expr& last = *values.back();
  const bool isAlone = list.elements.size() == 1;
  const bool allShort = std::ranges::all_of(list.elements, [](const BracketList::Element& each) {
    return each.doc.width() <= kShortElementWidth;
  });
  return {
      .flatWidth = isAlone && !isCallLike(last) ? kLineWidth : kArgumentsWidth,
      .fillsLines = allShort && std::ranges::all_of(values, isSimpleValue),
      .lastOverflows = (endsInBracket(last) || last.as<IfExpr>()) &&
                       (isAlone || last.as<ClosureExpr>() || last.as<BlockExpr>()),
      .lastIsUnmeasured = last.as<ClosureExpr>() != nullptr,
  };
}

}  // namespace

Doc Styler::arguments(ExprList values) {
  const BracketList list = readNodes(values);
  return list.layOut(styleOfValues(list, values));
}

Doc Styler::style(const TupleExpr& elements) {
  const BracketList list = readNodes(elements.elements);
  return tuple(list, styleOfValues(list, elements.elements));
}

Doc Styler::style(const RepeatExpr& repeat) {
  return {token(), node(repeat.value), word(), node(repeat.count), token()};
}

Doc Styler::style(const StructExpr& literal) {
  const Doc name = path(*literal.path);
  const BracketList fields = readList([&](std::size_t index) -> Doc {
    if (index == literal.fields.size()) return {token(), node(literal.base)};
    const FieldInit& field = literal.fields[index];
    return {field.shorthand ? Doc() : Doc{token(), word()}, node(field.value)};
  });
  using Comma = ListStyle::Comma;
  const Comma lastComma = literal.base != nullptr ? Comma::Never : Comma::WhenBroken;
  return {name, Doc::space(), fields.layOut({kLiteralFieldsWidth, lastComma})};
}

// A run of one operator breaks before all of them or none.
Doc Styler::style(const BinaryExpr& binary) {
  std::vector<const BinaryExpr*> run{&binary};
  for (const BinaryExpr* left;
       (left = run.back()->left->as<BinaryExpr>()) && left->op == binary.op;) {
    run.push_back(left);
  }
  const Doc first = node(run.back()->left);
  Doc rest;
  Doc sameLine = first;
  Doc last;
  for (; !run.empty(); run.pop_back()) {
    const Doc op = word();
    sameLine += {last, Doc::space(), op};
    last = node(run.back()->right);
    rest += {Doc::line(), op, last};
  }
  const Doc vertical{first, rest.indented()};
  // A block, or whatever follows a very short start, opens on the first line.
  if (!binary.right->as<BlockExpr>() && sameLine.width() > kIndentWidth + 1)
    return vertical.grouped();
  return Doc{sameLine, last}.orElse(
      vertical, [start = sameLine.width() + last.startWidth()](const Room& room) {
        return room.fitsStart(start);
      });
}

Doc Styler::style(const AssignExpr& assign) {
  return {node(assign.target), Doc::space(), token(), rightSide(assign.value)};
}

Styler::Links Styler::readLinks(const Expr& last) {
  std::vector<const Expr*> pending{&last};
  while (const Expr* inner = chainedTo(*pending.back())) pending.push_back(inner);
  const Expr* root = pending.back();
  const Expr& bare = root->withoutParens();
  Links links{node(root), endsInBracket(bare) || bare.as<IfExpr>()};
  // `1 .0` must not become a float.
  if (root->as<LiteralExpr>() && (*(pending.end() - 2))->as<TupleFieldExpr>()) {
    links.root += Doc::space();
  }
  for (pending.pop_back(); !pending.empty(); pending.pop_back()) {
    if (pending.back()->as<TryExpr>()) {
      (links.steps.empty() ? links.root : links.steps.back()) += token();
      continue;
    }
    links.steps.push_back({token(), token()});
    if (const auto* call = pending.back()->as<MethodCallExpr>()) {
      links.steps.back() += {typeArguments(call->typeArguments), arguments(call->arguments)};
    }
  }
  return links;
}

// On one line; or so up to the last call, whose arguments break; or with a line for each step.
Doc Styler::chain(const Expr& last) {
  const auto [root, rootEndsInBracket, steps] = readLinks(last);
  if (steps.empty()) return root;
  Doc leading = root;
  Doc laterSteps;
  for (std::size_t index = 1; index < steps.size(); ++index) {
    leading += steps[index - 1];
    laterSteps += {Doc::softLine(), steps[index]};
  }
  const std::size_t budget = steps.size() == 1 ? kLineWidth : kChainWidth;
  const Doc tooWide = breakIf(leading.width() + steps.back().width() > budget);
  const Doc allSteps{Doc::softLine(), steps.front(), laterSteps};
  if (rootEndsInBracket && !root.canBeFlat()) return Doc{root, allSteps}.grouped();

  // A root no wider than the indent keeps the first step on its line.
  const auto rootIsShort = [width = root.width()](const Room& room) {
    return room.column + width <= room.indent + kIndentWidth;
  };
  Doc vertical = Doc{root, steps.front(), laterSteps.indented()}.orElse(
      {root, allSteps.indented(), tooWide}, rootIsShort);
  const std::size_t firstLine = leading.width() + steps.back().startWidth();
  if (firstLine > budget) return vertical;
  return Doc{leading, steps.back()}.orElse(
      vertical, [firstLine, width = steps.back().width()](const Room& room) {
        return room.fitsStart(firstLine) && !room.fitsOnNextLine(width);
      });
}

Doc Styler::style(const ClosureExpr& closure) {
  const BracketList parameters =
      readList([&](std::size_t index) { return parameter(closure.parameters[index]); });
  const Doc inside =
      parameters.contents({.lastComma = ListStyle::Comma::Never, .fillsLines = true});
  return {Doc{parameters.opener, inside.indented(), parameters.closer}.grouped(),
          result(closure.result),
          endsInBracket(*closure.body) ? Doc{Doc::space(), node(closure.body)}
                                       : rightSide(closure.body, Start::NextLine)};
}

Doc Styler::style(const MacroExpr& macro) {
  std::vector<const Expr*> values(macro.operands.begin(), macro.operands.end());
  if (macro.format != nullptr) {
    const ExprList written = macro.format->arguments.first(macro.format->writtenCount);
    values.insert(values.end(), written.begin(), written.end());
  }
  const std::size_t formatIndex = macro.operands.size();
  const Doc name{token(), token()};
  const BracketList list = readList([&](std::size_t index) -> Doc {
    if (index < formatIndex) return node(values[index]);
    if (index == formatIndex) return token();
    const bool isNamed = kind() == TokenKind::Identifier && peek(1) == "=";
    return {isNamed ? Doc{token(), spaced()} : Doc(), node(values[index - 1])};
  });
  ListStyle style = styleOfValues(list, values);
  style.lastComma = ListStyle::Comma::Never;
  if (macro.format != nullptr) {
    style.fillsLines = false;
    if (list.elements.size() == formatIndex + 1)
      style.lastOverflows = style.lastIsUnmeasured = false;
    if (std::ranges::all_of(values, isSimpleValue)) style.ownLineAt = formatIndex;
  }
  return {name, list.layOut(style)};
}

Doc Styler::style(const MatchesExpr& matches) {
  const auto argument = [&](std::size_t index) -> Doc {
    if (index == 0) return node(matches.subject);
    return {pattern(matches.pattern),
            matches.guard != nullptr ? Doc{spaced(), node(matches.guard)} : Doc()};
  };
  return {token(), token(), readList(argument).layOut({kArgumentsWidth, ListStyle::Comma::Never})};
}

}  // namespace sprout::syntax
