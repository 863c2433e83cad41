#include "frontend/resolve/habits.h"

#include <string>

#include "frontend/diagnostics/spelling.h"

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
    {" with_capacity ", "start from an empty value: it grows as needed"},
    {" from ", "a string literal is already a `String`; for numbers write `as`"},
};

bool advise(Diagnostic& diagnostic, std::span<const Habit> habits, std::string_view name) {
  const std::string spaced = fmt::format(" {} ", name);
  for (const Habit& habit : habits) {
    if (habit.names.find(spaced) == std::string_view::npos) continue;
    diagnostic.help("{}", habit.advice);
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
