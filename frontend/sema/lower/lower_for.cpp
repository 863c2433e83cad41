// `for` loops. The source's expression decides how it is walked, so that `enumerate`, `zip`, `rev`,
// a string's characters, lines and pieces, and a map's keys and values build no array.
#include "frontend/sema/lower/lowering.h"

namespace sprout::sema {

using ir::BinaryOp;
using ir::KnownData;
using ir::KnownFunction;

ir::Expr* Lowering::lower(const syntax::ForExpr& node, const Expr& expr) {
  const auto round = [&](Statements& bindings) {
    return build_.block(bindings, withLabel(expr, &Labels::next, lower(*node.body)));
  };
  const Step step = [&](ir::Expr* element) {
    Statements bindings;
    bind(patterns_.lower(*node.pattern), element, bindings);
    return round(bindings);
  };
  const Expr& source = node.source->withoutParens();
  build_.span = source.span;
  Statements statements;
  ir::Expr* loop = nullptr;
  const auto* lend = source.as<syntax::MutExpr>();
  if (const auto* next = typing_[expr].as<ir::Instance>()) {
    ir::Expr* iterator = subject(source, statements);
    if (const auto start = typing_.intoIterators.find(expr.id);
        start != typing_.intoIterators.end())
      iterator = build_.call(start->second.function, start->second.arguments, {iterator});
    loop = walkWithNext(iterator, *next, step, statements);
  } else if (lend != nullptr && program_.is(typeOf(*lend->place), KnownData::Map)) {
    loop = walkLentMap(hold(subject(source, statements), statements), *node.pattern, round);
  } else if (lend != nullptr && program_.is(typeOf(*lend->place), KnownData::SortedMap)) {
    const ir::LocalId map = hold(subject(source, statements), statements);
    loop = walkLentSortedMap(map, hold(build_.integer(0), statements), *node.pattern, round);
  } else if (lend != nullptr) {
    const ir::LocalId array = hold(subject(source, statements), statements);
    loop = count(build_.length(build_.read(array)), [&](const ExprMaker& position) {
      return step(build_.lend(build_.index(build_.read(array), position(), false)));
    });
  } else if (!function_.movesByHand &&
             program_.moveOnly.isMoveOnly(typeOf(source), function_.generics) &&
             types_.kind(typeOf(source)) == ir::TypeKind::Array) {
    ir::Expr* drain =
        build_.construct(types_.data(program_.known(KnownData::Drain), argumentsOf(source)), 0,
                         {lower(source), build_.integer(0)});
    loop = walkWithNext(drain, {program_.known(KnownFunction::DrainNext), argumentsOf(source)},
                        step, statements);
  } else {
    loop = walk(source, step, statements);
  }
  return build_.block(statements, withLabel(expr, &Labels::leave, loop));
}

const syntax::MethodCallExpr* Lowering::callOf(const Expr& expr, KnownFunction method) {
  const auto* call = expr.as<syntax::MethodCallExpr>();
  return call != nullptr && typing_[expr].as<ir::Instance>()->function == program_.known(method)
             ? call
             : nullptr;
}

ir::Expr* Lowering::count(ir::Expr* end,
                          const std::function<ir::Expr*(const ExprMaker& position)>& body) {
  const ir::LocalId counter = build_.temporary(ir::kI64);
  return build_.make(ir::kUnit, ir::CountedLoop{counter, false, build_.integer(0), end,
                                                body([&] { return build_.read(counter); })});
}

ir::Expr* Lowering::walk(const Expr& source, const Step& step, Statements& out) {
  using enum KnownFunction;
  const TypeId type = typeOf(source);
  if (const auto* range = source.as<syntax::RangeExpr>()) return walkRange(*range, step);
  if (program_.is(type, KnownData::Range)) return walkCollection(source, {RangeAt}, step, out);
  if (program_.is(type, KnownData::Deque)) return walkCollection(source, {DequeAt}, step, out);
  if (program_.is(type, KnownData::Set)) return walkCollection(source, {SetAt}, step, out);
  if (program_.is(type, KnownData::Map))
    return walkCollection(source, {MapKeyAt, MapValueAt}, step, out);
  if (isCallOfAny(source, {Entries, SetToArray, DequeToArray}))
    return walk(sourceOf(source), step, out);
  if (callOf(source, Rev) != nullptr && isWalkedBothWays(sourceOf(source)))
    return walkBackwards(sourceOf(source), step, out);
  if (const auto* call = callOf(source, Keys))
    return walkCollection(*call->receiver, {MapKeyAt}, step, out);
  if (const auto* call = callOf(source, Values))
    return walkCollection(*call->receiver, {MapValueAt}, step, out);
  if (const auto* call = callOf(source, Chars))
    return walkText(*call->receiver, NextChar, false, step, out);
  if (const auto* call = callOf(source, CharIndices))
    return walkText(*call->receiver, NextChar, true, step, out);
  if (const auto* call = callOf(source, Lines))
    return walkText(*call->receiver, NextLine, false, step, out);
  if (isWalkedInBatches(source)) return walkInBatches(source, step, out);

  if (const auto* call = callOf(source, Enumerate);
      call != nullptr &&
      (isWalkedInOrder(sourceOf(source)) || isWalkedInBatches(sourceOf(source)))) {
    const ir::LocalId counter = hold(build_.integer(-1), out);
    const Step numbered = [&](ir::Expr* element) {
      ir::Expr* advance = build_.make(
          ir::kUnit, ir::Update{BinaryOp::WrappingAdd, build_.read(counter), build_.integer(1)});
      return build_.block({advance}, step(build_.tuple({build_.read(counter), element})));
    };
    return walk(call->receiver->withoutParens(), numbered, out);
  }
  const Indexed sequence = indexed(source, out);
  return count(build_.read(sequence.end),
               [&](const ExprMaker& position) { return step(sequence.at(position)); });
}

bool Lowering::isWalkedInOrder(const Expr& source) {
  using enum KnownFunction;
  if (callOf(source, Rev) != nullptr) return isWalkedBothWays(sourceOf(source));
  return isCallOfAny(source,
                     {Entries, Keys, Values, SetToArray, DequeToArray, Chars, CharIndices, Lines});
}

bool Lowering::isWalkedInBatches(const Expr& source) {
  return isCallOfAny(source, {KnownFunction::Split, KnownFunction::SplitWhitespace}) &&
         buildsArray(source);
}

// Cutting a few dozen pieces at a time is faster than cutting each between two rounds.
ir::Expr* Lowering::walkInBatches(const Expr& source, const Step& step, Statements& out) {
  const ir::LocalId text = hold(lower(sourceOf(source)), out);
  const ir::LocalId start = hold(build_.integer(0), out);
  ir::Expr* next = nullptr;
  if (const auto* split = callOf(source, KnownFunction::Split)) {
    const ir::LocalId separator = hold(lower(*split->arguments[0]), out);
    const ir::LocalId from = hold(build_.integer(0), out);
    next = build_.call(KnownFunction::NextPieces, typing_[source].as<ir::Instance>()->arguments,
                       {build_.read(separator), build_.read(text), build_.lend(build_.read(start)),
                        build_.lend(build_.read(from))});
  } else {
    next = build_.call(KnownFunction::NextWords, {},
                       {build_.read(text), build_.lend(build_.read(start))});
  }
  Statements round;
  const ir::LocalId batch = hold(next, round);
  round.add(count(build_.length(build_.read(batch)), [&](const ExprMaker& position) {
    return step(build_.index(build_.read(batch), position(), false));
  }));
  return loopWhile(
      build_.binary(BinaryOp::LessEqual, build_.read(start), build_.length(build_.read(text))),
      build_.block(round));
}

Lowering::Indexed Lowering::indexed(const Expr& source, Statements& out) {
  const Expr& bare = source.withoutParens();
  if (const auto* call = callOf(bare, KnownFunction::Enumerate)) {
    const Indexed inner = indexed(*call->receiver, out);
    return {inner.end, [this, inner](const ExprMaker& position) {
              return build_.tuple({position(), inner.at(position)});
            }};
  }
  if (const auto* call = callOf(bare, KnownFunction::Rev)) {
    const Indexed inner = indexed(*call->receiver, out);
    const ir::LocalId last =
        hold(build_.binary(BinaryOp::WrappingSub, build_.read(inner.end), build_.integer(1)), out);
    return {inner.end, [this, inner, last](const ExprMaker& position) {
              return inner.at([&] {
                return build_.binary(BinaryOp::WrappingSub, build_.read(last), position());
              });
            }};
  }
  if (const auto* call = callOf(bare, KnownFunction::Zip)) {
    const Indexed left = indexed(*call->receiver, out);
    const Indexed right = indexed(*call->arguments[0], out);
    ir::Expr* leftIsShorter =
        build_.binary(BinaryOp::Less, build_.read(left.end), build_.read(right.end));
    return {hold(build_.branch(leftIsShorter, build_.read(left.end), build_.read(right.end)), out),
            [this, left, right](const ExprMaker& position) {
              return build_.tuple({left.at(position), right.at(position)});
            }};
  }
  if (isCallOfAny(bare, {KnownFunction::Windows, KnownFunction::Chunks}))
    return indexedRuns(bare, out);
  const ir::LocalId array = hold(lower(bare), out);
  return {hold(build_.length(build_.read(array)), out), [this, array](const ExprMaker& position) {
            return build_.index(build_.read(array), position(), false);
          }};
}

ir::Expr* Lowering::walkRange(const syntax::RangeExpr& range, const Step& step) {
  ir::CountedLoop loop{build_.temporary(ir::kI64), range.inclusive, lower(*range.low),
                       lower(*range.high)};
  loop.body = step(build_.read(loop.counter));
  return build_.make(ir::kUnit, loop);
}

ir::Expr* Lowering::walkText(const Expr& text, KnownFunction next, bool withOffsets,
                             const Step& step, Statements& out) {
  const ir::LocalId held = hold(lower(text), out);
  const ir::LocalId offset = hold(build_.integer(0), out);
  ir::Expr* element = build_.call(next, {}, {build_.read(held), build_.lend(build_.read(offset))});
  if (withOffsets) element = build_.tuple({build_.read(offset), element});
  ir::Expr* hasMore =
      build_.binary(BinaryOp::Less, build_.read(offset), build_.length(build_.read(held)));
  return loopWhile(hasMore, step(element));
}

ir::Expr* Lowering::loopWhile(ir::Expr* condition, ir::Expr* body) {
  const ir::LabelId done = build_.label();
  return build_.labelled(
      done, build_.make(ir::kUnit, ir::Loop{build_.branch(condition, body, build_.leave(done))}));
}

ir::Expr* Lowering::walkCollection(const Expr& collection,
                                   std::initializer_list<KnownFunction> parts, const Step& step,
                                   Statements& out, bool isBackwards) {
  using enum KnownFunction;
  const ir::LocalId held = hold(lower(collection), out);
  const ir::TypeList arguments = argumentsOf(collection);
  const KnownFunction first = *parts.begin();
  const KnownFunction end = first == RangeAt   ? RangeEnd
                            : first == DequeAt ? DequeEnd
                            : first == SetAt   ? SetEnd
                                               : MapEnd;
  const auto bound = [&](KnownFunction function) {
    return build_.call(function, arguments, {build_.read(held)});
  };
  // Removal leaves holes in a map or set.
  const bool hasHoles = end == SetEnd || end == MapEnd;
  const auto round = [&](const ExprMaker& position) {
    const auto ask = [&](KnownFunction function) {
      return build_.call(function, arguments, {build_.read(held), position()});
    };
    Operands values;
    for (const KnownFunction part : parts) values.add(ask(part));
    ir::Expr* visit = step(values.size() == 1 ? values[0] : build_.tuple(values));
    return hasHoles ? build_.branch(ask(end == SetEnd ? SetHas : MapHas), visit) : visit;
  };
  if (isBackwards) {
    const ir::LocalId at = hold(bound(MapStop), out);
    return loopWhile(build_.binary(BinaryOp::Greater, build_.read(at), build_.integer(0)),
                     build_.block({addTo(at, -1)}, round([&] { return build_.read(at); })));
  }
  ir::Expr* loop = count(bound(end), round);
  if (hasHoles) loop->as<ir::CountedLoop>()->start = bound(end == SetEnd ? SetStart : MapStart);
  return loop;
}

ir::Expr* Lowering::walkLentMap(ir::LocalId map, const syntax::Pattern& pattern,
                                const std::function<ir::Expr*(Statements& bindings)>& round) {
  using enum KnownFunction;
  const ir::TypeList arguments = types_[body_.locals[map].type].arguments;
  const syntax::PatternList pair = keyAndValue(pattern);
  return count(build_.call(MapEnd, arguments, {build_.read(map)}), [&](const ExprMaker& position) {
    const auto ask = [&](KnownFunction function) {
      return build_.call(function, arguments, {build_.read(map), position()});
    };
    Statements bindings;
    bind(patterns_.lower(*pair[0]), ask(MapKeyAt), bindings);
    bind(patterns_.lower(*pair[1]), build_.lend(mapValueAt(build_.read(map), position())),
         bindings);
    return build_.branch(ask(MapHas), round(bindings));
  });
}

ir::Expr* Lowering::walkLentSortedMap(ir::LocalId map, ir::LocalId position,
                                      const syntax::Pattern& pattern,
                                      const std::function<ir::Expr*(Statements& bindings)>& round) {
  const syntax::PatternList pair = keyAndValue(pattern);
  const ir::LabelId done = build_.label();
  Statements steps;
  const ir::LocalId index =
      hold(build_.call(KnownFunction::SortedLendNext, types_[body_.locals[map].type].arguments,
                       {build_.lend(build_.read(map)), build_.lend(build_.read(position))}),
           steps);
  ir::Expr* keys = namedField(namedField(build_.read(map), "lent"), "keys");
  Statements bindings;
  bind(patterns_.lower(*pair[0]), build_.index(keys, build_.read(index), false), bindings);
  bind(patterns_.lower(*pair[1]), build_.lend(mapValueAt(build_.read(map), build_.read(index))),
       bindings);
  ir::Expr* hasMore = build_.binary(BinaryOp::Less, build_.integer(-1), build_.read(index));
  ir::Expr* body = build_.block(steps, build_.branch(hasMore, round(bindings), build_.leave(done)));
  return build_.labelled(done, build_.make(ir::kUnit, ir::Loop{body}));
}

ir::Expr* Lowering::walkWithNext(ir::Expr* source, ir::Instance next, const Step& step,
                                 Statements& out) {
  const ir::LocalId held = hold(source, out);
  const ir::LabelId done = build_.label();
  ir::Expr* item = build_.call(next.function, next.arguments, {build_.lend(build_.read(held))});
  const ir::LocalId element = build_.temporary(types_[item->type].element());
  ir::Expr* round = build_.match(
      item, {{.pattern = build_.variant(item->type, ir::kSomeVariant, {build_.binding(element)}),
              .body = step(build_.read(element))},
             {.pattern = build_.wildcard(item->type), .body = build_.leave(done)}});
  return build_.labelled(done, build_.make(ir::kUnit, ir::Loop{round}));
}

}  // namespace sprout::sema
