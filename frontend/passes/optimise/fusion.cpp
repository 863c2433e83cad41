#include "frontend/passes/optimise/fusion.h"

#include <optional>

#include "frontend/ir/builder.h"
#include "frontend/ir/places.h"
#include "frontend/passes/hoist.h"
#include "frontend/passes/optimise/effects.h"
#include "frontend/passes/optimise/simplify.h"

namespace sprout::ir {
namespace {

Expr* operandOf(const Expr& expr, Intrinsic intrinsic) {
  const auto* call = expr.as<IntrinsicCall>();
  return call != nullptr && call->intrinsic == intrinsic ? call->arguments.front() : nullptr;
}

bool isReadOf(const Expr* expr, LocalId local) {
  return expr != nullptr && expr->is<Read>() && localOf(*expr) == local;
}

bool isLengthOf(const Expr* expr, LocalId array) {
  return expr != nullptr && isReadOf(operandOf(*expr, Intrinsic::Length), array);
}

bool makesEmptyArray(const Expr& expr) {
  const auto* literal = expr.as<ArrayLiteral>();
  return literal != nullptr ? literal->elements.empty()
                            : operandOf(expr, Intrinsic::WithCapacity) != nullptr;
}

// Appends what runs in an expression, in order, as far as that is a plain sequence.
void addSteps(Expr& expr, std::vector<Expr*>& steps, bool& hasEnded) {
  constexpr std::size_t kMostSteps = 24;
  hasEnded |= steps.size() >= kMostSteps;
  if (hasEnded) return;
  Expr* inner = nullptr;
  if (auto* let = expr.as<Let>()) inner = let->value;
  if (auto* update = expr.as<Update>()) inner = update->value;
  if (auto* assign = expr.as<Assign>()) inner = assign->value;
  if (auto* choice = expr.as<If>()) inner = choice->condition;
  if (expr.is<Block>() || expr.is<Labelled>()) {
    forEachChild(expr, [&](Expr* child) { addSteps(*child, steps, hasEnded); });
  } else if (inner != nullptr && (inner->is<Labelled>() || inner->is<Block>())) {
    addSteps(*inner, steps, hasEnded);
  } else {
    return steps.push_back(&expr);
  }
  hasEnded = true;
}

class Fuser {
 public:
  Fuser(Program& program, Body& body, Overflows overflows)
      : program_(program), body_(body), builder_(program, body), overflows_(overflows) {}

  void visit(Expr& expr) {
    if (auto* block = expr.as<Block>()) {
      for (std::size_t i = 0; i < block->statements.size(); ++i) {
        const auto* let = block->statements[i]->as<Let>();
        if (let != nullptr && makesEmptyArray(*let->value)) fuseAround(*block, i);
      }
    }
    forEachChild(expr, [this](Expr* child) { visit(*child); });
  }

  bool hasFused = false;

 private:
  // The statements that use one array.
  struct Chain {
    Expr* creation;
    LocalId array;
    Expr* producer = nullptr;
    Expr* push = nullptr;
    Expr* sizing = nullptr;  // A `with_capacity(array.len())` for the next array, if there is one.
    Expr* consumer = nullptr;
    std::vector<Expr*> elements;  // The consumer's reads of its element.
  };

  Usage& usage() { return usage_ ? *usage_ : usage_.emplace(program_, body_); }

  EffectSummary summarise(Expr& expr) {
    EffectSummary effects(program_.types, usage());
    effects.add(expr);
    return effects;
  }

  void fuseAround(Block& block, std::size_t position) {
    Chain chain{block.statements[position], block.statements[position]->as<Let>()->local};
    const std::size_t end = std::min(block.statements.size(), position + kFarthestProducer);
    while (++position < end && chain.producer == nullptr) {
      const EffectSummary effects = summarise(*block.statements[position]);
      if (!effects.isKnown()) return;
      if (effects.reads.contains(chain.array)) chain.producer = block.statements[position];
    }
    if (chain.producer == nullptr || chain.producer->is<Let>() || chain.producer->is<Match>())
      return;

    std::vector<Expr*> steps;
    bool hasEnded = false;
    for (; position < block.statements.size() && !hasEnded; ++position) {
      addSteps(*block.statements[position], steps, hasEnded);
    }
    if (block.result != nullptr) addSteps(*block.result, steps, hasEnded);
    EffectSummary between(program_.types, usage());
    if (findConsumer(chain, steps, between)) tryFusing(chain, between);
  }

  bool findConsumer(Chain& chain, std::span<Expr* const> steps, EffectSummary& between) {
    for (Expr* step : steps) {
      const auto* loop = step->as<CountedLoop>();
      if (loop != nullptr && isLengthOf(loop->end, chain.array)) {
        chain.consumer = step;
        findElements(chain, *loop->body);
        const auto* start = loop->start->as<Scalar>();
        return start != nullptr && start->bits == 0 && !loop->inclusive;
      }
      const auto* let = step->as<Let>();
      if (let == nullptr || !makesEmptyArray(*let->value) || let->value->is<ArrayLiteral>()) {
        between.add(*step);
      } else if (Expr* capacity = operandOf(*let->value, Intrinsic::WithCapacity);
                 isLengthOf(capacity, chain.array) && chain.sizing == nullptr) {
        chain.sizing = let->value;
      } else {
        between.add(*capacity);
      }
    }
    return false;
  }

  static void findElements(Chain& chain, Expr& expr) {
    const auto* index = expr.as<Index>();
    if (index != nullptr && isReadOf(index->base, chain.array) &&
        isReadOf(index->index, chain.consumer->as<CountedLoop>()->counter)) {
      chain.elements.push_back(&expr);
    }
    forEachChild(expr, [&](Expr* child) { findElements(chain, *child); });
  }

  void tryFusing(Chain& chain, const EffectSummary& between) {
    // The bounds of a loop stay where they are, so what they do does not matter.
    auto* loop = chain.producer->as<CountedLoop>();
    EffectSummary producer(program_.types, usage());
    producer.add(loop != nullptr ? *loop->body : *chain.producer);
    const EffectSummary consumer = summarise(*chain.consumer->as<CountedLoop>()->body);
    for (Expr* push : producer.pushes) {
      if (isReadOf(operandOf(*push, Intrinsic::Push)->as<Lend>()->place, chain.array))
        chain.push = push;
    }
    const std::size_t uses = 2 + (chain.sizing != nullptr ? 1 : 0) + chain.elements.size();
    if (chain.push == nullptr || usage()[chain.array].reads != uses || !producer.isKnown() ||
        !consumer.isKnown() || !between.isKnown() || consumer.changes.contains(chain.array)) {
      return;
    }
    producer.changes.erase(chain.array);
    if (producer.exits || producer.interferesWith(between) || producer.interferesWith(consumer))
      return;

    const bool mustFinish = producer.hasEffects() || !producer.changes.empty();
    if (mustFinish && (between.exits || consumer.exits)) return;
    if (producer.hasEffects()) {
      // After an overflow that waits, the consumer runs on with wrong numbers.
      if (between.hasEffects() || consumer.hasOtherEffects || consumer.loops) return;
      if (!consumer.overflows.empty() && overflows_ == Overflows::PanicAtOnce) return;
    }
    fuse(chain, producer.hasEffects() ? consumer.overflows : std::vector<Expr*>());
  }

  void fuse(const Chain& chain, const std::vector<Expr*>& waiting) {
    hasFused = true;
    builder_.span = chain.consumer->span;
    const CountedLoop consumer = *chain.consumer->as<CountedLoop>();
    Expr* value = chain.push->as<IntrinsicCall>()->arguments.back();
    const LocalId element = builder_.temporary(value->type);
    for (Expr* use : chain.elements) use->node = Read{element};

    std::vector<Expr*> iteration{builder_.let(element, value)};
    std::vector<Expr*> whole;
    if (usage()[consumer.counter].reads != chain.elements.size()) {
      whole.push_back(builder_.let(consumer.counter, builder_.integer(-1)));
      iteration.push_back(builder_.make(
          kUnit,
          Update{BinaryOp::WrappingAdd, builder_.read(consumer.counter), builder_.integer(1)}));
    }
    iteration.push_back(consumer.body);
    *chain.push = *builder_.block(iteration);

    whole.push_back(detachProducer(*chain.producer));
    if (!waiting.empty()) makeOverflowsWait(waiting, whole);
    *chain.consumer = *builder_.block(whole);
    forgetArray(chain);
  }

  // Leaves only the evaluation of its bounds in its place.
  Expr* detachProducer(Expr& producer) {
    Expr* moved = program_.arena.make(producer);
    std::vector<Expr*> bounds;
    if (auto* loop = moved->as<CountedLoop>()) {
      bounds = {hoist(builder_, loop->start), hoist(builder_, loop->end)};
    }
    producer = *builder_.block(bounds);
    return moved;
  }

  // The next array is made as this one was.
  void forgetArray(const Chain& chain) {
    Expr* creation = chain.creation->as<Let>()->value;
    auto* sized = creation->as<IntrinsicCall>();
    *chain.creation =
        sized != nullptr ? *hoist(builder_, sized->arguments.front()) : *builder_.unit();
    if (chain.sizing == nullptr) return;
    if (sized != nullptr) {
      chain.sizing->as<IntrinsicCall>()->arguments = sized->arguments;
    } else {
      chain.sizing->node = ArrayLiteral{};
    }
  }

  void makeOverflowsWait(std::span<Expr* const> operations, std::vector<Expr*>& statements) {
    const LocalId failed = builder_.temporary(kI64);
    const auto failedIs = [&](std::size_t number) {
      return builder_.binary(BinaryOp::Equal, builder_.read(failed), builder_.integer(number));
    };
    statements.insert(statements.begin(), builder_.let(failed, builder_.integer(0)));
    for (std::size_t i = 0; i < operations.size(); ++i) {
      builder_.span = operations[i]->span;
      wrapAndRecord(*operations[i],
                    builder_.branch(failedIs(0), builder_.assign(builder_.read(failed),
                                                                 builder_.integer(i + 1))));
      Expr* overflow =
          builder_.binary(BinaryOp::Add, builder_.integer(INT64_MAX), builder_.integer(1));
      statements.push_back(builder_.branch(failedIs(i + 1), builder_.block({overflow})));
    }
  }

  void wrapAndRecord(Expr& operation, Expr* record) {
    constexpr std::pair<Intrinsic, BinaryOp> kForms[] = {
        {Intrinsic::AddOverflows, BinaryOp::WrappingAdd},
        {Intrinsic::SubOverflows, BinaryOp::WrappingSub},
        {Intrinsic::MulOverflows, BinaryOp::WrappingMul}};
    Expr* wrapping = program_.arena.make(operation);
    auto* binary = wrapping->as<Binary>();
    auto* update = wrapping->as<Update>();
    Expr*& left = binary != nullptr ? binary->left : update->place;
    Expr*& right = binary != nullptr ? binary->right : update->value;
    BinaryOp& op = binary != nullptr ? binary->op : update->op;
    const auto [test, wrappingOp] = kForms[static_cast<std::size_t>(op)];
    op = wrappingOp;

    std::vector<Expr*> statements;
    if (binary != nullptr) statements.push_back(hoist(builder_, left));
    statements.push_back(hoist(builder_, right));
    const ExprList operands =
        builder_.list({program_.arena.make(*left), program_.arena.make(*right)});
    const IntrinsicCall overflows{test, program_.types.list({&left->type, 1}), operands};
    statements.push_back(builder_.branch(builder_.make(kBool, overflows), record));
    operation = *builder_.block(statements, wrapping);
  }

  static constexpr std::size_t kFarthestProducer = 12;

  Program& program_;
  Body& body_;
  Builder builder_;
  Overflows overflows_;
  std::optional<Usage> usage_;
};

}  // namespace

void fuseLoops(Program& program, Layouts& layouts, Body& body, Overflows overflows) {
  Fuser fuser(program, body, overflows);
  fuser.visit(*body.root);
  if (fuser.hasFused) simplify(program, layouts, body);
}

}  // namespace sprout::ir
