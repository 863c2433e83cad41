#include "difftest/mutate/typed_edits.h"

#include <algorithm>

#include <fmt/core.h>

namespace sprout::difftest {
namespace {

using namespace syntax;

constexpr std::size_t kLongestCopy = 400;
constexpr int kAttemptsForEachEdit = 8;

// Null if no item passes the test.
template <class Item, class Test>
const Item* pickWhere(const std::vector<Item>& items, Random& random, const Test& test) {
  std::vector<const Item*> fitting;
  for (const Item& item : items) {
    if (test(item)) fitting.push_back(&item);
  }
  return fitting.empty() ? nullptr : random.pick(fitting);
}

bool isShort(Span span) { return span.end - span.begin <= kLongestCopy; }

// Each edit is empty if it does not apply.
class Editor {
 public:
  Editor(const Outline& program, const Outline& donor, Random& random)
      : program_(program), donor_(donor), random_(random) {}

  Cut anyEdit() {
    const auto* site = pickWhere(program_.expressions(), random_,
                                 [](const ExprSite& each) { return each.isValue; });
    if (site == nullptr) return {};
    switch (random_.between(0, 11)) {
      case 0:
      case 1: return transplant(*site, program_);
      case 2:
      case 3: return transplant(*site, donor_);
      case 4:
      case 5: return withEffect(*site);
      case 6: return withJump(*site);
      case 7: return otherValue(*site);
      case 8: return exchange(*site);
      case 9: return withGuard(*site);
      default: return wrapStatement();
    }
  }

 private:
  std::string text(const ExprSite& site) const { return program_.text(site.expr->span); }

  const VariableSite* variableAt(const ExprSite& site, const std::string& type) {
    return pickWhere(program_.variables(), random_, [&](const VariableSite& variable) {
      return variable.function == site.function && variable.scope.contains(site.expr->span) &&
             (type.empty() || program_.typeName(variable.type) == type);
    });
  }

  // The text of a part of `origin`, with variables from the site in place of those that it names.
  std::optional<std::string> adapted(Span part, const Outline& origin, const ExprSite& site) {
    EditSet renamed(origin.view(part), part.begin);
    for (const VariableSite& variable : origin.variables()) {
      if (part.contains(variable.pattern->name.span)) continue;
      const VariableSite* substitute = nullptr;
      for (const Expr* use : variable.uses) {
        if (!part.contains(use->span)) continue;
        if (substitute == nullptr) substitute = variableAt(site, origin.typeName(variable.type));
        if (substitute == nullptr) return std::nullopt;
        renamed.add({{use->span, program_.text(substitute->pattern->name.span)}});
      }
    }
    return renamed.apply();
  }

  Cut transplant(const ExprSite& site, const Outline& origin) {
    const std::string type = program_.typeName(site.type);
    const auto* other = pickWhere(origin.expressions(), random_, [&](const ExprSite& each) {
      return each.isValue && isShort(each.expr->span) && origin.typeName(each.type) == type;
    });
    const auto copy = other != nullptr ? adapted(other->expr->span, origin, site) : std::nullopt;
    return copy ? Cut{{site.expr->span, "(" + *copy + ")"}} : Cut();
  }

  // A statement that could stand at the site: a copy of another, or a new assignment.
  std::string effectAt(const ExprSite& site) {
    if (const VariableSite* target = variableAt(site, "");
        target != nullptr && target->pattern->isMut) {
      const VariableSite* source = variableAt(site, program_.typeName(target->type));
      return fmt::format("{} = {};", program_.text(target->pattern->name.span),
                         target->type == ir::kI64 && random_.percent(50)
                             ? random_.oneOf({"0", "1"})
                             : program_.text(source->pattern->name.span));
    }
    const Outline& origin = random_.percent(75) ? program_ : donor_;
    const auto* other = pickWhere(origin.statements(), random_, [&](const StatementSite& each) {
      return each.statement->as<ExprStmt>() != nullptr && isShort(each.statement->span) &&
             (&origin != &program_ || each.function == site.function);
    });
    return other != nullptr ? adapted(other->statement->span, origin, site).value_or("") : "";
  }

  Cut withEffect(const ExprSite& site) {
    const std::string effect = effectAt(site);
    if (effect.empty()) return {};
    const char* form =
        random_.oneOf({"({{ {0} {1} }})", "({{ let kept_value = {1}; {0} kept_value }})"});
    return {{site.expr->span, fmt::format(fmt::runtime(form), effect, text(site))}};
  }

  const ExprSite* around(const ExprSite& site, bool (*test)(const Expr&)) {
    return pickWhere(program_.expressions(), random_, [&](const ExprSite& each) {
      return test(*each.expr) && each.expr->span.contains(site.expr->span);
    });
  }

  // The jump leaves a loop, or a new block round a statement.
  Cut withJump(const ExprSite& site) {
    const auto jumping = [&](const char* jump) {
      return fmt::format(
          "({{ let kept_value = {}; if std::hint::black_box({}) {{ {}; }} kept_value }})",
          text(site), random_.percent(70), jump);
    };
    if (around(site, isOneOf<ForExpr, WhileExpr>) != nullptr && random_.percent(50))
      return {{site.expr->span, jumping(random_.oneOf({"break", "continue"}))}};
    const auto* outer = pickWhere(program_.statements(), random_, [&](const StatementSite& each) {
      return each.statement->as<ExprStmt>() != nullptr &&
             each.statement->span.contains(site.expr->span);
    });
    if (outer == nullptr) return {};
    const Span whole = outer->statement->span;
    return {{whole,
             fmt::format("'left: {{ {}{}{} }}", program_.text({whole.begin, site.expr->span.begin}),
                         jumping("break 'left"), program_.text({site.expr->span.end, whole.end}))}};
  }

  Cut otherValue(const ExprSite& site) {
    const std::string type = program_.typeName(site.type);
    const ir::TypeKind kind = program_.kindOf(site.type);
    const char* form = random_.oneOf(
        {"std::hint::black_box({0})", "[{0}][0]", "Some({0}).unwrap()", "(1u8, {0}).1"});
    if (ir::isInteger(kind))
      form = random_.oneOf({form, "(({0}) + 1)", "(({0}) - 1)", "(0 - ({0}))", "(!({0}))",
                            "{1}::MAX", "{1}::MIN", "(({0}) * 2)"});
    if (ir::isFloat(kind))
      form = random_.oneOf({form, "(-({0}))", "{1}::NAN", "{1}::INFINITY", "(-0.0)"});
    if (kind == ir::TypeKind::Bool) form = random_.oneOf({form, "(!({0}))", "true", "false"});
    return {{site.expr->span, fmt::format(fmt::runtime(form), text(site), type)}};
  }

  Cut exchange(const ExprSite& site) {
    const Span span = site.expr->span;
    const auto* other = pickWhere(program_.expressions(), random_, [&](const ExprSite& each) {
      return each.isValue && each.type == site.type && each.expr->span.begin >= span.end &&
             each.expr->span.begin < span.end + 40;
    });
    return other != nullptr
               ? Cut{{span, "(" + text(*other) + ")"}, {other->expr->span, "(" + text(site) + ")"}}
               : Cut();
  }

  // A new arm, whose guard does something and fails.
  Cut withGuard(const ExprSite& site) {
    const ExprSite* match = around(site, isOneOf<MatchExpr>);
    if (match == nullptr || match->expr->as<MatchExpr>()->arms.empty()) return {};
    const auto arms = match->expr->as<MatchExpr>()->arms;
    const Span before = random_.pick(arms).pattern->span;
    const std::string pattern = program_.text(random_.pick(arms).pattern->span);
    return {{before, fmt::format("{} if {{ {} std::hint::black_box(false) }} => unreachable!(), {}",
                                 pattern, effectAt(*match), program_.text(before))}};
  }

  Cut wrapStatement() {
    const auto* site = pickWhere(program_.statements(), random_, [](const StatementSite& each) {
      return each.statement->as<ExprStmt>() != nullptr && isShort(each.statement->span);
    });
    if (site == nullptr) return {};
    const std::string written = program_.text(site->statement->span);
    if (written.size() < kLongestCopy / 6 && random_.percent(40))
      return {{site->statement->span, joined(Words(random_.nearPowerOfTwo(2, 6), written), " ")}};
    const char* head =
        random_.oneOf({"for _ in 0..std::hint::black_box(2)", "for _ in 0..3",
                       "if std::hint::black_box(true)", "if std::hint::black_box(false)"});
    return {{site->statement->span, fmt::format("{} {{ {} }}", head, written)}};
  }

  const Outline& program_;
  const Outline& donor_;
  Random& random_;
};

}  // namespace

std::string withTypedEdits(const Outline& program, const Outline& donor, Random& random) {
  Editor editor(program, donor, random);
  EditSet edits = program.newEdits();
  int wanted = random.between(1, 4);
  for (int attempts = wanted * kAttemptsForEachEdit; attempts > 0 && wanted > 0; --attempts)
    wanted -= edits.add(editor.anyEdit()) ? 1 : 0;
  return edits.apply();
}

}  // namespace sprout::difftest
