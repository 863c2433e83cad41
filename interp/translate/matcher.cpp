#include "interp/translate/matcher.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "frontend/ir/places.h"
#include "interp/values/variants.h"

namespace sprout::interp {
namespace {

// With fewer cases than these, tests are as quick as a table.
constexpr std::size_t kMinJumpCases = 4;
constexpr std::size_t kMinLookUpCases = 2;
// The entries that a table may have for each case.
constexpr std::size_t kMaxTableSpread = 16;

// Whether it binds variables inside alternatives, or a `rest @ ..`. Only its test can find those.
bool hasVaryingBindings(const ir::Pattern& pattern) {
  if (pattern.as<ir::OrPattern>() != nullptr) return bindsAny(pattern);
  bool found = static_cast<bool>(restOf(pattern));
  forEachChild(pattern,
               [&](const ir::Pattern* part) { found = found || hasVaryingBindings(*part); });
  return found;
}

}  // namespace

bool bindsAny(const ir::Pattern& pattern) {
  bool found = false;
  forEachBinding(pattern, [&](ir::LocalId /*local*/) { found = true; });
  return found;
}

ir::PatternList partsOf(const ir::Pattern& pattern) {
  if (const auto* variant = pattern.as<ir::VariantPattern>()) return variant->fields;
  const auto* array = pattern.as<ir::ArrayPattern>();
  return array != nullptr ? array->elements : ir::PatternList();
}

ir::LocalId restOf(const ir::Pattern& pattern) {
  const auto* array = pattern.as<ir::ArrayPattern>();
  if (array == nullptr || array->rest == nullptr) return {};
  const auto* binding = array->rest->as<ir::BindingPattern>();
  return binding != nullptr ? binding->local : ir::LocalId();
}

Value TreeBuilder::build(const ir::Match& node, const ir::Expr& expr, const Target& target) {
  Matcher matcher(*this, node);
  if (const std::optional<Value> value = matcher.asLookUp()) return *value;
  const Target result = withSlot(target, expr.type);
  matcher.build(result);
  return result.slot;
}

TreeBuilder::Matcher::Matcher(TreeBuilder& builder, const ir::Match& match)
    : builder_(builder),
      code_(builder.code_),
      nodes_(builder.nodes_),
      match_(match),
      isLent_(match.subject->is<ir::Lend>()) {
  HashSet<ir::LocalId> seen;
  subject_ = view(*match.subject, seen);
  listCases();
}

TreeBuilder::Matcher::View TreeBuilder::Matcher::view(const ir::Expr& subject,
                                                      HashSet<ir::LocalId>& seen) {
  View result{.type = subject.type};
  if (const auto* lend = subject.as<ir::Lend>()) {
    result.value = code_.pin(builder_.prepareToWrite(*lend->place));
  } else if (const auto* tuple = subject.as<ir::Construct>()) {
    result.isTuple = true;
    for (const ir::Expr* field : tuple->fields) result.parts.push_back(view(*field, seen));
  } else {
    const Value place = builder_.borrow(subject);
    const bool isCounted = builder_.witnessOf(subject.type).isCounted();
    result.value = isCounted ? code_.inSlot(place) : code_.pinToRead(place);
    const ir::LocalId root = ir::localOf(subject);
    if (subject.is<ir::Read>() && seen.insert(root).second) result.local = root;
    result.staysUnchanged = root && builder_.staysUnchanged_[root];
  }
  return result;
}

const TreeBuilder::Matcher::View& TreeBuilder::Matcher::keyView() const {
  return subject_.parts.empty() ? subject_ : subject_.parts.front();
}

// The part of a pattern that looks at the key view, if it wants one variant or one number.
const ir::Pattern* TreeBuilder::Matcher::keyPattern(const Pattern& pattern) const {
  if (keyView().isTuple || builder_.isPlain()) return nullptr;
  const Pattern* key = &pattern;
  if (subject_.isTuple) {
    const auto* tuple = pattern.as<ir::VariantPattern>();
    if (tuple == nullptr) return nullptr;
    key = tuple->fields.front();
  }
  if (const auto* range = key->as<ir::RangePattern>()) {
    return range->low == range->high ? key : nullptr;
  }
  const bool isEnum =
      key->as<ir::VariantPattern>() != nullptr && builder_.layoutOf(key->type).variants.size() > 1;
  return isEnum ? key : nullptr;
}

void TreeBuilder::Matcher::listCases() {
  const auto add = [&](const ir::Arm& arm, const Pattern* pattern) {
    Case matchCase{&arm, pattern, std::nullopt, code_.joinPoint(), code_.joinPoint()};
    if (const Pattern* key = keyPattern(*pattern)) {
      const auto* range = key->as<ir::RangePattern>();
      matchCase.key = range != nullptr ? range->low : key->as<ir::VariantPattern>()->variant;
    }
    cases_.push_back(matchCase);
  };
  for (const ir::Arm& arm : match_.arms) {
    const auto* choice = arm.pattern->as<ir::OrPattern>();
    if (choice == nullptr || arm.guard != nullptr) {
      add(arm, arm.pattern);
      continue;
    }
    for (const Pattern* alternative : choice->alternatives) add(arm, alternative);
  }

  // A case that fails after its key goes to the next that wants the same key, or none.
  JoinPoint* anyKey = nullptr;
  HashMap<Word, JoinPoint*> byKey;
  for (auto matchCase = cases_.rbegin(); matchCase != cases_.rend(); ++matchCase) {
    if (matchCase->key) {
      JoinPoint*& next = byKey[*matchCase->key];
      matchCase->fails = next != nullptr ? next : anyKey;
      next = matchCase->keyHolds;
    } else {
      matchCase->fails = matchCase == cases_.rbegin() ? nullptr : (matchCase - 1)->start;
      anyKey = matchCase->start;
      byKey = {};
    }
  }
}

std::optional<TreeBuilder::Matcher::Table> TreeBuilder::Matcher::tabulate(
    std::size_t leastCases) const {
  const auto isUnkeyed = [](const Case& matchCase) { return !matchCase.key; };
  const auto keyed = std::span(cases_.begin(), std::ranges::find_if(cases_, isUnkeyed));
  if (keyed.size() < leastCases) return std::nullopt;
  const ir::Layout& layout = builder_.layoutOf(keyView().type);
  const bool isNumber = layout.representation == ir::Representation::Scalar;

  Word lowest = 0;
  Word last = layout.variants.size() - 1;
  if (isNumber) {
    const auto [least, greatest] = std::ranges::minmax(
        keyed, {}, [](const Case& matchCase) { return static_cast<std::int64_t>(*matchCase.key); });
    lowest = *least.key;
    last = *greatest.key - lowest;
  }
  if (last >= kMaxTableSpread * keyed.size()) return std::nullopt;
  std::vector<const Case*> cases(last + 2, &cases_[std::min(keyed.size(), cases_.size() - 1)]);
  for (const Case& matchCase : std::views::reverse(keyed))
    cases[*matchCase.key - lowest] = &matchCase;

  const Value& value = keyView().value;
  if (isNumber || isBoxed(layout)) return Table{value.part(0, layout.size), lowest, cases};
  cases.back() = cases[layout.payloadVariant];
  return Table{value.part(layout.tag.offset, layout.tag.width), layout.firstValue, cases};
}

// Jumps by a table to the first case that the key allows, where that pays.
void TreeBuilder::Matcher::dispatch() {
  const std::optional<Table> table = tabulate(kMinJumpCases);
  if (!table) return;
  std::vector<JoinPoint*> targets;
  targets.reserve(table->cases.size());
  for (const Case* matchCase : table->cases) targets.push_back(matchCase->keyHolds);
  JoinPoint* otherwise = targets.back();
  targets.pop_back();
  const ir::Layout& layout = builder_.layoutOf(keyView().type);
  code_.dispatch(isBoxed(layout) ? nodes_.switchOnBox(code_.inSlot(table->key).operand.slot, layout)
                                 : nodes_.switchOn(table->key, table->first, targets.size()),
                 targets, otherwise);
}

// What the arm gives, if that is a constant and the case needs no more than its key.
std::optional<Word> TreeBuilder::Matcher::constantResult(const Case& matchCase) const {
  const auto isWildcard = [](const Pattern* pattern) {
    return pattern->as<ir::WildcardPattern>() != nullptr;
  };
  const ir::Expr& body = *matchCase.arm->body;
  const auto* variant = body.as<ir::Construct>();
  const bool isConstant = body.is<ir::Scalar>() || (variant != nullptr && variant->fields.empty() &&
                                                    builder_.sizeOf(body.type) <= kWordSize);
  const bool isSimple = matchCase.key ? std::ranges::all_of(partsOf(*matchCase.pattern), isWildcard)
                                      : isWildcard(matchCase.pattern);
  if (!isConstant || !isSimple || matchCase.arm->guard != nullptr ||
      !matchCase.arm->dying.empty()) {
    return std::nullopt;
  }
  const Value result = builder_.build(body);
  return result.is(Shape::Constant) ? std::optional(result.operand.constant) : std::nullopt;
}

std::optional<Value> TreeBuilder::Matcher::asLookUp() {
  if (subject_.isTuple || isBoxed(builder_.layoutOf(subject_.type))) return std::nullopt;
  const std::optional<Table> table = tabulate(kMinLookUpCases);
  if (!table) return std::nullopt;
  std::vector<Word> results;
  for (const Case* matchCase : table->cases) {
    const std::optional<Word> result = constantResult(*matchCase);
    if (!result) return std::nullopt;
    results.push_back(*result);
  }
  return nodes_.lookUp(table->key, table->first, results);
}

void TreeBuilder::Matcher::build(const Target& result) {
  dispatch();
  JoinPoint* end = code_.joinPoint();
  const std::size_t top = code_.top();
  std::size_t highest = top;
  for (auto matchCase = cases_.begin(); matchCase != cases_.end();) {
    const ir::Arm& arm = *matchCase->arm;
    const auto others =
        std::find_if(matchCase, cases_.end(), [&](const Case& other) { return other.arm != &arm; });
    code_.setTop(top);
    hasOwnSlots_ = isLent_ ? hasVaryingBindings(*arm.pattern) : bindsDuringTest(arm, *arm.pattern);
    if (hasOwnSlots_) forEachBinding(*arm.pattern, [&](ir::LocalId local) { declare(local); });

    JoinPoint* body = code_.joinPoint();
    for (; matchCase != others; ++matchCase) {
      buildCase(*matchCase, matchCase + 1 == cases_.end() ? nullptr : &matchCase[1]);
      code_.jump(body);
    }
    code_.place(body);
    highest = std::max(highest, code_.top());
    builder_.buildInto(*arm.body, result);
    code_.jump(end);
  }
  if (cases_.empty()) builder_.build(ir::Unreachable{}, *match_.subject, {});
  code_.place(end);
  code_.setTop(highest);  // The variables may be used after the match.
}

bool TreeBuilder::Matcher::bindsDuringTest(const ir::Arm& arm, const Pattern& pattern) const {
  return builder_.isPlain() || arm.guard != nullptr || hasVaryingBindings(pattern);
}

void TreeBuilder::Matcher::buildCase(const Case& matchCase, const Case* following) {
  const ir::Arm& arm = *matchCase.arm;
  loaded_ = {};
  code_.place(matchCase.start);
  tested_ = keyPattern(*matchCase.pattern);
  if (tested_ != nullptr && following != nullptr) {
    testHead(*tested_, keyView().value, following->start);
    loaded_ = {};  // Other cases join below.
  }
  code_.place(matchCase.keyHolds);

  // Since some arm always matches, a case with nowhere to fail to cannot fail.
  const bool isGuarded = arm.guard != nullptr && matchCase.fails != nullptr;
  JoinPoint* fails = matchCase.fails != nullptr ? matchCase.fails : code_.joinPoint();
  CaseTest caseTest{.fails = fails,
                    .retry = isGuarded ? fails : nullptr,
                    .isCertain = matchCase.fails == nullptr,
                    .binds = bindsDuringTest(arm, *matchCase.pattern)};
  rests_.clear();
  findRests(*matchCase.pattern);
  test(*matchCase.pattern, subject_, caseTest);
  makeRests();
  if (arm.guard != nullptr) runGuard(arm, caseTest.retry);

  std::vector<ir::LocalId> dying(arm.dying.begin(), arm.dying.end());
  if (isLent_) {
    bind(*matchCase.pattern, subject_.value, Access::Lend, false);
  } else if (caseTest.binds) {
    retainBindings(*matchCase.pattern);
  } else {
    bindView(*matchCase.pattern, subject_, dying, Access::Copy);
    bindView(*matchCase.pattern, subject_, dying, Access::Move);
    code_.move(std::exchange(copies_, {}));
  }
  builder_.build(ir::Drop{dying}, *arm.body, {});
}

// Until the guard passes the variables only alias the subject, but for the arrays of `rest @ ..`.
void TreeBuilder::Matcher::runGuard(const ir::Arm& arm, JoinPoint* retry) {
  const std::size_t mark = builder_.temporaries_.size();
  for (const Rest& rest : rests_) {
    const ir::TypeId type = builder_.body_.locals[rest.local].type;
    builder_.temporaries_.push_back({builder_.locals_[rest.local], &builder_.witnessOf(type)});
  }
  JoinPoint* passes = code_.joinPoint();
  JoinPoint* fails = retry != nullptr ? code_.joinPoint() : passes;
  builder_.require(*arm.guard, fails);
  code_.jump(passes);
  if (retry != nullptr) {
    code_.place(fails);
    builder_.releaseTemporaries(mark);
    code_.jump(retry);
  }
  builder_.temporaries_.resize(mark);
  code_.place(passes);
}

}  // namespace sprout::interp
