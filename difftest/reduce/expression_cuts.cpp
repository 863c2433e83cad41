#include <algorithm>

#include "difftest/reduce/cuts.h"
#include "difftest/reduce/simplest_value.h"

namespace sprout::difftest {
namespace {

using syntax::Expr;

constexpr int kHoistingDepth = 3;

Cut keepOnly(Span whole, Span part, std::string before = "", std::string after = "") {
  Cut cut;
  if (whole.begin != part.begin || !before.empty())
    cut.push_back({{whole.begin, part.begin}, std::move(before)});
  if (whole.end != part.end || !after.empty())
    cut.push_back({{part.end, whole.end}, std::move(after)});
  return cut;
}

template <class Visit>
void forEachExprBelow(const Document& document, syntax::Node node, int depth, const Visit& visit) {
  syntax::forEachChild(node, [&](syntax::Node child) {
    const auto* expr = std::get_if<const Expr*>(&child);
    if (expr != nullptr && !document.isEditable(**expr)) return;
    if (depth > 1) forEachExprBelow(document, child, expr != nullptr ? depth - 1 : depth, visit);
    if (expr != nullptr) visit(**expr);
  });
}

// Whether it can be an operand without brackets.
bool bindsTightly(const Expr& expr) {
  return expr.as<syntax::BinaryExpr>() == nullptr && expr.as<syntax::UnaryExpr>() == nullptr &&
         expr.as<syntax::CastExpr>() == nullptr && expr.as<syntax::ClosureExpr>() == nullptr &&
         expr.as<syntax::RangeExpr>() == nullptr;
}

void addStatementHoists(Document& document, Span whole, syntax::Node node, std::vector<Cut>& cuts) {
  forEachExprBelow(document, node, kHoistingDepth, [&](const Expr& part) {
    const ir::TypeId type = document.typed(part).type;
    if (!type || part.as<syntax::LiteralExpr>() != nullptr) return;
    if (part.as<syntax::BlockExpr>() != nullptr && type == ir::kUnit) {
      cuts.push_back(keepOnly(whole, {part.span.begin + 1, part.span.end - 1}));
    } else if (part.span.begin != whole.begin || part.span.end + 1 < whole.end) {
      if (part.as<syntax::PathExpr>() == nullptr)
        cuts.push_back(keepOnly(whole, part.span, "", ";"));
      if (type != ir::kUnit) cuts.push_back(keepOnly(whole, part.span, "println!(\"{}\", ", ");"));
    }
  });
}

void addFormatTrims(const Document& document, const syntax::FormatString& format,
                    std::vector<Cut>& cuts) {
  SourceOffset textStart = format.span.begin + 1;
  const auto dropTextUpTo = [&](SourceOffset end) {
    if (textStart < end) cuts.push_back({{{textStart, end}, ""}});
  };
  for (const syntax::FormatPiece& piece : format.pieces) {
    const auto* hole = std::get_if<syntax::FormatHole>(&piece);
    if (hole == nullptr) continue;
    dropTextUpTo(hole->span.begin);
    textStart = hole->span.end;
    Cut cut = {{hole->span, ""}};
    if (hole->argument < format.writtenCount) {
      const Span before =
          hole->argument == 0 ? format.span : format.arguments[hole->argument - 1]->span;
      cut.push_back({{before.end, format.arguments[hole->argument]->span.end}, ""});
    }
    cuts.push_back(cut);
    if (const std::size_t colon = document.text(hole->span).find(':');
        colon != std::string_view::npos) {
      cuts.push_back(
          {{{static_cast<SourceOffset>(hole->span.begin + colon), hole->span.end - 1}, ""}});
    }
  }
  dropTextUpTo(format.span.end - 1);
}

void addExprTrims(Document& document, const Expr& expr, std::vector<Cut>& cuts) {
  const auto drop = [&](Span span) { cuts.push_back({{span, ""}}); };
  const auto dropTypeArguments = [&](syntax::TypeList written) {
    if (!written.empty()) drop(document.withBrackets(written.front()->span, written.back()->span));
  };
  if (const auto* branch = expr.as<syntax::IfExpr>();
      branch != nullptr && branch->elseBranch != nullptr) {
    drop({branch->thenBlock->span.end, expr.span.end});
  } else if (const auto* match = expr.as<syntax::MatchExpr>()) {
    for (const syntax::MatchArm& arm : match->arms) {
      if (arm.guard != nullptr) drop({arm.pattern->span.end, arm.guard->span.end});
    }
  } else if (const auto* macro = expr.as<syntax::MacroExpr>();
             macro != nullptr && macro->format != nullptr) {
    addFormatTrims(document, *macro->format, cuts);
  } else if (const auto* path = expr.as<syntax::PathExpr>()) {
    for (const syntax::PathSegment& segment : path->path.segments)
      dropTypeArguments(segment.arguments);
  } else if (const auto* call = expr.as<syntax::MethodCallExpr>()) {
    dropTypeArguments(call->typeArguments);
  } else if (const auto* closure = expr.as<syntax::ClosureExpr>()) {
    for (const syntax::Parameter& parameter : closure->parameters) {
      if (parameter.type != nullptr) drop({parameter.pattern->span.end, parameter.span.end});
    }
  } else if (const auto* block = expr.as<syntax::BlockExpr>();
             block != nullptr && block->tail != nullptr) {
    if (document.typed(expr).type == ir::kUnit) drop(block->tail->span);
  }
  const ir::TypeId type = document.typed(expr).type;
  const auto shortest = simplestValue(document.program(), type, Plainness::Shortest);
  if (shortest && shortest != simplestValue(document.program(), type, Plainness::ShowsItsType))
    cuts.push_back({{expr.span, *shortest}});
}

}  // namespace

std::vector<Cut> hoistingCuts(Document& document) {
  std::vector<Cut> cuts;
  for (const syntax::Node node : document.nodes()) {
    if (std::holds_alternative<const syntax::Stmt*>(node))
      addStatementHoists(document, syntax::spanOf(node), node, cuts);
    const auto* whole = std::get_if<const Expr*>(&node);
    const ir::TypeId type = whole != nullptr ? document.typed(**whole).type : ir::TypeId();
    if (!type) continue;
    if (const auto* macro = (*whole)->as<syntax::MacroExpr>();
        macro != nullptr && macro->format != nullptr) {
      // What is printed may have any type.
      for (const Expr* printed : macro->format->arguments.first(macro->format->writtenCount)) {
        forEachExprBelow(document, printed, 2 * kHoistingDepth, [&](const Expr& part) {
          cuts.push_back(keepOnly(printed->span, part.span));
        });
      }
    }
    const auto* block = (*whole)->as<syntax::BlockExpr>();
    if (block != nullptr && block->tail != nullptr) {
      const Span tail = block->tail->span;
      if (type == ir::kUnit) addStatementHoists(document, tail, block->tail, cuts);
      if (block->tail->as<syntax::BlockExpr>() != nullptr)
        cuts.push_back(keepOnly(tail, {tail.begin + 1, tail.end - 1}));
    }
    forEachExprBelow(document, node, block != nullptr ? 1 : kHoistingDepth, [&](const Expr& part) {
      if (document.typed(part).type == type) cuts.push_back(keepOnly((*whole)->span, part.span));
    });
  }
  return cuts;
}

std::vector<Cut> variableCuts(Document& document) {
  std::vector<Cut> cuts;
  document.forEach<syntax::Stmt, syntax::LetStmt>(
      [&](const syntax::Stmt& statement, const syntax::LetStmt& let) {
        const auto* name = let.pattern->as<syntax::NamePattern>();
        if (name == nullptr || let.value == nullptr) return;
        const std::vector<const Expr*> uses = document.usesOf(*name);
        const std::string value = fmt::format(
            fmt::runtime(bindsTightly(*let.value) ? "{}" : "({})"), document.text(let.value->span));
        Cut cut = {{statement.span, ""}};
        for (const Expr* use : uses) cut.push_back({use->span, value});
        const bool isRenaming = let.value->as<syntax::PathExpr>() != nullptr;
        const bool areEditable =
            std::ranges::all_of(uses, [&](const Expr* use) { return document.isEditable(*use); });
        if (isRenaming || (areEditable && !uses.empty() && uses.size() <= 2)) cuts.push_back(cut);
      });
  return cuts;
}

std::vector<Cut> trimmingCuts(Document& document) {
  std::vector<Cut> cuts;
  for (const syntax::Node node : document.nodes()) {
    if (const auto* expr = std::get_if<const Expr*>(&node)) addExprTrims(document, **expr, cuts);
  }
  document.forEach<syntax::Stmt, syntax::LetStmt>(
      [&](const syntax::Stmt&, const syntax::LetStmt& let) {
        if (let.type != nullptr)
          cuts.push_back({{{let.pattern->span.end, let.type->span.end}, ""}});
      });
  document.forEach<syntax::Pattern, syntax::NamePattern>(
      [&](const syntax::Pattern& pattern, const syntax::NamePattern& name) {
        if (name.isMut) cuts.push_back({{{pattern.span.begin, name.name.span.begin}, ""}});
        if (name.subpattern != nullptr)
          cuts.push_back({{{name.name.span.end, pattern.span.end}, ""}});
      });
  return cuts;
}

}  // namespace sprout::difftest
