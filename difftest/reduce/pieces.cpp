#include "difftest/reduce/pieces.h"

#include <algorithm>

#include "difftest/reduce/simplest_value.h"

namespace sprout::difftest {

Pieces::Pieces(Document& document) : document_(document) {
  for (const syntax::Node node : document.nodes()) {
    std::visit([&](const auto* each) { addParts(*each); }, node);
  }
  for (const Span part : document.sparePartsOfProperties()) add(part);
  std::ranges::stable_sort(pieces_, {}, [](const Piece& piece) {
    return std::pair(piece.removal.span.begin, ~piece.removal.span.end);
  });
  std::vector<Span> around;
  for (Piece& piece : pieces_) {
    while (!around.empty() && !around.back().contains(piece.removal.span)) around.pop_back();
    piece.depth = around.size();
    around.push_back(piece.removal.span);
  }
}

void Pieces::addParts(const syntax::Type& /*type*/) {}

void Pieces::addParts(const syntax::Stmt& statement) { add(statement.span); }

void Pieces::addParts(const syntax::Pattern& pattern) {
  if (pattern.as<syntax::WildcardPattern>() == nullptr && !sema::isRest(pattern))
    add(pattern.span, "_");
  if (const auto* record = pattern.as<syntax::StructPattern>()) {
    for (const syntax::FieldPattern& field : record->fields)
      add(document_.withComma(field.name.span.to(field.pattern->span)));
  } else if (const auto* choice = pattern.as<syntax::OrPattern>()) {
    for (std::size_t index = 1; index < choice->alternatives.size(); ++index) {
      add({choice->alternatives[index - 1]->span.end, choice->alternatives[index]->span.end});
    }
  }
}

void Pieces::addParts(const syntax::Expr& expr) {
  const ir::TypeId type = document_.typed(expr).type;
  const bool needsBraces = expr.as<syntax::BlockExpr>() != nullptr ||
                           (expr.as<syntax::IfExpr>() != nullptr && type == ir::kUnit);
  if (type && expr.as<syntax::MutExpr>() == nullptr) {
    const std::string value =
        simplestValue(document_.program(), type, Plainness::ShowsItsType).value_or("todo!()");
    add(expr.span, !needsBraces        ? value
                   : type == ir::kUnit ? "{}"
                                       : fmt::format("{{ {} }}", value));
  }
  if (const auto* match = expr.as<syntax::MatchExpr>()) {
    for (const syntax::MatchArm& arm : match->arms) add(document_.withComma(arm.span));
  } else if (const auto* record = expr.as<syntax::StructExpr>()) {
    for (const syntax::FieldInit& field : record->fields)
      add(document_.withComma(field.name.span.to(field.value->span)));
  } else if (const auto* array = expr.as<syntax::ArrayExpr>()) {
    for (const syntax::Expr* element : array->elements) add(document_.withComma(element->span));
  }
}

void Pieces::addParts(const syntax::Item& item) {
  const auto* function = item.as<syntax::FunctionItem>();
  if (function == nullptr || document_.text(function->name) != "main") add(item.span);
  if (const auto* record = item.as<syntax::StructItem>()) addNamedFields(record->fields);
  if (const auto* choice = item.as<syntax::EnumItem>()) {
    for (const syntax::Variant& variant : choice->variants) {
      add(document_.withComma(variant.span));
      addNamedFields(variant.fields);
    }
  }
}

void Pieces::addNamedFields(const syntax::Fields& fields) {
  if (fields.shape != syntax::FieldShape::Named) return;
  for (const syntax::Field& field : fields.list) add(document_.withComma(field.span));
}

std::vector<std::vector<Cut>> Pieces::removalsByDepth() const {
  std::vector<std::vector<Cut>> levels;
  for (const auto& [removal, depth] : pieces_) {
    if (removal.text.size() >= removal.span.end - removal.span.begin) continue;
    levels.resize(std::max(levels.size(), depth + 1));
    levels[depth].push_back({removal});
  }
  return levels;
}

Cut Pieces::catchAll(Span subject, const EditSet& edits) const {
  Cut cut;
  document_.forEach<syntax::Expr, syntax::MatchExpr>(
      [&](const syntax::Expr&, const syntax::MatchExpr& match) {
        if (match.subject->span.begin != subject.begin) return;
        for (const syntax::MatchArm& arm : match.arms) {
          const Span test =
              arm.guard != nullptr ? arm.pattern->span.to(arm.guard->span) : arm.pattern->span;
          if (!edits.covers(test)) cut = {{test, "_"}};
        }
      });
  return cut;
}

Cut Pieces::repair(Diag kind, Span error, const EditSet& edits) const {
  if (kind == Diag::NonExhaustiveMatch) {
    if (Cut cut = catchAll(error, edits); !cut.empty()) return cut;
  }
  for (std::size_t index = pieces_.size(); index-- > 0;) {
    const Edit& removal = pieces_[index].removal;
    if (removal.span.contains(error) && !edits.covers(removal.span) &&
        document_.text(removal.span) != removal.text)
      return {removal};
  }
  return {};
}

}  // namespace sprout::difftest
