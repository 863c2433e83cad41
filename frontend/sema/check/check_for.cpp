// `for` loops: what they can walk, and what their patterns bind.
#include "frontend/sema/check/body_checker.h"

namespace sprout::sema {

using ir::KnownData;
using ir::TypeId;

TypeId BodyChecker::infer(const syntax::ForExpr& node, ExprContext context) {
  const Loan source = checkSubject(*node.source);
  const TypeId element = elementType(node, context.expr, source);
  const bool isIterator = typing_[context.expr].as<ir::Instance>() != nullptr;
  warnOfCopiedIterator(node, context.expr);
  const std::size_t mark = variables_.scopeMark();
  if (source.isLent && isMap(program_, unifier_.outermost(source.type))) {
    checkLentEntry(*node.pattern, element);
  } else {
    checkIrrefutable(*node.pattern, element, startPattern(source.isLent && !isIterator));
  }
  targets_.push_back(
      {JumpTarget::Kind::Conditional, node.label.symbol, context.expr.id, ir::kUnit});
  const UseId begin = variables_.nextUse();
  checkBranch(*node.body, ir::kUnit);
  if (source.use && element != ir::kError)
    checkUnusedWhileLent(source.use, begin, variables_.nextUse());
  targets_.pop_back();
  variables_.leaveScope(mark);
  return ir::kUnit;
}

// A key is only ever a copy, since a change would leave its entry in the wrong place.
void BodyChecker::checkLentEntry(const Pattern& pattern, TypeId entry) {
  const syntax::PatternList pair = keyAndValue(pattern);
  PatternMode mode = startPattern(true);
  if (pair.empty()) {
    report(Diag::InvalidLentPattern, pattern.span,
           "a `for` over a `&mut` map takes the pattern `(key, value)`")
        .note("the key is a copy, and the value a `&mut` binding");
    checkPattern(pattern, ir::kError, mode);
    return;
  }
  typing_.patterns[pattern.id].type = entry;
  checkIrrefutable(*pair[0], types_[entry].arguments[0], {mode.first});
  checkIrrefutable(*pair[1], types_[entry].arguments[1], mode);
}

// In Rust, a `for` over a `&mut` reference to an iterator advances the original.
void BodyChecker::warnOfCopiedIterator(const syntax::ForExpr& node, const Expr& expr) {
  const Expr& source = node.source->withoutParens();
  const VariableId id = placeVariable(source);
  if (!id || !typing_.variables[id].isLent || !isInReach(id) || items_.isStandard(scope_.module) ||
      items_.text(typing_.variables[id].name.symbol).starts_with('_') ||
      typing_.intoIterators.contains(expr.id)) {
    return;
  }
  // A range in a field is usually a span of numbers, which is meant to stay as it is.
  const bool isRange = stepBase(source) == nullptr &&
                       program_.is(unifier_.outermost(typing_[source].type), KnownData::Range);
  if (typing_[expr].as<ir::Instance>() == nullptr && !isRange) return;
  report(Diag::UnseenChange, source.span,
         "this `for` steps a copy of `{}`, which stays where it was",
         program_.sources.text(source.span))
      .suggest("to advance the original, lend it", {Edit::before(node.source->span, "&mut ")})
      .help("to walk a copy on purpose, put it in a variable first");
}

TypeId BodyChecker::elementType(const syntax::ForExpr& node, const Expr& expr, const Loan& source) {
  const Span span = node.source->span;
  // A number whose type is still open would seem to fit any bound.
  if (unifier_.isUnknown(unifier_.outermost(source.type), Unknown::Integer))
    unifier_.settleLiterals(source.type);
  const TypeId type = known(source.type, span);
  const ir::Type shape = types_[type];
  if (type == ir::kError) return ir::kError;
  if (shape.kind == ir::TypeKind::Array) return shape.element();
  if (source.isLent ? isMap(program_, type) : program_.is(type, KnownData::Map))
    return types_.tuple(shape.arguments);
  if (!source.isLent) {
    if (program_.is(type, KnownData::Range)) return ir::kI64;
    if (program_.is(type, KnownData::Set) || program_.is(type, KnownData::Deque))
      return shape.element();
  }
  if (const TypeId item = itemOfNext(type, expr, span)) return item;
  // Rust warns of a `for` over these, which is seldom what was meant.
  const bool isSingle =
      program_.is(type, KnownData::Option) || program_.is(type, KnownData::Result);
  if (const TypeId item = source.isLent || isSingle ? TypeId() : itemOfIntoIter(type, expr, span))
    return item;

  if (source.isLent) {
    report(Diag::NotWalkable, span,
           "`for … in &mut` walks only arrays, maps and iterators, but this is {}",
           unifier_.describe(type));
    return ir::kError;
  }
  Diagnostic& error =
      report(Diag::NotWalkable, span, "`for` cannot walk {}", unifier_.describe(type));
  if (program_.is(type, KnownData::String)) {
    error.help("walk its `chars()`, `bytes()` or `lines()`");
  } else if (ir::isInteger(shape.kind)) {
    error.help("to count up to it, write a range, as in `0..n`");
  } else {
    error.note(
        "it walks what has `IntoIterator`, and values with a method `next(&mut self) -> "
        "Option<T>`");
  }
  return ir::kError;
}

// The `T` of a method `next(&mut self) -> Option<T>`, which the loop then calls. Unset without one.
TypeId BodyChecker::itemOfNext(TypeId iterator, const Expr& loop, Span span) {
  const syntax::Name next{program_.symbols.intern("next"), span};
  MemberLookup lookup(items_, unifier_, scope_, iterator, next, MemberLookup::Form::MethodCall);
  const MemberLookup::Member member = lookup.find();
  if (const auto* function = std::get_if<ir::FunctionId>(&member)) {
    const ir::Instance instance = instantiate(*function, iterator, {.name = next}, span);
    const Signature signature = signatureOf(instance, span);
    obligations_.solve();
    const TypeId result = unifier_.outermost(signature.result);
    if (signature.parameters.size() == 1 && signature.parameters[0].isLent &&
        program_.is(result, KnownData::Option)) {
      typing_.exprs[loop.id].resolution = instance;
      checked_.push_back(&loop);
      return types_[result].element();
    }
  }
  const bool isReported = lookup.wasAmbiguous() || items_.lostMembers.contains(next.symbol);
  return isReported ? ir::kError : TypeId();
}

// Likewise for the iterator that a method `into_iter(self)` gives.
TypeId BodyChecker::itemOfIntoIter(TypeId source, const Expr& loop, Span span) {
  const syntax::Name name{program_.symbols.intern("into_iter"), span};
  const MemberLookup::Member member =
      MemberLookup(items_, unifier_, scope_, source, name, MemberLookup::Form::MethodCall).find();
  const auto* function = std::get_if<ir::FunctionId>(&member);
  if (function == nullptr) return {};
  const ir::Instance instance = instantiate(*function, source, {.name = name}, span);
  const Signature signature = signatureOf(instance, span);
  if (signature.parameters.size() != 1 || signature.parameters[0].isLent) return {};
  typing_.intoIterators[loop.id] = instance;
  return itemOfNext(known(signature.result, span), loop, span);
}

}  // namespace sprout::sema
