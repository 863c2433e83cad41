// The rules for If and Match: on a known value, and on a value that is itself a choice among known
// values, as when a call of `pop` or `cmp` has been inlined.

#include <algorithm>

#include "frontend/ir/places.h"
#include "frontend/ir/same_place.h"
#include "frontend/ir/scalar_arithmetic.h"
#include "frontend/passes/optimise/folding.h"
#include "frontend/passes/optimise/tails.h"

namespace sprout::ir {
namespace {

bool isTiny(const Expr& expr) {
  if (const auto* jump = expr.as<Break>()) return isTiny(*jump->value);
  if (const auto* jump = expr.as<Return>()) return isTiny(*jump->value);
  return isConstant(expr) || expr.is<Read>() || expr.is<Unreachable>();
}

// Whether Folder::duplicate can copy it, in fewer nodes than are left of the budget.
bool isSmallAndPlain(const Expr& expr, int& budget) {
  bool isPlain = expr.is<Binary>() || expr.is<Unary>() || expr.is<Cast>() || expr.is<Field>() ||
                 expr.is<Construct>() || expr.is<If>() || isJump(expr) || isTiny(expr);
  if (const auto* match = expr.as<Match>()) {
    isPlain = std::cmp_less(match->arms.size(), budget);
    for (std::size_t i = 0; isPlain && i < match->arms.size(); ++i) {
      forEachBinding(*match->arms[i].pattern, [&](LocalId /*local*/) { isPlain = false; });
    }
  }
  if (!isPlain || --budget < 0) return false;
  forEachChild(expr,
               [&](const Expr* child) { isPlain = isPlain && isSmallAndPlain(*child, budget); });
  return isPlain;
}

void replaceReads(Expr& expr, LocalId local, const Expr& constant) {
  if (const auto* read = expr.as<Read>(); read && read->local == local) expr = constant;
  forEachChild(expr, [&](Expr* child) { replaceReads(*child, local, constant); });
}

// As in `other => other`.
bool givesItsSubject(const Arm& arm) {
  const auto* binding = arm.pattern->as<BindingPattern>();
  const auto* read = arm.body->as<Read>();
  return binding != nullptr && read != nullptr && read->local == binding->local;
}

// `if a == b { false } else { a < b }`, as an inlined `cmp` leaves it.
bool isNeedlessTestForTie(const If& choice) {
  const auto* test = choice.condition->as<Binary>();
  const auto* onTie = choice.then->as<Scalar>();
  const auto* order = choice.otherwise->as<Binary>();
  return test != nullptr && onTie != nullptr && order != nullptr && onTie->bits == 0 &&
         test->op == BinaryOp::Equal && order->op == BinaryOp::Less &&
         isSame(*test->left, *order->left) && isSame(*test->right, *order->right);
}

bool isUsed(const LocalUsage& usage) { return usage.reads != 0; }
bool isUsedLater(const LocalUsage& usage) { return usage.outlivesArm; }

}  // namespace

Expr* Folder::spread(Let& let, const Expr& user) {
  constexpr std::size_t kMostTails = 4;
  int budget = 16;
  if (!hasTails(*let.value) || usage_[let.local].isChanged || !isSmallAndPlain(user, budget)) {
    return nullptr;
  }
  std::uint32_t reads = 0;
  mentions(user, [&](LocalId local) {
    reads += local == let.local;
    return false;
  });
  Tails tails(let.value);
  if (reads != usage_[let.local].reads || !tails.isComplete() ||
      tails.slots().size() > kMostTails ||
      !std::ranges::all_of(tails.slots(), [](Expr** tail) { return isConstant(**tail); })) {
    return nullptr;
  }
  for (Expr** tail : tails.slots()) {
    Expr* copy = duplicate(user);
    replaceReads(*copy, let.local, **tail);
    *tail = copy;
  }
  tails.retype(user.type);
  return let.value;
}

Expr* Folder::rule(Expr& expr, If& choice) {
  if (const auto* known = choice.condition->as<Scalar>()) {
    return known->bits != 0 ? choice.then : choice.otherwise;
  }
  const auto* then = choice.then->as<Scalar>();
  const auto* otherwise = choice.otherwise->as<Scalar>();
  if (then != nullptr && otherwise != nullptr) {
    if (then->bits == otherwise->bits) return after(choice.condition, choice.then);
    if (expr.type == kBool) {
      return then->bits != 0 ? choice.condition : fold(builder_.negation(choice.condition));
    }
  }
  if (Expr* jump = joinBreaks(expr, choice)) return jump;
  if (isNeedlessTestForTie(choice)) {
    // The operands of the first comparison are those that would panic.
    choice.condition->as<Binary>()->op = BinaryOp::Less;
    return choice.condition;
  }
  return hasTails(*choice.condition) ? chooseInTails(expr, choice) : nullptr;
}

// `if c { break true } else { break false }` is `break c`.
Expr* Folder::joinBreaks(const Expr& expr, If& choice) {
  const auto* first = choice.then->as<Break>();
  const auto* second = choice.otherwise->as<Break>();
  if (first == nullptr || second == nullptr || first->label != second->label ||
      !first->value->is<Scalar>() || !second->value->is<Scalar>() || first->value->type != kBool) {
    return nullptr;
  }
  --usage_.breaks(first->label);
  Expr* value = fold(builder_.branch(choice.condition, first->value, second->value));
  return builder_.make(expr.type, Break{first->label, value});
}

Expr* Folder::chooseInTails(const Expr& expr, If& choice) {
  Tails tails(choice.condition);
  if (!tails.isComplete()) return nullptr;
  const std::array branches{choice.otherwise, choice.then};
  std::array<int, 2> arrivals{};
  for (Expr** tail : tails.slots()) {
    const auto* known = (*tail)->as<Scalar>();
    if (known == nullptr) return nullptr;
    if (++arrivals[known->bits] > 1 && !isTiny(*branches[known->bits])) return nullptr;
  }
  for (Expr** tail : tails.slots()) {
    const std::uint64_t taken = (*tail)->as<Scalar>()->bits;
    *tail = --arrivals[taken] == 0 ? branches[taken] : duplicate(*branches[taken]);
  }
  tails.retype(expr.type);
  return choice.condition;
}

Expr* Folder::rule(Expr& expr, Match& match) {
  Expr* subject = match.subject;
  if (subject->is<Lend>()) return nullptr;
  const Arm* arm = armFor(match, *subject);
  if (arm == nullptr) return hasTails(*subject) ? matchInTails(expr, match) : nullptr;

  const bool isWhole = arm->pattern->as<BindingPattern>() || arm->pattern->as<WildcardPattern>();
  if (!subject->is<Construct>() && !subject->is<Scalar>() && !mayReadFields(*subject) && !isWhole)
    return nullptr;

  Expr* entered = enter(*arm, subject);
  // The `else` of a `let` never finishes, and what follows uses locals that are now never set.
  const bool isElse = std::ranges::any_of(
      match.arms, [&](const Arm& other) { return &other != arm && bindsAny(other, isUsedLater); });
  return isElse ? builder_.diverging(entered, expr.type) : entered;
}

Expr* Folder::matchInTails(Expr& expr, Match& match) {
  constexpr std::size_t kMostArms = 32;
  if (match.arms.size() > kMostArms || std::ranges::any_of(match.arms, [this](const Arm& arm) {
        return bindsAny(arm, isUsedLater);
      })) {
    return nullptr;
  }
  Tails tails(match.subject);
  if (!tails.isComplete()) return nullptr;
  SmallVector<const Arm*> taken;
  for (Expr** tail : tails.slots()) taken.add(armFor(match, **tail));
  // The Match itself moves to the one tail that may be unknown, and keeps its arms.
  const std::size_t unknown = std::ranges::count(taken, nullptr);
  if (unknown > 1 || unknown == taken.size()) return nullptr;
  const auto isShared = [&](const Arm* arm) {
    return unknown + std::ranges::count(taken, arm) > 1;
  };
  for (const Arm* arm : taken) {
    if (arm != nullptr && isShared(arm) && !isCheapToDuplicate(*arm)) return nullptr;
  }

  for (std::size_t i = 0; i < taken.size(); ++i) {
    Expr*& tail = *tails.slots()[i];
    if (taken[i] == nullptr) {
      tail = builder_.make(expr.type, Match{tail, match.arms});
    } else if (!isShared(taken[i])) {
      tail = enter(*taken[i], tail);
    } else if (!givesItsSubject(*taken[i])) {
      tail = builder_.block({tail}, duplicate(*taken[i]->body));
    }
  }
  tails.retype(expr.type);
  return match.subject;
}

bool Folder::isCheapToDuplicate(const Arm& arm) {
  return givesItsSubject(arm) || (isTiny(*arm.body) && !bindsAny(arm, isUsed));
}

bool Folder::bindsAny(const Arm& arm, bool (*test)(const LocalUsage&)) {
  bool found = false;
  forEachBinding(*arm.pattern, [&](LocalId local) { found = found || test(usage_[local]); });
  return found;
}

Arm* Folder::armFor(const Match& match, const Expr& value) const {
  for (Arm& arm : match.arms) {
    const Outcome outcome = verdictOn(*arm.pattern, &value);
    if (outcome == Outcome::Fails) continue;
    return outcome == Outcome::Matches && arm.guard == nullptr ? &arm : nullptr;
  }
  return nullptr;
}

// Without a value, nothing is known of it but its type.
Folder::Outcome Folder::verdictOn(const Pattern& pattern, const Expr* value) const {
  if (pattern.as<WildcardPattern>() != nullptr) return Outcome::Matches;
  if (const auto* binding = pattern.as<BindingPattern>()) {
    return binding->inner == nullptr ? Outcome::Matches : Outcome::Unknown;
  }
  if (const auto* choice = pattern.as<OrPattern>()) {
    for (const Pattern* alternative : choice->alternatives) {
      const Outcome outcome = verdictOn(*alternative, value);
      if (outcome != Outcome::Fails) return outcome;
    }
    return Outcome::Fails;
  }
  const Type type = program_.types[pattern.type];
  if (const auto* range = pattern.as<RangePattern>(); range && value && value->is<Scalar>()) {
    const WideInteger number = integerValue(type.kind, value->as<Scalar>()->bits);
    const bool isInside = integerValue(type.kind, range->low) <= number &&
                          number <= integerValue(type.kind, range->high);
    return isInside ? Outcome::Matches : Outcome::Fails;
  }
  const auto* variant = pattern.as<VariantPattern>();
  if (variant == nullptr) return Outcome::Unknown;
  const auto* known = value != nullptr ? value->as<Construct>() : nullptr;
  if (known != nullptr && known->variant != variant->variant) return Outcome::Fails;
  if (known == nullptr && type.kind == TypeKind::Data && program_.data[type.data()].isEnum) {
    return Outcome::Unknown;
  }
  Outcome outcome = Outcome::Matches;
  for (std::size_t i = 0; i < variant->fields.size(); ++i) {
    outcome = std::min(outcome, verdictOn(*variant->fields[i], known ? known->fields[i] : nullptr));
  }
  return outcome;
}

// A pattern moves the parts out of a value that dies, which reading its fields would not.
bool Folder::mayReadFields(const Expr& value) {
  return isPlace(value) && !hasIndex(value) && layouts_.of(value.type).isTrivial;
}

Expr* Folder::enter(const Arm& arm, Expr* value) {
  std::vector<Expr*> statements;
  bind(*arm.pattern, value, statements);
  return builder_.block(statements, arm.body);
}

// The pattern is sure to match.
void Folder::bind(Pattern& pattern, Expr* value, std::vector<Expr*>& statements) {
  if (const auto* binding = pattern.as<BindingPattern>()) {
    return statements.push_back(builder_.let(binding->local, value));
  }
  if (const auto* choice = pattern.as<OrPattern>()) {
    const auto first = std::ranges::find_if(choice->alternatives, [&](const Pattern* alternative) {
      return verdictOn(*alternative, value) == Outcome::Matches;
    });
    return bind(**first, value, statements);
  }
  const auto* variant = pattern.as<VariantPattern>();
  if (variant == nullptr) return statements.push_back(value);
  const auto* known = value->as<Construct>();
  if (known != nullptr || mayReadFields(*value)) {
    for (std::uint32_t i = 0; i < variant->fields.size(); ++i) {
      Expr* part = known != nullptr ? known->fields[i] : builder_.field(duplicate(*value), i);
      bind(*variant->fields[i], part, statements);
    }
    return;
  }
  forEachBinding(pattern, [this](LocalId local) { usage_[local].outlivesArm = true; });
  statements.push_back(builder_.match(value, {{.pattern = &pattern, .body = builder_.unit()}}));
}

}  // namespace sprout::ir
