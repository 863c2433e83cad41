// Normal form, ownership, the optimiser and the verifier. What the results mean is tested by
// running corpus/ with and without the optimiser; these pin what they look like.
#include <filesystem>

#include <gmock/gmock.h>

#include "frontend/base/support/internal_error.h"
#include "frontend/ir/clone.h"
#include "frontend/ir/printer.h"
#include "frontend/ir/verify/verifier.h"
#include "frontend/ir/walk.h"
#include "frontend/passes/normal_body.h"
#include "frontend/passes/optimise/optimiser.h"
#include "frontend/passes/ownership.h"
#include "frontend/tests/compiled.h"

namespace sprout::ir {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

enum class Passes : std::uint8_t { Required, Optimising };

class Pipeline {
 public:
  explicit Pipeline(CheckedProgram& checked)
      : checked_(checked), optimiser_(checked.program, checked.layouts, [&](Instance callee) {
          return checked.program.bind(callee);
        }) {}

  Body finish(Instance instance, Passes passes) {
    Program& program = checked_.program;
    Body body;
    if (passes == Passes::Optimising) {
      body = optimiser_.finish(instance);
    } else {
      body = cloneBody(program, ir::normalBody(program, instance.function), instance.arguments);
      markOwnership(program, body,
                    {[this](TypeId type) { return !checked_.layouts.of(type).isTrivial; }});
    }
    verify(program, body, Stage::Owned, "test");
    return body;
  }

 private:
  CheckedProgram& checked_;
  Optimiser optimiser_;
};

// A program's function `f`, after the passes.
class Finished : public Compiled {
 public:
  Finished(const std::string& text, Passes passes)
      : Compiled(text +
                 "\nstruct S { a: [i64], b: [i64], n: i64 }\n"
                 "fn grow(mut xs: [i64]) -> [i64] { if xs.len() < 9 { xs.push(1); return grow(xs); "
                 "} xs }\n"
                 "fn main() {}") {
    EXPECT_EQ(errors(), "");
    Program& program = checked->program;
    for (const FunctionId id : program.functions.ids()) {
      if (program.functions[id].name != program.symbols.intern("f")) continue;
      body = Pipeline(*checked).finish({id, {}}, passes);
      break;
    }
  }

  // On one line, without the numbers of locals.
  std::string text() {
    std::string printed;
    printFunction(checked->program, "f", body, printed);
    std::string line;
    bool isInNumber = false;
    for (const char letter : printed) {
      const bool startsNumber = letter == '%' && !line.empty() && std::isalpha(line.back()) != 0;
      isInNumber = startsNumber || (isInNumber && std::isdigit(letter) != 0);
      const char plain = letter == '\n' ? ' ' : letter;
      const bool repeatsSpace = plain == ' ' && line.ends_with(' ');
      if (!isInNumber && !repeatsSpace) line += plain;
    }
    return line;
  }

  Body body;
};

std::string marked(const std::string& text) { return Finished(text, Passes::Required).text(); }
std::string optimised(const std::string& text) { return Finished(text, Passes::Optimising).text(); }

TEST(NormalForm, AddsNoTemporaryThatCannotMatter) {
  EXPECT_THAT(
      marked("fn f(xs: &mut [i64], i: i64, s: S) { xs[i + 1] = s.n * xs[i]; xs.push(xs.len());"
             " match (i, s.n) { (0, n) => xs.push(n), _ => {} } }"),
      Not(HasSubstr("let")));
  EXPECT_THAT(marked("fn f(a: i64, b: Option<i64>) -> Option<(i64, i64)> { Some((a, b?)) }"),
              Not(HasSubstr("= a;")));
}

TEST(NormalForm, FixesAnOperandThatALaterOneChanges) {
  EXPECT_THAT(marked("fn f(mut x: i64) -> i64 { x + { x = 9; 1 } }"), HasSubstr("i64 = x;"));
}

TEST(NormalForm, TakesAPlaceOnlyIfNothingCanSeeTheHole) {
  EXPECT_THAT(marked("fn f(s: &mut S) { s.a = grow(s.a).concat(s.b); }"), HasSubstr("take s.a"));
  for (const std::string value :
       {"s.a.concat(s.a)", "s.a.concat(if s.n > 0 { return } else { [] })",
        "{ let mut r = []; for _ in 0..2 { r = grow(s.a); } r }"}) {
    EXPECT_THAT(marked("fn f(s: &mut S) { s.a = " + value + "; }"), Not(HasSubstr("take")));
  }
}

TEST(Ownership, MovesAtTheLastUseOnEachPath) {
  EXPECT_THAT(marked("fn f(xs: [i64], c: bool) -> [i64] { if c { grow(xs) } else { [] } }"),
              AllOf(HasSubstr("grow(move xs)"), HasSubstr("else { release xs; [] }")));
  EXPECT_THAT(marked("fn f(xs: [i64]) { for _ in 0..2 { grow(xs); } }"),
              AllOf(HasSubstr("grow(xs)"), HasSubstr("}; release xs;")));
}

TEST(Ownership, MovesIntoAnInnerLoopWhatIsAssignedAfterIt) {
  EXPECT_THAT(marked("fn f(mut xs: [i64]) { loop { let mut ys = xs; for i in 0..2 { ys.push(i); }"
                     " xs = ys; } }"),
              AllOf(HasSubstr("= move xs"), HasSubstr("init xs = move ys")));
}

TEST(Ownership, KeepsALenderAlive) {
  EXPECT_THAT(marked("fn f(mut s: S) { let a = &mut s.a; let first = &mut a[0]; first += 1; }"),
              HasSubstr("first += 1; release s;"));
}

TEST(Ownership, MovesNothingInAGuard) {
  EXPECT_THAT(marked("fn f(o: Option<[i64]>, ys: [i64]) -> i64 {"
                     " match o { Some(xs) if grow(xs) == grow(ys) => 1, _ => 0 } }"),
              Not(HasSubstr("move")));
}

TEST(Optimiser, FoldsConstantsButKeepsPanics) {
  EXPECT_THAT(optimised("fn f() -> i64 { let (a, b) = (6, 7); if a < b { a * b } else { 0 } }"),
              HasSubstr("{ 42 }"));
  EXPECT_THAT(optimised("fn f() { let _unused = i64::MAX + 1; }"), HasSubstr(" + 1"));
}

TEST(Optimiser, MakesNoOptionThatIsMatchedAtOnce) {
  EXPECT_THAT(optimised("fn f(xs: &mut [i64]) -> i64 { let mut sum = 0;"
                        " while let Some(x) = xs.pop() { sum += x; } sum }"),
              Not(HasSubstr("Option")));
}

TEST(Optimiser, MakesNoOrderingThatIsTestedAtOnce) {
  EXPECT_THAT(
      optimised(
          "fn f(a: (i64, u8), b: (i64, u8)) -> bool { a < b || a.cmp(b) == Ordering::Equal }"),
      Not(HasSubstr("Ordering::Less")));
}

TEST(Optimiser, InlinesKnownClosures) {
  EXPECT_THAT(optimised("fn f(xs: [i64], k: i64) -> [i64] { xs.map(|x| x * k) }"),
              AllOf(Not(HasSubstr("closure")), HasSubstr(" * k")));
}

TEST(Optimiser, KeepsNoValueAliveThatWouldForceACopy) {
  EXPECT_THAT(optimised("fn f(s: S) -> ([i64], [i64]) { let a = s.a; let b = grow(s.b); (b, a) }"),
              Not(HasSubstr("grow(s.b)")));
}

TEST(Optimiser, FusesAChainUnlessBothSidesHaveEffects) {
  EXPECT_THAT(optimised("fn f(xs: [i64]) -> i64 { xs.filter(|x| x > 0).map(|x| x % 7).sum() }"),
              Not(HasSubstr("push")));
  EXPECT_THAT(optimised("fn f(xs: [i64]) -> bool { xs.map(|x| 8 / x).any(|x| x == 2) }"),
              HasSubstr("push"));
}

TEST(Optimiser, MakesNoPairsForADotProduct) {
  EXPECT_THAT(optimised("fn f(a: [f64], b: [f64]) -> f64 { a.zip(b).map(|(x, y)| x * y).sum() }"),
              AllOf(Not(HasSubstr("zip")), Not(HasSubstr("push"))));
}

TEST(Optimiser, MovesAFieldAtItsLastUse) {
  EXPECT_THAT(optimised("fn f(s: S) -> S { if s.n > 0 { S { a: grow(s.a), ..s } } else { s } }"),
              HasSubstr("grow(take s.a)"));
  EXPECT_THAT(optimised("fn f(s: S) -> ([i64], S) { (grow(s.a), s) }"), Not(HasSubstr("take")));
}

constexpr const char* kList = "enum List { Nil, Cons(i64, List) }";

TEST(Borrowing, TakesNoCountsInAWalk) {
  const auto counts = testing::AnyOf(HasSubstr("move"), HasSubstr("release"));
  for (const std::string function : {
           "fn f(l: List) -> i64 { match l { List::Nil => 0, List::Cons(x, rest) => x + f(rest) } "
           "}",
           "fn f(mut l: List) { while let List::Cons(x, rest) = l { l = if x > 0 { rest } else { l "
           "}; } }",
           "fn f(grid: [[i64]]) -> i64 { let mut n = 0; for row in grid { n += row[0] * row[1]; } "
           "n }",
       }) {
    EXPECT_THAT(optimised(kList + function), AllOf(HasSubstr("f(borrowed"), Not(counts)));
  }
}

TEST(Borrowing, LeavesOwnedWhatIsChangedKeptOrRebuilt) {
  for (const std::string function : {
           "fn f(xs: [i64]) -> i64 { grow(xs).len() }",
           "fn f(xs: [i64]) -> Option<[i64]> { Some(xs) }",
           "fn f(old: [i64], xs: &mut [i64]) { xs.push(old.len()); }",
           "fn f(xs: [i64]) -> i64 { if xs.len() > 9 { 0 } else { f([0; xs.len() + 1]) } }",
           "fn f(l: List) -> List { match l { List::Cons(x, r) => List::Cons(-x, f(r)), _ => "
           "List::Nil } }",
           "fn f(xs: [i64]) { g(xs); } fn g(mut xs: [i64]) { if xs.pop().is_some() { f(xs); g(xs); "
           "} }",
       }) {
    EXPECT_THAT(optimised(kList + function), Not(HasSubstr("f(borrowed")));
  }
}

TEST(Borrowing, CopiesAnElementWhoseArrayChanges) {
  EXPECT_THAT(
      optimised("fn f(g: &mut [[i64]]) -> i64 { let row = g[0]; g[0][0] = 1; row[0] + row[1] }"),
      Not(HasSubstr("borrowed")));
}

TEST(Passes, LeaveEveryBodyOfTheCorpusValid) {
  std::size_t bodies = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(SPROUT_SOURCE_DIR "/corpus")) {
    if (entry.path().extension() != ".spr") continue;
    SCOPED_TRACE(entry.path().string());
    Compiled compiled(*readTestFile(entry.path()).text, entry.path());
    if (!compiled.checked) continue;
    Pipeline pipeline(*compiled.checked);
    for (const Instance& instance : compiled.checked->instances.instances) {
      pipeline.finish(instance, Passes::Required);
      pipeline.finish(instance, Passes::Optimising);
      ++bodies;
    }
  }
  EXPECT_GT(bodies, 1000);
}

// The verifier's complaint after `spoil` has been applied to every node of `f`.
std::string complaint(const std::string& text, const std::function<void(Expr&)>& spoil) {
  Finished finished(text, Passes::Required);
  const std::function<void(Expr*)> walk = [&](Expr* expr) {
    forEachChild(*expr, walk);
    spoil(*expr);
  };
  walk(finished.body.root);
  try {
    verify(finished.checked->program, finished.body, Stage::Owned, "f");
  } catch (const InternalError& error) {
    return error.what();
  }
  return "none";
}

TEST(Verifier, FindsWrongMarks) {
  const std::string text = "fn f(xs: [i64]) -> ([i64], [i64]) { (xs, xs) }";
  const auto setMoves = [](bool moves) {
    return [moves](Expr& expr) {
      if (auto* read = expr.as<Read>()) read->moves = moves;
    };
  };
  EXPECT_THAT(complaint(text, setMoves(true)), HasSubstr("used after it was moved"));
  EXPECT_THAT(complaint(text, setMoves(false)), HasSubstr("is leaked"));
}

TEST(Verifier, FindsWrongTypesAndAbandonedOperands) {
  const std::string text = "fn f(a: i64) -> i64 { a + 1 }";
  const auto onConstant = [](auto change) {
    return [change](Expr& expr) {
      if (expr.is<Scalar>()) change(expr);
    };
  };
  Expr zero{kI64, {}, Scalar{0}};
  EXPECT_THAT(complaint(text, onConstant([](Expr& expr) { expr.type = kU8; })),
              HasSubstr("must be `i64`, not `u8`"));
  EXPECT_THAT(complaint(text, onConstant([&](Expr& expr) { expr.node = Return{&zero}; })),
              HasSubstr("a jump abandons no operand"));
}

}  // namespace
}  // namespace sprout::ir
