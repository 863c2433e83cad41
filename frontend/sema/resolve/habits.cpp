#include "frontend/sema/resolve/habits.h"

#include <string>

#include "frontend/base/diagnostics/spelling.h"

namespace sprout::sema {
namespace {

struct Habit {
  std::string_view names;  // Each between spaces.
  std::string_view advice;
};

constexpr Habit kNameHabits[] = {
    {" Vec ", "write `[T]` for a growable array, and `[]` for an empty one"},
    {" Box Rc Arc ", "use the value itself: recursive types need no pointer, and copies are cheap"},
    {" RefCell Mutex ", "write `Cell<T>` to share state"},
    {" usize isize ", "write `i64`: lengths and indices have that type"},
    {" i128 u128 ", "the widest integers are `i64` and `u64`"},
    {" str ", "write `String`: a literal has that type too"},
    {" HashMap BTreeMap ", "write `Map`, which needs no `use`"},
    {" HashSet BTreeSet ", "write `Set`, which needs no `use`"},
    {" VecDeque ", "write `Deque`, which needs no `use`"},
    {" collections ", "`Map`, `Set`, `Deque` and `BinaryHeap` need no `use`"},
    {" cmp ", "`Ordering` and `Reverse` need no `use`; write `a.min(b)` or `a.max(b)`"},
    {" ops ", "`Add`, `Sub`, `Mul`, `Div`, `Rem` and `Neg` need no `use`"},
    {" fmt Debug Display ", "the trait is `Show`, which every struct and enum has unasked"},
    {" PartialEq ", "write `Eq`"},
    {" PartialOrd ", "write `Ord`"},
    {" Clone ", "leave it out: every value can be copied"},
    {" Fn FnMut FnOnce ", "write the type `fn(A) -> R`, which closures have too"},
    {" Iterator IntoIterator ", "`for` walks any value with a `next(&mut self) -> Option<T>`"},
    {" FromStr ", "write `Parse`"},
    {" Default ", "write a function such as `fn new() -> Self`"},
    {" From Into ", "traits take no parameters: write a plain function that converts"},
    {" AddAssign SubAssign MulAssign DivAssign ", "an impl of `Add` gives `+=` too, and so on"},
    {" Sized Send Sync ", "leave it out: every type would have it"},
    {" Error ", "an error may be of any type: use `String`, or an enum of your own"},
    {" f32 f64 i8 i16 i32 i64 u8 u16 u32 u64 ",
     "write constants on the type: `i64::MAX`, `f64::PI`"},
    {" rc cell ", "copies are cheap, and `Cell<T>`, which needs no `use`, shares state"},
    {" stdin ", "write `std::io::read_line()` or `std::io::read_all()`"},
    {" stdout Write BufWriter ", "write `print!`, which is buffered, and `std::io::flush()`"},
    {" Instant Duration ", "`std::time::now()` gives seconds as an `f64`"},
    {" drop ", "leave it out: a value is freed after its last use"},
    {" min max abs sqrt pow len ", "this is a method: write it after the value, as in `a.max(b)`"},
    {" print println eprint eprintln format panic assert assert_eq assert_ne todo unreachable "
     "matches ",
     "this is a built-in form: write `!` after its name"},
    {" int long ", "the usual integer type is `i64`"},
    {" float double ", "the usual float type is `f64`"},
    {" null nil ", "a value that may be absent is an `Option`: write `None`"},
    {" True False ", "write `true` or `false`"},
};

constexpr Habit kMethodHabits[] = {
    {" iter into_iter ", "leave it out: `for`, `map` and `filter` work on the value itself"},
    {" iter_mut ", "write `for x in &mut xs`"},
    {" clone to_owned to_vec cloned copied ", "leave it out: every use of a value is a copy"},
    {" collect ", "leave it out: `map`, `filter` and the like already give arrays"},
    {" as_str as_ref as_slice as_deref borrow ", "leave it out: Sprout has no references"},
    {" as_mut ", "write `match &mut place` or `if let … = &mut place`"},
    {" borrow_mut ", "write `cell.update(|value| …)`"},
    {" as_bytes into_bytes ", "write `bytes()`"},
    {" get_mut ", "index it: `xs[i]` and `map[key]` are places that can be changed"},
    {" entry ", "write `map.update(key, start, |value| …)`"},
    {" into ", "nothing converts by itself: write `as` for numbers, or call a function"},
    {" partial_cmp total_cmp ", "write `cmp`, which is total for floats too"},
    {" sort_unstable ", "write `sort`"},
    {" sort_unstable_by sort_unstable_by_key ", "write `sort_by` or `sort_by_key`"},
    {" length size ", "write `len()`"},
    {" append extend_from_slice ", "write `extend(other)`"},
    {" chain ", "write `concat(other)`"},
    {" nth ", "write `get(i)`"},
    {" powi ", "write `powf(n as f64)`"},
    {" to_uppercase to_lowercase is_uppercase is_lowercase is_alphabetic is_alphanumeric "
     "is_numeric is_digit ",
     "use the ASCII method, such as `to_ascii_uppercase` or `is_ascii_digit`"},
    {" unwrap_or_default ", "write `unwrap_or(value)`"},
    {" last_mut first_mut ", "index it: `xs[xs.len() - 1]` is a place that can be changed"},
    {" peekable ", "keep the array and a position in it"},
    {" with_capacity ", "start from an empty value: it grows as needed"},
    {" from ", "a string literal is already a `String`; for numbers write `as`"},
};

bool advise(Diagnostic& diagnostic, std::span<const Habit> habits, std::string_view name) {
  const std::string spaced = fmt::format(" {} ", name);
  for (const Habit& habit : habits) {
    if (habit.names.find(spaced) == std::string_view::npos) continue;
    // It is part of the message, so that the one-line format has it too.
    diagnostic.message += fmt::format("; {}", habit.advice);
    return true;
  }
  return false;
}

}  // namespace

bool adviseOnRustName(Diagnostic& diagnostic, std::string_view name) {
  return advise(diagnostic, kNameHabits, name);
}

bool adviseOnRustMethod(Diagnostic& diagnostic, std::string_view name) {
  return advise(diagnostic, kMethodHabits, name);
}

bool suggestSpelling(Diagnostic& diagnostic, Span span, std::string_view written,
                     std::span<const std::string_view> candidates) {
  const auto closest = closestName(written, candidates);
  if (!closest || *closest == written) return false;
  diagnostic.suggest(fmt::format("did you mean `{}`?", *closest), span, std::string(*closest));
  return true;
}

}  // namespace sprout::sema
