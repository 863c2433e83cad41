#include "frontend/passes/drop_writer.h"

#include <algorithm>

#include "frontend/ir/places.h"
#include "frontend/passes/hoist.h"

namespace sprout::ir {

Expr* DropWriter::make(LocalList locals, Span span) {
  builder_.span = span;
  return builder_.make(kUnit, Drop{arena_.copy(locals)});
}

void DropWriter::before(Expr*& slot, LocalList locals) {
  if (locals.empty()) return;
  Expr* drop = make(locals, slot->span);
  if (auto* block = slot->as<Block>()) {
    const ExprList longer = arena_.list<Expr*>(block->statements.size() + 1);
    longer.front() = drop;
    std::ranges::copy(block->statements, longer.begin() + 1);
    block->statements = longer;
  } else {
    slot = isUnit(*slot) ? drop : builder_.block({drop}, slot);
  }
}

void DropWriter::after(Expr*& slot, LocalList locals) {
  if (slot->type == kNever) return;
  Expr* drop = make(locals, slot->span);
  if (slot->type == kUnit) {
    slot = builder_.block({slot, drop});
    return;
  }
  Expr* let = hoist(builder_, slot);
  slot->as<Read>()->moves = needsDrop_(slot->type);
  slot = builder_.block({let, drop}, slot);
}

}  // namespace sprout::ir
