#include "frontend/sema/check/member_lookup.h"

#include <algorithm>

#include "frontend/ir/predicates.h"
#include "frontend/sema/check/candidates.h"
#include "frontend/sema/check/typing.h"
#include "frontend/sema/resolve/habits.h"
#include "frontend/sema/traits/dyn_rules.h"
#include "frontend/sema/traits/unmet.h"

namespace sprout::sema {
namespace {

MemberLookup::Member asMember(const InherentMember& member) {
  return std::visit([](auto id) { return MemberLookup::Member(id); }, member.definition);
}

// Whether the expression is a range that ends at a small literal.
bool isShortRange(const syntax::Expr& expr) {
  constexpr std::uint64_t kLongest = 1'000'000;
  const auto* range = expr.withoutParens().as<syntax::RangeExpr>();
  const syntax::Literal* end =
      range != nullptr && range->high != nullptr ? numberLiteral(*range->high) : nullptr;
  const auto* number = end != nullptr ? std::get_if<syntax::IntegerLiteral>(end) : nullptr;
  return number != nullptr && number->magnitude <= kLongest;
}

}  // namespace

const ir::Declaration& MemberLookup::declarationOf(const Member& member) const {
  if (const auto* function = std::get_if<ir::FunctionId>(&member))
    return program_.functions[*function];
  return program_.constants[std::get<ir::ConstantId>(member)];
}

bool MemberLookup::comesAfterTraits(const Member& member) const {
  const auto* function = std::get_if<ir::FunctionId>(&member);
  return items_.implsAfterTraits.contains(
      function != nullptr ? program_.functions[*function].impl
                          : program_.constants[std::get<ir::ConstantId>(member)].impl);
}

bool MemberLookup::isCallable(const Member& member) const {
  const auto* function = std::get_if<ir::FunctionId>(&member);
  return form_ == Form::Path || (function != nullptr && program_.functions[*function].hasReceiver);
}

bool MemberLookup::isVisible(const Member& member) const {
  return items_.names.isVisible(declarationOf(member).visibleIn, scope_.module);
}

bool MemberLookup::mayHold(const ir::Predicate& bound) {
  const ir::TypeTable& types = program_.types;
  return unifier_.probe([&] {
    if (assumesDefaults_) unifier_.settleLiterals(bound.self());
    const ir::Predicate goal = mapTypes(
        types, bound, [&](ir::TypeId type) { return types.normalise(unifier_.resolve(type)); });
    if (items_.solver.prove(goal) != Proof::Fails) return true;
    // In `where i64: From<T>`, nothing but the unknown argument leads to the bound.
    return !goal.associated && goal.arguments.size() > 1 &&
           !CandidateSearch(items_, unifier_, scope_.generics).find(goal).empty();
  });
}

bool MemberLookup::has(ir::TypeId type, ir::TraitId trait) {
  SmallVector<ir::TypeId> arguments;
  arguments.add(type);
  while (arguments.size() < program_.traits[trait].generics.size()) arguments.add(unifier_.fresh());
  return mayHold({{trait, program_.types.list(arguments)}});
}

MemberLookup::Fit MemberLookup::fit(const InherentMember& member, bool weighBounds) {
  const ir::Impl& impl = program_.impls[member.impl];
  if (impl.self == self_ && impl.generics.empty()) return Fit::Yes;
  const bool isOverClass = program_.types.kind(impl.self) == ir::TypeKind::Parameter;
  return unifier_.probe([&] {
    // A method's `where` may add to the bounds of its impl's parameters.
    const auto* function = std::get_if<ir::FunctionId>(&member.definition);
    const ir::Generics generics =
        function != nullptr ? program_.functions[*function].generics : impl.generics;
    const ir::TypeList arguments = unifier_.freshList(generics.size());
    if (!unifier_.unify(program_.types.substitute(impl.self, arguments), self_)) return Fit::No;
    if (!weighBounds && !isOverClass) return Fit::Yes;
    for (const ir::Predicate& bound : program_.predicatesOf(generics)) {
      if (!mayHold(substituteAsWritten(program_.types, bound, arguments)))
        return isOverClass ? Fit::No : Fit::BoundsFail;
    }
    return Fit::Yes;
  });
}

void MemberLookup::addInherent(ir::TypeId filedUnder, bool weighBounds, Candidates& found) {
  const auto isLiteral = [&](ir::TypeId type) { return unifier_.isLiteral(type); };
  for (const InherentMember& inherent :
       items_.members.likelyInherent(filedUnder, name_.symbol, isLiteral)) {
    const Fit verdict = fit(inherent, weighBounds);
    if (verdict == Fit::No) continue;
    const Member member = asMember(inherent);
    if (!isVisible(member) || !isCallable(member)) {
      if (isVisible(member) || !items_.isStandard(declarationOf(member).module)) denied_ = member;
    } else if (verdict == Fit::BoundsFail) {
      lackingBounds_ = member;
    } else {
      found.add(member);
    }
  }
}

// Many traits may share a member's name, so this starts from the type. It leaves out no member that
// could be called here, only some that an error would mention.
SmallVector<ir::FunctionId> MemberLookup::likelyTraitMembers() const {
  SmallVector<ir::FunctionId> members;
  for (const ir::FunctionId id : items_.members.traitMembers(name_.symbol)) {
    if (!items_.isStandard(program_.functions[id].module)) break;
    members.add(id);
  }
  const auto addOwn = [&](ir::FunctionId id) {
    if (std::ranges::find(members, id) == members.end()) members.add(id);
  };
  if (members.size() == items_.members.traitMembers(name_.symbol).size()) return members;
  const ir::EnvironmentId environment =
      scope_.generics.empty() ? ir::EnvironmentId() : scope_.generics.front().environment;
  for (const ir::TraitRef bound : items_.solver.boundsInForce(environment, self_)) {
    for (const ir::FunctionId id : program_.traits[bound.trait].members) {
      if (program_.functions[id].name == name_.symbol) addOwn(id);
    }
  }
  for (ir::ModuleId module = scope_.module;; module = program_.modules[module].parent) {
    // A blanket impl is filed under any type parameter.
    for (const ir::TypeId type : {self_, program_.types.parameter(0, {})})
      std::ranges::for_each(items_.members.implementedMembers(type, name_.symbol, module), addOwn);
    if (!module) return members;
  }
}

MemberLookup::Candidates MemberLookup::traitCandidates(std::span<const ir::FunctionId> members) {
  Candidates own;
  Candidates ofLibraries;
  Candidates standard;
  for (const ir::FunctionId id : members) {
    const ir::Function& function = program_.functions[id];
    const bool isStandard = items_.isStandard(function.module);
    if (!isStandard && items_.isStandard(scope_.module)) continue;
    if (!isStandard && !items_.names.canReach(function.module, scope_.module)) continue;
    // A trait that is declared in a block is private to that block.
    if (program_.modules[function.module].isBlock &&
        !items_.names.isVisible(function.module, scope_.module))
      continue;
    if (!has(self_, function.trait) && !isCalledThroughTable(program_, self_, id)) continue;
    if (isVisible(id) && isCallable(id)) {
      const bool isOwn =
          program_.modules[function.module].root == program_.modules[scope_.module].root;
      (isStandard ? standard : isOwn ? own : ofLibraries).add(id);
    } else if (isVisible(id) || !isStandard) {
      denied_ = id;
    }
  }
  // An iterator's `min` and `max` come before those of the `Ord` that it may have derived.
  if (standard.size() == 2 && program_.functions[std::get<ir::FunctionId>(standard[0])].trait ==
                                  program_.known(ir::KnownTrait::Ord))
    standard = Candidates(std::span(standard).subspan(1));
  return !own.empty() ? own : !ofLibraries.empty() ? ofLibraries : standard;
}

MemberLookup::Candidates MemberLookup::candidates() {
  // With no trait to fall back on, a failed bound is better reported as that.
  const bool weighBounds = !items_.members.traitMembers(name_.symbol).empty();
  Candidates found;
  addInherent(unifier_.resolve(self_), weighBounds, found);
  if (ir::isNumber(program_.types.kind(self_)))
    addInherent(program_.types.parameter(0, {}), weighBounds, found);
  if (!weighBounds || (!found.empty() && !comesAfterTraits(found[0]))) return found;
  Candidates ofTraits = traitCandidates(likelyTraitMembers());
  const bool areOwn = !ofTraits.empty() && !items_.isStandard(declarationOf(ofTraits[0]).module);
  return found.empty() || areOwn ? ofTraits : found;
}

MemberLookup::Member MemberLookup::find() {
  Candidates found = candidates();
  if (found.empty() || comesAfterTraits(found[0])) {
    // A later use may yet give a literal another type.
    assumesDefaults_ = false;
    const Candidates others = candidates();
    assumesDefaults_ = !found.empty() && (others.empty() || comesAfterTraits(others[0]));
    if (!assumesDefaults_) found = others;
  }
  if (found.size() > 1) {
    unifier_.settleLiterals(self_);
    found = candidates();
  }
  if (found.size() > 1) {
    reportAmbiguous(found);
    return Unresolved{};
  }
  return found.empty() ? lackingBounds_ : found[0];
}

void MemberLookup::reportAmbiguous(const Candidates& found) {
  wasAmbiguous_ = true;
  const std::string_view name = items_.text(name_.symbol);
  const auto* first = std::get_if<ir::FunctionId>(&found[0]);
  const ir::TraitId trait = first != nullptr ? program_.functions[*first].trait : ir::TraitId();
  const ir::Type self = program_.types[unifier_.resolve(self_)];
  // Two inherent members of a known type are overlapping impls, which have their own error.
  if (self.hasError || (!trait && !self.hasVariable)) return;
  Diagnostic& error =
      items_.diagnostics.report(Diag::AmbiguousMember, name_.span, "{} has more than one `{}`",
                                unifier_.describe(self_), name);
  for (const Member& member : found)
    error.label(declarationOf(member).span, "it could be this one");
  if (trait) {
    const std::string_view chosen = items_.text(program_.traits[trait].name);
    error.help(
        "name the trait: `{}::{}(…)`",
        program_.functions[*first].hasReceiver
            ? std::string(chosen)
            : fmt::format("<{} as {}>", ir::typeName(program_, unifier_.resolve(self_)), chosen),
        name);
  } else {
    error.help("annotate the type");
  }
}

bool MemberLookup::reportNearMiss() {
  if (std::holds_alternative<Unresolved>(denied_)) return false;
  const std::string_view name = items_.text(name_.symbol);
  const Span definition = declarationOf(denied_).span;
  if (!isVisible(denied_)) {
    const auto* function = std::get_if<ir::FunctionId>(&denied_);
    const bool ofTrait = function != nullptr && program_.functions[*function].trait;
    items_.diagnostics.report(Diag::PrivateItem, name_.span, "`{}` is private", name)
        .label(definition, "defined here")
        .help("write `pub` before {} to use it from other modules", ofTrait ? "its trait" : "it");
  } else {
    // In an expression, only a plain name can stand before `::` without angle brackets.
    const std::string type = ir::typeName(program_, unifier_.resolve(self_));
    const bool isPlain = type.find_first_of("<[(") == std::string::npos;
    items_.diagnostics
        .report(Diag::NotAMethod, name_.span, "`{}` is not a method: it takes no `self`", name)
        .help("write `{}::{}`", isPlain ? type : '<' + type + '>', name);
  }
  return true;
}

void MemberLookup::reportMissing(const Call* call) {
  // Only an impl with an error of its own can give a member that the quick search has missed.
  if (!traitCandidates(items_.members.traitMembers(name_.symbol)).empty()) return;
  const ir::Type self = program_.types[unifier_.resolve(self_)];
  const ir::Data* data = self.kind == ir::TypeKind::Data ? &program_.data[self.data()] : nullptr;
  if (wasAmbiguous_ || self.hasError || items_.mayHaveLostImpls ||
      items_.lostMembers.contains(name_.symbol) ||
      (data != nullptr && items_.incompleteData.contains(self.data())) || reportNearMiss()) {
    return;
  }
  const std::string_view name = items_.text(name_.symbol);
  const bool mayBeVariant = form_ == Form::Path && data != nullptr && data->isEnum;
  Diagnostic& error = items_.diagnostics.report(Diag::UnknownMember, name_.span,
                                                "{} has no {} `{}`", unifier_.describe(self_),
                                                form_ == Form::MethodCall ? "method"
                                                : mayBeVariant            ? "variant or function"
                                                                          : "function or constant",
                                                name);

  for (const ir::FunctionId id : items_.members.traitMembers(name_.symbol)) {
    if (!isVisible(id) || (isOfIterators(id) && !mayBeMeantAsIterator())) continue;
    const std::string_view trait = items_.text(program_.traits[program_.functions[id].trait].name);
    error.message += fmt::format(", as it does not implement `{}`", trait);
    const ir::TraitId needed = program_.functions[id].trait;
    if (ir::isAbstract(self.kind)) {
      error.help("{}", adviceToAddBound(ir::typeName(program_, unifier_.resolve(self_)), trait));
    } else if (program_.traits[needed].generics.size() == 1) {
      noteWhyNot(error, needed);
    }
    return;
  }
  if (data != nullptr && !data->isEnum && !items_.isStandard(data->module) &&
      items_.members.field({self.data(), 0}, name_.symbol)) {
    error.help("`{0}` is a field: write `value.{0}`, or `(value.{0})(…)` to call what it holds",
               name);
    return;
  }
  if (!items_.diagnostics.isWorthAdvice() || adviseOnRustMethod(error, program_, self_, name) ||
      (call != nullptr && adviseOnReceiver(error, *call)))
    return;
  suggestOtherName(error, call);
  if (error.suggestions.empty() && self.kind == ir::TypeKind::Parameter) {
    error.note("a type parameter has only the methods that its bounds give");
  }
}

bool MemberLookup::isOfIterators(ir::FunctionId member) const {
  const ir::Module& module = program_.modules[program_.functions[member].module];
  return module.isStandard && items_.text(module.name) == "iter";
}

// The names of an iterator's methods are so common that most types lack them for other reasons.
bool MemberLookup::mayBeMeantAsIterator() const {
  const Symbol next = program_.symbols.intern("next");
  const ir::TypeKind kind = program_.types.kind(self_);
  return name_.symbol == next ? ir::isAbstract(kind)
                              : kind != ir::TypeKind::Array && memberOf(self_, next) != Member();
}

// An impl may be there whose own bounds fail.
void MemberLookup::noteWhyNot(Diagnostic& error, ir::TraitId trait) const {
  unifier_.settleLiterals(self_);
  const ir::Predicate goal = predicateOn(program_.types, unifier_.resolve(self_), trait);
  const ir::Predicate lack = items_.solver.explain(goal);
  if (lack != goal) error.note("that is because {}", describeLack(program_, lack));
}

MemberLookup::Member MemberLookup::memberOf(ir::TypeId type, Symbol name) const {
  type = unifier_.outermost(type);
  if (program_.types.kind(type) == ir::TypeKind::Variable) return Unresolved{};
  const Candidates found = MemberLookup(items_, unifier_, scope_, type, {name}, form_).candidates();
  return found.empty() ? Member() : found[0];
}

bool MemberLookup::acceptsArguments(const Member& member, const Call& call) const {
  const auto* id = std::get_if<ir::FunctionId>(&member);
  return id != nullptr &&
         program_.functions[*id].parameters.size() == call.syntax.arguments.size() + 1;
}

bool MemberLookup::changesReceiver(const Member& member) const {
  const auto* id = std::get_if<ir::FunctionId>(&member);
  return id != nullptr && takesMutSelf(program_.functions[*id]);
}

// The method may belong to what the receiver holds.
bool MemberLookup::adviseOnReceiver(Diagnostic& error, const Call& call) const {
  using enum ir::KnownData;
  if (self_ == ir::kUnit) {
    error.note("a method that changes its receiver, such as `sort` or `push`, gives `()`");
    return true;
  }
  if (!program_.is(self_, Option) && !program_.is(self_, Result))
    return adviseOnConversion(error, call);
  const Member inner = memberOf(program_.types[self_].element(), name_.symbol);
  if (inner == Member()) return false;
  error.help("the value inside has this method: {}",
             changesReceiver(inner) ? "reach it with `match &mut` or `if let … = &mut`"
                                    : "take it out with `match`, `?` or `unwrap()`");
  return true;
}

bool MemberLookup::adviseOnConversion(Diagnostic& error, const Call& call) const {
  using enum ir::KnownData;
  constexpr std::pair<ir::KnownData, std::string_view> kToArray[] = {{Range, "to_array"},
                                                                     {Set, "to_array"},
                                                                     {Deque, "to_array"},
                                                                     {Map, "entries"},
                                                                     {String, "chars"}};
  const auto* row = std::ranges::find_if(
      kToArray, [&](const auto& each) { return program_.is(self_, each.first); });
  if (row == std::end(kToArray)) return false;
  const auto [collection, conversion] = *row;
  const ir::TypeList parts = program_.types[self_].arguments;
  const ir::TypeId element = collection == Range    ? ir::kI64
                             : collection == String ? ir::kChar
                             : collection == Map    ? program_.types.tuple(parts)
                                                    : parts.front();
  const Member member = memberOf(program_.types.array(element), name_.symbol);
  // A method that changes the array would change a temporary copy.
  if (!acceptsArguments(member, call) || changesReceiver(member)) return false;
  // The same name may mean something else for text or pairs, and a range may not fit in memory.
  const bool isSafe =
      collection == Set || collection == Deque || isShortRange(*call.syntax.receiver);
  std::vector<Edit> edits;
  if (isSafe) edits.push_back(Edit::before(name_.span, fmt::format("{}().", conversion)));
  error.suggest(fmt::format("arrays have this method, and `{}()` builds one of all the {}",
                            conversion, collection == String ? "characters" : "elements"),
                std::move(edits));
  return true;
}

void MemberLookup::suggestOtherName(Diagnostic& error, const Call* call) const {
  const std::string_view written = items_.text(name_.symbol);
  if (const ir::Type self = program_.types[self_];
      call == nullptr && self.kind == ir::TypeKind::Data && program_.data[self.data()].isEnum) {
    std::vector<std::string_view> variants;
    for (const ir::Variant& variant : program_.data[self.data()].variants)
      variants.push_back(items_.text(variant.name));
    const bool isStandard = items_.isStandard(program_.data[self.data()].module);
    if ((isStandard ? suggestSpelling : suggestLocalSpelling)(error, name_.span, written, variants,
                                                              {}))
      return;
  }
  Member member;
  const auto fits = [&](std::string_view candidate) {
    member = memberOf(self_, program_.symbols.intern(candidate));
    return call != nullptr ? acceptsArguments(member, *call) : member != Member();
  };
  if (suggestSpelling(error, name_.span, written, items_.members.memberNames(self_), fits) &&
      call != nullptr && changesReceiver(member) && !call->canChangeReceiver) {
    error.suggestions.back().edits.clear();
    error.note("that method changes its receiver, which must then be a `mut` place");
  }
}

}  // namespace sprout::sema
