// Chains such as `xs.rev().find(f)`, `map.keys()[0]` and `text.split(",").first()`. The first call
// would build an array of which the second needs only a little, so both become one loop that stops
// at the answer. No function of the program runs while that array is built, so nothing can tell.
#include <algorithm>
#include <array>

#include "frontend/sema/lower/lowering.h"

namespace sprout::sema {

using ir::BinaryOp;
using ir::KnownFunction;

bool Lowering::isCallOfAny(const Expr& expr, std::initializer_list<KnownFunction> methods) {
  return std::ranges::any_of(methods,
                             [&](KnownFunction method) { return callOf(expr, method) != nullptr; });
}

// The receiver of a method call.
const syntax::Expr& Lowering::sourceOf(const Expr& call) {
  return call.as<syntax::MethodCallExpr>()->receiver->withoutParens();
}

bool Lowering::isWalkedBothWays(const Expr& source) {
  using enum KnownFunction;
  return isCallOfAny(source, {Chars, Keys, Values, Entries});
}

// Whether `walkSparingly` gives its elements only one after the other, without an array.
bool Lowering::isStream(const Expr& source) {
  using enum KnownFunction;
  if (const auto* split = callOf(source, Split)) {
    // A function that serves as the pattern must be called as often as ever.
    return types_.kind(typeOf(*split->arguments[0])) != ir::TypeKind::Function;
  }
  if (callOf(source, ArraySkip) != nullptr) return buildsArray(sourceOf(source));
  if (callOf(source, Enumerate) != nullptr) return isWalkedInOrder(sourceOf(source));
  return callOf(source, SplitWhitespace) != nullptr || isWalkedInOrder(source);
}

// Whether it builds an array that a chain can do without.
bool Lowering::buildsArray(const Expr& source) {
  using enum KnownFunction;
  return context_.tracing == Tracing::Off &&
         (isStream(source) || isCallOfAny(source, {Rev, Enumerate, Zip, Windows, Chunks})) &&
         !program_.moveOnly.isMoveOnly(typeOf(source), function_.generics);
}

ir::Expr* Lowering::walkSparingly(const Expr& source, const Step& step, Statements& out) {
  using enum KnownFunction;
  if (!isStream(source)) return walk(source, step, out);
  if (const auto* split = callOf(source, Split)) return walkPieces(*split, source, step, out);
  if (callOf(source, SplitWhitespace) != nullptr) {
    const Step unlessEmpty = [&](ir::Expr* value) {
      Statements statements;
      const ir::LocalId word = hold(value, statements);
      ir::Expr* isWord =
          build_.binary(BinaryOp::NotEqual, build_.length(build_.read(word)), build_.integer(0));
      return build_.block(statements, build_.branch(isWord, step(build_.read(word))));
    };
    return walkText(sourceOf(source), NextWord, false, unlessEmpty, out);
  }
  const auto* skip = callOf(source, ArraySkip);
  if (skip == nullptr) return walk(source, step, out);
  const ir::LocalId left = build_.temporary(ir::kI64);
  const Step unlessSkipped = [&](ir::Expr* value) {
    Statements statements;
    const ir::LocalId element = hold(value, statements);
    ir::Expr* isSkipped = build_.binary(BinaryOp::Greater, build_.read(left), build_.integer(0));
    return build_.block(statements,
                        build_.branch(isSkipped, addTo(left, -1), step(build_.read(element))));
  };
  ir::Expr* loop = walkSparingly(sourceOf(source), unlessSkipped, out);
  out.add(build_.let(left, lower(*skip->arguments[0])));
  return loop;
}

ir::Expr* Lowering::walkPieces(const syntax::MethodCallExpr& split, const Expr& source,
                               const Step& step, Statements& out) {
  const ir::LocalId text = hold(lower(*split.receiver), out);
  const ir::LocalId separator = hold(lower(*split.arguments[0]), out);
  const ir::LocalId start = hold(build_.integer(0), out);
  const ir::LocalId from = hold(build_.integer(0), out);
  ir::Expr* piece =
      build_.call(KnownFunction::NextPiece, typing_[source].as<ir::Instance>()->arguments,
                  {build_.read(text), build_.read(separator), build_.lend(build_.read(start)),
                   build_.lend(build_.read(from))});
  return loopWhile(
      build_.binary(BinaryOp::LessEqual, build_.read(start), build_.length(build_.read(text))),
      step(piece));
}

ir::Expr* Lowering::walkBackwards(const Expr& source, const Step& step, Statements& out) {
  using enum KnownFunction;
  const Expr& whole = sourceOf(source);
  if (callOf(source, Keys) != nullptr) return walkCollection(whole, {MapKeyAt}, step, out, true);
  if (callOf(source, Values) != nullptr)
    return walkCollection(whole, {MapValueAt}, step, out, true);
  if (callOf(source, Entries) != nullptr)
    return walkCollection(whole, {MapKeyAt, MapValueAt}, step, out, true);
  const ir::LocalId text = hold(lower(whole), out);
  const ir::LocalId offset = hold(build_.length(build_.read(text)), out);
  ir::Expr* character =
      build_.call(PreviousChar, {}, {build_.read(text), build_.lend(build_.read(offset))});
  return loopWhile(build_.binary(BinaryOp::Greater, build_.read(offset), build_.integer(0)),
                   step(character));
}

// Of a call of `windows` or `chunks`.
Lowering::Indexed Lowering::indexedRuns(const Expr& source, Statements& out) {
  using enum KnownFunction;
  const auto& call = *source.as<syntax::MethodCallExpr>();
  const bool overlap = callOf(source, Windows) != nullptr;
  const ir::TypeList element = argumentsOf(*call.receiver);
  const ir::LocalId array = hold(lower(*call.receiver), out);
  const ir::LocalId size = hold(lower(*call.arguments[0]), out);
  ir::Expr* runs = build_.call(overlap ? WindowCount : ChunkCount, {},
                               {build_.length(build_.read(array)), build_.read(size)});
  runs->span = call.method.span.to(source.span);
  return {hold(runs, out), [=, this](const ExprMaker& position) {
            return build_.call(overlap ? WindowAt : ChunkAt, element,
                               {build_.read(array), build_.read(size), position()});
          }};
}

ir::Expr* Lowering::addTo(ir::LocalId counter, std::int64_t amount) {
  return build_.make(
      ir::kUnit, ir::Update{BinaryOp::WrappingAdd, build_.read(counter), build_.integer(amount)});
}

ir::Expr* Lowering::optional(TypeId type, ir::Expr* value) {
  if (value == nullptr) return build_.construct(type, ir::kNoneVariant, {});
  return build_.construct(type, ir::kSomeVariant, {value});
}

// Evaluates the source and the argument, if there is one, and then visits the elements. The result
// is the first answer that a visit gives, or else `search.otherwise`.
ir::Expr* Lowering::runSearch(const Expr& source, const Search& search, Statements& out) {
  const ir::LabelId done = build_.label();
  const Step answer = [&](ir::Expr* value) {
    return build_.make(ir::kUnit, ir::Break{done, value});
  };
  const Step step = [&](ir::Expr* value) {
    Statements statements;
    const ir::LocalId element = hold(value, statements);
    return build_.block(statements, search.visit(element, answer));
  };
  ir::Expr* loop =
      search.isBackwards ? walkBackwards(source, step, out) : walkSparingly(source, step, out);
  if (search.argument != nullptr) out.add(build_.let(search.held, lower(*search.argument)));
  return build_.labelled(done, build_.block({loop}, search.otherwise));
}

// Gives `found(element)` for the element at `position`, or else `missing(length)`. Without a
// position, it is the first element, or the last if `isLast`.
ir::Expr* Lowering::pickElement(const Expr& source, const Expr* position, bool isLast,
                                const Step& found, const Missing& missing) {
  Statements out;
  if (isLast ? isWalkedBothWays(source) : isStream(source)) {
    const ir::LocalId wanted =
        position != nullptr ? build_.temporary(ir::kI64) : hold(build_.integer(0), out);
    const ir::LocalId passed = hold(build_.integer(0), out);
    const auto visit = [&](ir::LocalId element, const Step& answer) {
      ir::Expr* isWanted = build_.binary(BinaryOp::Equal, build_.read(passed), build_.read(wanted));
      return build_.branch(isWanted, answer(found(build_.read(element))), addTo(passed, 1));
    };
    ir::Expr* result =
        runSearch(source, {visit, missing(wanted, passed), position, wanted, isLast}, out);
    return build_.block(out, result);
  }
  const Indexed sequence = indexed(source, out);
  const ir::LocalId wanted = hold(
      position != nullptr ? lower(*position)
      : isLast ? build_.binary(BinaryOp::WrappingSub, build_.read(sequence.end), build_.integer(1))
               : build_.integer(0),
      out);
  const auto asUnsigned = [&](ir::LocalId local) {
    return build_.make(ir::kU64, ir::Cast{build_.read(local)});
  };
  ir::Expr* isInside = build_.binary(BinaryOp::Less, asUnsigned(wanted), asUnsigned(sequence.end));
  ir::Expr* element = sequence.at([&] { return build_.read(wanted); });
  return build_.block(out, build_.branch(isInside, found(element), missing(wanted, sequence.end)));
}

ir::Expr* Lowering::shortenChain(const syntax::IndexExpr& node, const Expr& expr) {
  const Expr& source = node.base->withoutParens();
  if (!buildsArray(source)) return nullptr;
  const auto outOfBounds = [&](ir::LocalId position, ir::LocalId length) {
    return build_.diverging(
        build_.call(KnownFunction::BadIndex, {}, {build_.read(position), build_.read(length)}),
        typeOf(expr));
  };
  return pickElement(source, node.index, false, std::identity(), outOfBounds);
}

ir::Expr* Lowering::shortenChain(const syntax::MethodCallExpr& node, const Expr& expr) {
  using enum KnownFunction;
  const Expr& source = node.receiver->withoutParens();
  if (!buildsArray(source)) return nullptr;
  const TypeId type = typeOf(expr);
  if (isCallOfAny(expr, {ArrayFirst, ArrayLast, ArrayGet})) {
    return pickElement(
        source, node.arguments.empty() ? nullptr : node.arguments[0],
        callOf(expr, ArrayLast) != nullptr,
        [&](ir::Expr* element) { return optional(type, element); },
        [&](ir::LocalId /*position*/, ir::LocalId /*length*/) { return optional(type, nullptr); });
  }
  if (callOf(expr, ArrayIsEmpty) != nullptr) {
    return pickElement(
        source, nullptr, false,
        [&](ir::Expr* element) { return build_.block({element}, build_.boolean(false)); },
        [&](ir::LocalId /*position*/, ir::LocalId /*length*/) { return build_.boolean(true); });
  }
  if (callOf(expr, ArrayLen) != nullptr) return lengthOf(source);
  if (isCallOfAny(expr, {ArrayTake, ArrayTakeWhile})) return takeFrom(source, node, expr);
  if (isCallOfAny(expr, {ArrayFind, ArrayAny, ArrayAll, ArrayPosition, ArrayFindMap}))
    return searchWithFunction(source, node, expr);
  // These need every run, but none for longer than a call.
  if (isCallOfAny(expr, {ArrayCount, ArrayMap}) && isCallOfAny(source, {Windows, Chunks}))
    return visitEachRun(source, node, expr);
  return nullptr;
}

// Null where only building the array tells.
ir::Expr* Lowering::lengthOf(const Expr& source) {
  using enum KnownFunction;
  if (isCallOfAny(source, {Keys, Values, Entries})) {
    return build_.call(MapLen, argumentsOf(sourceOf(source)), {lower(sourceOf(source))});
  }
  if (isStream(source)) return nullptr;
  Statements out;
  const ir::LocalId end = indexed(source, out).end;
  return build_.block(out, build_.read(end));
}

ir::Expr* Lowering::callOn(ir::LocalId function, ir::Expr* argument) {
  return build_.make(types_[body_.locals[function].type].result(),
                     ir::ValueCall{build_.read(function), build_.list({argument})});
}

ir::Expr* Lowering::pushTo(ir::LocalId array, ir::Expr* element) {
  const ir::TypeList arguments = types_[body_.locals[array].type].arguments;
  return build_.make(ir::kUnit,
                     ir::IntrinsicCall{ir::Intrinsic::Push, arguments,
                                       build_.list({build_.lend(build_.read(array)), element})});
}

ir::Expr* Lowering::takeFrom(const Expr& source, const syntax::MethodCallExpr& node,
                             const Expr& expr) {
  Statements out;
  const ir::LocalId limit = build_.temporary(typeOf(*node.arguments[0]));
  const ir::LocalId taken = hold(build_.make(typeOf(expr), ir::ArrayLiteral{}), out);
  const auto visit = [&](ir::LocalId element, const Step& answer) {
    ir::Expr* isTaken =
        callOf(expr, KnownFunction::ArrayTakeWhile) != nullptr
            ? callOn(limit, build_.read(element))
            : build_.binary(BinaryOp::Less, build_.length(build_.read(taken)), build_.read(limit));
    return build_.branch(isTaken, pushTo(taken, build_.read(element)), answer(build_.read(taken)));
  };
  ir::Expr* result = runSearch(source, {visit, build_.read(taken), node.arguments[0], limit}, out);
  return build_.block(out, result);
}

ir::Expr* Lowering::searchWithFunction(const Expr& source, const syntax::MethodCallExpr& node,
                                       const Expr& expr) {
  using enum KnownFunction;
  const auto is = [&](KnownFunction method) { return callOf(expr, method) != nullptr; };
  const TypeId type = typeOf(expr);
  Statements out;
  const ir::LocalId function = build_.temporary(typeOf(*node.arguments[0]));
  const ir::LocalId passed = is(ArrayPosition) ? hold(build_.integer(0), out) : ir::LocalId();
  const auto visit = [&](ir::LocalId element, const Step& answer) {
    ir::Expr* verdict = callOn(function, build_.read(element));
    if (is(ArrayAny)) return build_.branch(verdict, answer(build_.boolean(true)));
    if (is(ArrayAll)) return build_.branch(build_.negation(verdict), answer(build_.boolean(false)));
    if (is(ArrayFind)) return build_.branch(verdict, answer(optional(type, build_.read(element))));
    if (is(ArrayPosition))
      return build_.branch(verdict, answer(optional(type, build_.read(passed))), addTo(passed, 1));
    const ir::LocalId value = build_.temporary(types_[type].element());
    return build_.match(
        verdict, {{.pattern = build_.variant(type, ir::kSomeVariant, {build_.binding(value)}),
                   .body = answer(optional(type, build_.read(value)))},
                  {.pattern = build_.wildcard(type), .body = build_.unit()}});
  };
  ir::Expr* otherwise = type == ir::kBool ? build_.boolean(is(ArrayAll)) : optional(type, nullptr);
  ir::Expr* result = runSearch(source, {visit, otherwise, node.arguments[0], function}, out);
  return build_.block(out, result);
}

ir::Expr* Lowering::visitEachRun(const Expr& source, const syntax::MethodCallExpr& node,
                                 const Expr& expr) {
  const TypeId type = typeOf(expr);
  if (program_.moveOnly.isMoveOnly(type, function_.generics)) return nullptr;
  Statements out;
  const Indexed runs = indexed(source, out);
  const ir::LocalId function = hold(lower(*node.arguments[0]), out);
  const bool counts = type == ir::kI64;
  const ir::LocalId result = hold(
      counts ? build_.integer(0)
             : build_.make(type, ir::IntrinsicCall{ir::Intrinsic::WithCapacity, argumentsOf(expr),
                                                   build_.list({build_.read(runs.end)})}),
      out);
  out.add(count(build_.read(runs.end), [&](const ExprMaker& position) {
    ir::Expr* value = callOn(function, runs.at(position));
    return counts ? build_.branch(value, addTo(result, 1)) : pushTo(result, value);
  }));
  return build_.block(out, build_.read(result));
}

}  // namespace sprout::sema
