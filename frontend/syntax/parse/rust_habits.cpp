// What to write instead of each piece of Rust syntax that Sprout does without.

#include "frontend/syntax/lex/scanning.h"
#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {
namespace {

struct HabitWording {
  std::string_view message;
  std::string_view note;
};

constexpr std::string_view kCopiesAreCheap =
    "a value is passed as a copy, which is cheap, and the original stays usable";

HabitWording wordingOf(RustHabit habit) {
  using enum RustHabit;
  switch (habit) {
    case Reference: return {"there is no `&value`: pass the value itself", kCopiesAreCheap};
    case ReferenceType: return {"there is no `&T`: write `T`", kCopiesAreCheap};
    case ReferencePattern:
      return {"there is no `&` pattern: match the value itself", "values are never references"};
    case ReferenceSelf: return {"there is no `&self`: write `self`", kCopiesAreCheap};
    case StrType: return {"there is no `&str`: all text is a `String`", kCopiesAreCheap};
    case Dereference:
      return {"there is no unary `*`: use the variable itself",
              "a `&mut` binding is read and assigned like any `mut` variable"};
    case PointerType:
      return {"there are no raw pointers: pass the value, or `&mut` of it",
              "a pointer from C is a `std::primitive::Pointer`"};
    case Lifetime:
      return {"there are no lifetimes: leave it out",
              "a `&mut` binding cannot be stored or returned, so none is needed"};
    case ClosureTrait:
      return {"there are no `Fn` traits: write the type `fn(A) -> R`",
              "that type holds any function or closure with its signature"};
    case SizedArray:
      return {"there is no `[T; N]`: write `[T]`", "an array's length is not part of its type"};
    case RefBinding:
      return {"there is no `ref`: bind the value itself",
              "to change parts in place, write `match &mut place` or `let name = &mut place`"};
    case MoveClosure:
      return {"there is no `move`: leave it out", "a closure always copies the variables it names"};
    case Unsafe: return {"there is no `unsafe`: leave it out", "even a call of C needs none"};
    case Async:
      return {"there is no `async`: leave it out",
              "to work on several cores, use `par_map` or `std::thread::join`"};
    case ConstFunction:
      return {"there is no `const fn`: write `fn`", "a constant cannot call a function"};
    case Static:
      return {"there is no `static`: write `const` for a value that never changes",
              "state that changes is passed as a `&mut` argument or kept in a `Cell`"};
    case MacroRules:
      return {"there are no user macros: write a function", "a function can be generic"};
    case VecMacro:
      return {"there is no `vec!`: write `[a, b]` or `[value; count]`", "every array can grow"};
    case ExternCrate:
      return {"there is no `extern crate`: name the library with `--extern`",
              "its items are then reached with `use`"};
  }
  return {};
}

}  // namespace

Diagnostic& Parser::reportHabit(RustHabit habit, Span span) {
  const auto [message, note] = wordingOf(habit);
  return report(Diag::RustSyntax, span, "{}", message).note("{}", note);
}

void Parser::reportNeedless(RustHabit habit, Span first) {
  // In `return&x`, the two words must stay apart.
  const bool followsWord =
      first.begin > fileStart() && isNameCharacter(textOf({first.begin - 1, first.begin}).front());
  reportHabit(habit, spanFrom(first))
      .suggest("remove it", {first.begin, current().span.begin},
               followsWord && !at(Tok::CloseBracket) ? " " : "");
}

bool Parser::skipLifetime() {
  if (!at(Tok::Label)) return false;
  reportHabit(RustHabit::Lifetime, current().span);
  advance();
  return true;
}

// An item that starts with a word which Sprout does not reserve.
bool Parser::atRustItem() const {
  if (!at(Tok::Identifier)) return false;
  switch (kindAhead(1)) {
    case Tok::Identifier:
    case Tok::Mut: return atWord("static");
    case Tok::Bang: return atWord("macro_rules");
    case Tok::Fn:
    case Tok::Impl:
    case Tok::Trait:
    case Tok::Extern: return atWord("unsafe") || atWord("async");
    default: return false;
  }
}

void Parser::skipRustQualifiers() {
  if (at(Tok::Const) && kindAhead(1) == Tok::Fn) {
    reportNeedless(RustHabit::ConstFunction, advance().span);
  } else if (atRustItem() && (atWord("unsafe") || atWord("async"))) {
    const RustHabit habit = atWord("unsafe") ? RustHabit::Unsafe : RustHabit::Async;
    reportNeedless(habit, advance().span);
  }
}

}  // namespace sprout::syntax
