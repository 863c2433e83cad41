#include "difftest/feedback/coverage.h"

#include <bit>

#include "codegen/mono/program.h"
#include "frontend/ir/walk.h"

namespace sprout::difftest {
namespace {

// By the kinds of a node, of its type and of its parent: how many there are before and after a
// pass.
using Census = HashMap<std::uint64_t, std::array<std::uint32_t, 2>>;

void countNodes(const ir::Program& program, const ir::Expr& expr, std::size_t parent,
                Census& census, int when) {
  const auto type = static_cast<std::uint64_t>(program.types.kind(expr.type));
  ++census[(type << 16) | (parent << 8) | expr.node.index()][when];
  ir::forEachChild(expr, [&](const ir::Expr* child) {
    countNodes(program, *child, expr.node.index(), census, when);
  });
}

}  // namespace

void Coverage::watch(std::vector<codegen::Pass>& passes) const {
  for (codegen::Pass& pass : passes) {
    const std::uint64_t name = Hasher()(pass.name);
    pass.run = [this, name, run = std::move(pass.run)](codegen::MonoProgram& mono,
                                                       codegen::MonoFunction& function) {
      Census census;
      countNodes(mono.program, *function.body.root, 0, census, 0);
      run(mono, function);
      countNodes(mono.program, *function.body.root, 0, census, 1);
      std::uint32_t size = 0;
      bool hasChanged = false;
      for (const auto& [shape, counts] : census) {
        size += counts[0];
        hasChanged |= counts[0] != counts[1];
      }
      note(mixHash(mixHash(name, hasChanged ? 1 : 2), std::bit_width(size)));
      for (const auto& [shape, counts] : hasChanged ? census : Census())
        note(mixHash(mixHash(name, shape), counts[0] == counts[1]  ? 3
                                           : counts[0] < counts[1] ? 4
                                                                   : 5));
    };
  }
}

void Coverage::note(std::uint64_t effect) const {
  if (!std::exchange(effects_[effect % kEffectSlots], true)) ++effectCount_[0];
}

}  // namespace sprout::difftest
