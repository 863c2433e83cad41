#include "frontend/passes/optimise/tails.h"

#include "frontend/ir/places.h"

namespace sprout::ir {
namespace {

class FinalBreakRemover {
 public:
  FinalBreakRemover(Arena& arena, LabelId label) : arena_(arena), label_(label) {}

  void visit(Expr*& slot) {
    if (auto* jump = slot->as<Break>(); jump && jump->label == label_) {
      ++removed;
      slot = jump->value;
      visit(slot);
    } else if (auto* choice = slot->as<If>()) {
      visit(choice->then);
      visit(choice->otherwise);
    } else if (auto* match = slot->as<Match>()) {
      for (Arm& arm : match->arms) visit(arm.body);
    } else if (auto* block = slot->as<Block>()) {
      foldEarlyExit(*slot, *block);
      if (block->result != nullptr) visit(block->result);
    }
  }

  std::uint32_t removed = 0;

 private:
  // Makes the first statement that leaves in one branch the result, with the rest in the other.
  void foldEarlyExit(const Expr& expr, Block& block) {
    for (std::size_t i = 0; i < block.statements.size(); ++i) {
      Expr* statement = block.statements[i];
      const auto [leaving, staying] = branchesOf(*statement);
      if (leaving == nullptr) continue;
      const Block rest{block.statements.subspan(i + 1), block.result};
      *staying = arena_.make(Expr{expr.type, expr.span, rest});
      (*leaving)->type = finalOf(**leaving).type = statement->type = expr.type;
      block = {block.statements.first(i), statement};
      return;
    }
  }

  // Of a choice between a Break to the label and nothing.
  std::pair<Expr**, Expr**> branchesOf(Expr& statement) const {
    Expr** first = nullptr;
    Expr** second = nullptr;
    if (auto* choice = statement.as<If>()) {
      std::tie(first, second) = std::pair(&choice->then, &choice->otherwise);
    } else if (auto* match = statement.as<Match>(); match && match->arms.size() == 2) {
      std::tie(first, second) = std::pair(&match->arms[0].body, &match->arms[1].body);
    } else {
      return {};
    }
    if (isUnit(**first)) std::swap(first, second);
    const auto* jump = finalOf(**first).as<Break>();
    if (!isUnit(**second) || jump == nullptr || jump->label != label_) return {};
    return {first, second};
  }

  static Expr& finalOf(Expr& expr) {
    auto* block = expr.as<Block>();
    return block != nullptr && block->result != nullptr ? *block->result : expr;
  }

  Arena& arena_;
  LabelId label_;
};

}  // namespace

void Tails::gather(Expr*& slot) {
  if (--budget_ < 0) return;
  Expr& expr = *slot;
  if (auto* choice = expr.as<If>()) {
    gather(choice->then);
    gather(choice->otherwise);
  } else if (auto* match = expr.as<Match>()) {
    for (std::size_t i = 0; i < match->arms.size() && isComplete(); ++i)
      gather(match->arms[i].body);
  } else if (auto* block = expr.as<Block>(); block && block->result != nullptr) {
    gather(block->result);
  } else if (auto* labelled = expr.as<Labelled>()) {
    gather(labelled->body);
    gatherBreaks(*labelled->body, labelled->label);
  } else if (!isJump(expr) && !expr.is<Loop>()) {
    return slots_.add(&slot);
  }
  carriers_.add(&expr);
}

void Tails::gatherBreaks(Expr& expr, LabelId label) {
  if (--budget_ < 0) return;
  if (auto* jump = expr.as<Break>(); jump && jump->label == label) gather(jump->value);
  forEachChild(expr, [&](Expr* child) { gatherBreaks(*child, label); });
}

std::uint32_t removeFinalBreaks(Arena& arena, Labelled& labelled) {
  FinalBreakRemover remover(arena, labelled.label);
  remover.visit(labelled.body);
  return remover.removed;
}

}  // namespace sprout::ir
