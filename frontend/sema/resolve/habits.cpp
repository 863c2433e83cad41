#include "frontend/sema/resolve/habits.h"

#include <string>

#include "frontend/base/diagnostics/spelling.h"
#include "frontend/syntax/lex/identifier.h"

namespace sprout::sema {
namespace {

struct Habit {
  std::string_view names;  // Each between spaces.
  std::string_view advice;
  std::string_view receivers;  // For a method, the types that the advice is true of; empty for all.
};

constexpr Habit kNameHabits[] = {
    {" Vec ", "write `[T]` for a growable array, and `[]` for an empty one"},
    {" Box ", "use the value itself: recursive types and `dyn` need no pointer"},
    {" Rc Arc ",
     "use the value itself, as copies are cheap, or a `Cell<T>` if they must share changes"},
    {" RefCell Mutex ", "write `Cell<T>` to share state"},
    {" usize isize ", "write `i64`: lengths and indices have that type"},
    {" i128 u128 ", "the widest integers are `i64` and `u64`"},
    {" str ", "write `String`: a literal has that type too"},
    {" HashMap ", "write `Map`, which needs no `use`"},
    {" HashSet ", "write `Set`, which needs no `use`"},
    {" BTreeMap ", "write `SortedMap`, which needs no `use`"},
    {" BTreeSet ", "write `SortedSet`, which needs no `use`"},
    {" VecDeque ", "write `Deque`, which needs no `use`"},
    {" collections ",
     "`Map`, `Set`, `SortedMap`, `SortedSet`, `Deque` and `BinaryHeap` need no `use`"},
    {" ops ", "`Add`, `Sub`, `Mul`, `Div`, `Rem` and `Neg` need no `use`"},
    {" fmt Debug Display ",
     "the trait is `Show`, which a struct or enum has whenever all its parts do"},
    {" PartialEq ", "write `Eq`, which floats have too"},
    {" PartialOrd ", "write `Ord`, whose `cmp` gives an `Ordering` and not an `Option`"},
    {" Clone ", "leave it out: every value can be copied"},
    {" Fn FnOnce ", "write the type `fn(A) -> R`, which closures have too"},
    {" FnMut ", "write the type `fn(A) -> R`; a closure keeps changing state in a `Cell`"},
    {" FromStr ", "write `Parse`, whose error is a `String`"},
    {" AddAssign SubAssign MulAssign DivAssign ", "an impl of `Add` gives `+=` too, and so on"},
    {" Send Sync ", "leave it out: every type would have it"},
    {" Error ",
     "write `use std::error::Error;` for the type that holds any error; it needs no `Box` or "
     "`dyn`"},
    {" f32 f64 i8 i16 i32 i64 u8 u16 u32 u64 ",
     "write constants on the type: `i64::MAX`, `f64::PI`"},
    {" rc cell ", "copies are cheap, and `Cell<T>`, which needs no `use`, shares state"},
    {" stdin ", "write `std::io::read_line()` or `std::io::read_all()`"},
    {" stdout Write BufWriter ", "write `print!`, which is buffered, and `std::io::flush()`"},
    {" Instant Duration ", "`std::time::now()` gives seconds as an `f64`"},
    {" drop ", "leave it out: a value is freed after its last use"},
    {" min max ", "write `a.max(b)`, or `use std::cmp::{min, max};`"},
    {" abs sqrt pow len ", "this is a method: write it after the value, as in `x.abs()`"},
    {" print println eprint eprintln format panic assert assert_eq assert_ne todo unreachable "
     "matches ",
     "this is a built-in form: write `!` after its name"},
    {" int long ", "the usual integer type is `i64`"},
    {" float double ", "the usual float type is `f64`"},
    {" null nil ", "a value that may be absent is an `Option`: write `None`"},
    {" True False ", "write `true` or `false`"},
};

// The first row that fits is taken.
constexpr Habit kMethodHabits[] = {
    {" iter_mut ", "write `for x in &mut xs`", " array "},
    {" iter_mut values_mut ", "write `for (key, value) in &mut map`", " Map SortedMap "},
    {" clone to_owned ", "leave it out, but note that the copies of a `Cell` share one value",
     " Cell "},
    {" clone to_owned ", "leave it out: every use of a value is a copy"},
    {" to_vec ", "leave it out: every use of a value is a copy", " array "},
    {" cloned copied ", "leave it out: every use of a value is a copy"},
    {" borrow ", "write `get()`, which gives a copy of the value", " Cell "},
    {" as_str as_ref as_slice as_deref ", "leave it out: Sprout has no references",
     " array String Option Result "},
    {" as_mut ", "write `match &mut place` or `if let … = &mut place`", " Option Result "},
    {" borrow_mut ", "write `cell.update(|value| …)`", " Cell "},
    {" as_bytes into_bytes ", "write `bytes()`", " String "},
    {" get_mut ",
     "`xs[i]` is a place that can be changed; check the index first, as a bad one panics",
     " array "},
    {" get_mut ",
     "`map[key]` is a place that can be changed; check `contains_key` first, as a missing key "
     "panics",
     " Map SortedMap "},
    {" first_key_value ", "write `first()`", " SortedMap "},
    {" last_key_value ", "write `last()`", " SortedMap "},
    {" entry ", "write `map.update(key, start, |value| …)`", " Map SortedMap "},
    {" contains ", "write `contains_key(key)`", " Map SortedMap "},
    {" partial_cmp ", "write `cmp`, which gives an `Ordering` and not an `Option`"},
    {" total_cmp ", "write `cmp`, which takes `-0.0` for `0.0` and puts every NaN last", " float "},
    {" sort_unstable ", "write `sort`", " array "},
    {" sort_unstable_by ", "write `sort_by`", " array "},
    {" sort_unstable_by_key ", "write `sort_by_key`", " array "},
    {" sorted_by ", "copy it into a `mut` variable and call `sort_by`, or write `sorted_by_key`",
     " array "},
    {" reversed ", "write `rev()`", " array Range "},
    {" length size ", "write `len()`", " array String Map Set Deque BinaryHeap Range "},
    {" extend_from_slice ", "write `extend(other)`", " array "},
    {" append ", "write `push_str(text)`", " String "},
    {" pow ", "write `powi`, or `powf` if the exponent is a float", " float "},
    {" first_mut ", "`xs[0]` is a place that can be changed; it panics if `xs` is empty",
     " array "},
    {" last_mut ", "`xs[xs.len() - 1]` is a place that can be changed; it panics if `xs` is empty",
     " array "},
    {" by_ref ", "a `for` over `&mut iterator` advances it, and so do `nth`, `find` and `next_if`"},
    {" with_capacity ", "start from an empty value: it grows as needed", " Deque BinaryHeap "},
};

// The word for a type in the tables above.
std::string_view wordFor(const ir::Program& program, ir::TypeId id) {
  const ir::Type type = program.types[id];
  if (type.kind == ir::TypeKind::Array) return "array";
  if (type.kind == ir::TypeKind::Char) return "char";
  if (ir::isNumber(type.kind)) return ir::isFloat(type.kind) ? "float" : "integer";
  if (type.kind != ir::TypeKind::Data) return "other";
  const ir::Data& data = program.data[type.data()];
  return program.modules[data.module].isStandard ? program.symbols.text(data.name) : "other";
}

bool lists(std::string_view words, std::string_view word) {
  return words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

// The advice is part of the message, so that the one-line format has it too.
bool addAdvice(Diagnostic& diagnostic, std::string_view advice) {
  diagnostic.message += fmt::format("; {}", advice);
  return true;
}

bool advise(Diagnostic& diagnostic, std::span<const Habit> habits, std::string_view name,
            std::string_view receiver = "") {
  for (const Habit& habit : habits) {
    if (lists(habit.names, name) && (habit.receivers.empty() || lists(habit.receivers, receiver)))
      return addAdvice(diagnostic, habit.advice);
  }
  return false;
}

}  // namespace

bool adviseOnRustName(Diagnostic& diagnostic, std::string_view name) {
  return advise(diagnostic, kNameHabits, name);
}

bool adviseOnRustMethod(Diagnostic& diagnostic, const ir::Program& program, ir::TypeId receiver,
                        std::string_view name) {
  return advise(diagnostic, kMethodHabits, name, wordFor(program, receiver));
}

bool suggestSpelling(Diagnostic& diagnostic, Span span, std::string_view written,
                     std::vector<std::string_view> candidates, const NameTest& fits) {
  return !isRustName(written) &&
         suggestLocalSpelling(diagnostic, span, written, std::move(candidates), fits);
}

bool suggestLocalSpelling(Diagnostic& diagnostic, Span span, std::string_view written,
                          std::vector<std::string_view> candidates, const NameTest& fits) {
  while (const auto closest = closestName(written, candidates)) {
    if (fits && !fits(*closest)) {
      std::erase(candidates, *closest);
      continue;
    }
    const std::string name = syntax::asIdentifier(*closest);
    diagnostic.suggest(fmt::format("did you mean `{}`?", name), span, name);
    return true;
  }
  return false;
}

}  // namespace sprout::sema
