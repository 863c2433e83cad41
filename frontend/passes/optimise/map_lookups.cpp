#include "frontend/passes/optimise/map_lookups.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "frontend/ir/builder.h"
#include "frontend/ir/lenders.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/ir/same_place.h"
#include "frontend/passes/normalise.h"

namespace sprout::ir {
namespace {

// Each write is compared with all the facts, so only the latest are kept.
constexpr std::size_t kMostFacts = 16;
constexpr int kDeepestKeyType = 4;

// Whether comparing and hashing such keys runs none of the program's own code.
bool isPlainKey(Program& program, TypeId key, int depth = 0) {
  const Type type = program.types[key];
  if (isScalar(type.kind) || key == program.stringType()) return true;
  if (type.hasParameter || depth == kDeepestKeyType) return false;
  const auto arePlain = [&](TypeList parts) {
    return std::ranges::all_of(parts,
                               [&](TypeId part) { return isPlainKey(program, part, depth + 1); });
  };
  if (type.kind == TypeKind::Tuple || type.kind == TypeKind::Array) return arePlain(type.arguments);
  if (type.kind != TypeKind::Data) return false;
  for (const KnownTrait trait : {KnownTrait::Eq, KnownTrait::Hash}) {
    const FunctionId member = program.traits[program.known(trait)].members.front();
    const Function& bound =
        program.functions[program.bind({member, program.types.list({&key, 1})}).function];
    if (bound.kind != FunctionKind::Derived && !program.modules[bound.module].isStandard)
      return false;
  }
  for (std::uint32_t variant = 0; variant < program.data[type.data()].variants.size(); ++variant) {
    if (!arePlain(program.fieldTypes(key, variant))) return false;
  }
  return true;
}

// Walks in the order of evaluation, with the facts that hold on every path to the current node.
class LookupReuser {
 public:
  LookupReuser(Program& program, Body& body) : program_(program), body_(body), lenders_(body) {}

  // Returns whether the body has changed.
  bool run() {
    visit(body_.root, true);
    if (positions_.empty()) return false;
    body_.root = Builder(program_, body_, body_.root->span).block(positions_, body_.root);
    return true;
  }

 private:
  // Evaluating `value` again would give what it gave before.
  struct Fact {
    Expr* value;
    LocalId holder;           // A temporary that has the result. For a lookup, made on demand.
    Expr** entry = nullptr;   // Set for a lookup: the `map.entries[value].value` that was copied.
    Expr* reached = nullptr;  // That place, once it uses `holder`.
    std::size_t depth;        // How many branches and loops lie around it.
  };

  const Call* asCallOf(const Expr& expr, KnownFunction function) const {
    const auto* call = expr.as<Call>();
    return call != nullptr && call->function == program_.known(function) ? call : nullptr;
  }

  static Index* entryStepOf(Expr& expr) {
    auto* value = expr.as<Field>();
    return value != nullptr ? value->base->as<Index>() : nullptr;
  }

  void visit(Expr*& slot, bool isCopied) {
    Expr& expr = *slot;
    if (auto* block = expr.as<Block>()) return visitBlock(*block);
    const bool isLoopNode = isLoop(expr);
    const bool branches = expr.is<If>() || expr.is<Match>();
    // The end of a loop's body may change what a fact from outside it rests on.
    const std::size_t outerLoopDepth =
        std::exchange(loopDepth_, isLoopNode ? depth_ + 1 : loopDepth_);
    std::size_t position = 0;
    forEachChild(expr, [&](Expr*& child) {
      const bool mayBeSkipped = isLoopNode || expr.is<Labelled>() || (branches && position > 0);
      const bool isView = expr.is<Match>() || (expr.is<Construct>() && !isCopied);
      depth_ += mayBeSkipped;
      visit(child, !isView && child != changedPlace(expr) && isOwnedOperand(expr, position));
      depth_ -= mayBeSkipped;
      std::erase_if(facts_, [this](const Fact& fact) { return fact.depth > depth_; });
      ++position;
    });
    loopDepth_ = outerLoopDepth;
    if (const Expr* changed = changedPlace(expr)) forget(*changed);
    learn(slot, isCopied);
  }

  bool isOwnedOperand(const Expr& parent, std::size_t position) const {
    const auto* let = parent.as<Let>();
    return let != nullptr ? body_.locals[let->local].storage == Storage::Owned
                          : !borrowsOperand(program_, parent, position);
  }

  void visitBlock(Block& block) {
    for (Expr*& statement : block.statements) {
      if (const Call* insert = asCallOf(*statement, KnownFunction::MapInsert)) {
        // The map is reached last, so the other arguments may hold the lookup.
        for (Expr*& argument : insert->arguments.subspan(1)) visit(argument, true);
        // A store leaves all keys where they are, so the facts still hold after it.
        if (Expr* store = storeFor(*insert, statement->span)) {
          statement = store;
        } else {
          visit(insert->arguments[0], false);
        }
      } else {
        visit(statement, true);
      }
    }
    if (block.result != nullptr) visit(block.result, true);
  }

  void learn(Expr*& slot, bool isCopied) {
    Index* step = isCopied ? entryStepOf(*slot) : nullptr;
    const auto* let = slot->as<Let>();
    if (step != nullptr && isPlace(*slot) && asCallOf(*step->index, KnownFunction::MapFind)) {
      facts_.push_back({.value = step->index, .entry = &slot, .depth = depth_});
    } else if (let != nullptr && !body_.locals[let->local].name &&
               isSame(*let->value, *let->value)) {
      facts_.push_back({.value = let->value, .holder = let->local, .depth = depth_});
    }
    if (facts_.size() > kMostFacts) facts_.erase(facts_.begin());
  }

  void forget(const Expr& changed) {
    std::erase_if(facts_, [&](const Fact& fact) {
      return fact.holder == localOf(changed) || dependsOn(*fact.value, changed);
    });
  }

  bool dependsOn(const Expr& value, const Expr& changed) const {
    bool depends = false;
    const auto visitPart = [&](const Expr* part) {
      depends = depends || dependsOn(*part, changed);
    };
    if (!isPlace(value)) {
      forEachChild(value, visitPart);
      return depends;
    }
    forEachIndex(value, visitPart);
    if (localOf(value) == localOf(changed))
      return depends || FieldPath(value).overlaps(FieldPath(changed));
    lenders_.forEachSource(localOf(value), [&](LocalId source) {
      lenders_.forEachSource(localOf(changed), [&](LocalId other) { depends |= source == other; });
    });
    return depends;
  }

  bool isKnownSame(const Expr& left, const Expr& right) const {
    return isSame(left, right, [this](LocalId local) -> const Expr* {
      const auto fact = std::ranges::find(facts_, local, &Fact::holder);
      return fact != facts_.end() && fact->depth >= loopDepth_ ? fact->value : nullptr;
    });
  }

  // Null if the key has not been looked up.
  Expr* storeFor(const Call& insert, Span span) {
    Expr* map = insert.arguments[0]->as<Lend>()->place;
    // The latest lookup is the one whose entry can move.
    const auto lookup = std::find_if(facts_.rbegin(), facts_.rend(), [&](const Fact& fact) {
      if (fact.entry == nullptr || fact.depth < loopDepth_) return false;
      const ExprList searched = fact.value->as<Call>()->arguments;
      return isKnownSame(*searched[0], *map) && isKnownSame(*searched[1], *insert.arguments[1]);
    });
    if (lookup == facts_.rend() || !isPlainKey(program_, insert.arguments[1]->type)) return nullptr;
    if (!lookup->holder) keepPosition(*lookup);
    Builder build(program_, body_, span);
    const Field& value = *lookup->reached->as<Field>();
    const Field& entries = *value.base->as<Index>()->base->as<Field>();
    Expr* entry = build.index(build.field(map, entries.index), build.read(lookup->holder), false);
    return build.assign(build.field(entry, value.index), insert.arguments[2]);
  }

  void keepPosition(Fact& lookup) {
    lookup.reached = *lookup.entry;
    Builder build(program_, body_, lookup.reached->span);
    lookup.holder = build.temporary(kI64);
    positions_.push_back(build.let(lookup.holder, build.integer(0)));
    entryStepOf(*lookup.reached)->index = build.read(lookup.holder);
    const LocalId copy = build.temporary(lookup.reached->type);
    *lookup.entry = build.block(
        {build.assign(build.read(lookup.holder), lookup.value), build.let(copy, lookup.reached)},
        build.read(copy));
  }

  Program& program_;
  Body& body_;
  Lenders lenders_;
  std::vector<Fact> facts_;
  std::vector<Expr*> positions_;  // The Lets of the new locals.
  std::size_t depth_ = 0;
  std::size_t loopDepth_ = 0;  // The depth just inside the innermost loop.
};

}  // namespace

void reuseMapLookups(Program& program, Body& body) {
  bool searches = false;
  forEachNode(*body.root, [&](const Expr& expr) {
    const auto* call = expr.as<Call>();
    searches |= call != nullptr && call->function == program.known(KnownFunction::MapFind);
  });
  if (searches && LookupReuser(program, body).run()) normalise(program, body);
}

}  // namespace sprout::ir
