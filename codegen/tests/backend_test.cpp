#include <algorithm>
#include <cstdio>
#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include "codegen/codegen.h"
#include "codegen/mono/program.h"
#include "frontend/base/support/internal_error.h"
#include "frontend/compiler.h"
#include "frontend/passes/instances/mangler.h"
#include "frontend/tests/compiled.h"

namespace sprout::codegen {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

std::string projectFile(const std::string& path) {
  return readTestFile(SPROUT_SOURCE_DIR "/" + path).text.value();
}

std::string emitted(Compiled& compiled, Output output, Options options = {}) {
  if (!compiled.checked) throw std::invalid_argument(compiled.errors());
  options.verifies = true;
  return emit(*compiled.checked, options, output);
}

std::string emitted(std::string source, Output output, Options options = {}) {
  Compiled compiled(std::move(source));
  return emitted(compiled, output, std::move(options));
}

// Stdout and stderr, on the checked heap and with the leak check.
std::string outputOf(const std::string& executable) {
  const int file = memfd_create("test", 0);
  EXPECT_EQ(write(file, executable.data(), executable.size()), std::ssize(executable));
  const std::string command =
      fmt::format("SPROUT_LEAK_CHECK=1 SPROUT_CHECKED_HEAP=1 /proc/self/fd/{} 2>&1", file);
  std::FILE* pipe = popen(command.c_str(), "r");
  std::string output;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) output += static_cast<char>(byte);
  pclose(pipe);
  close(file);
  return output;
}

std::string between(const std::string& text, const std::string& start, const std::string& end) {
  const std::size_t first = text.find(start);
  if (first == std::string::npos) throw std::invalid_argument("no `" + start + "` in\n" + text);
  return text.substr(first, text.find(end, first) - first);
}

// One function, from the parenthesis after its name.
std::string definitionIn(const std::string& llvm, const std::string& name) {
  for (std::size_t at = 0; (at = llvm.find("\ndefine ", at)) != std::string::npos; ++at) {
    const std::string header = llvm.substr(at, llvm.find('(', at) - at);
    if (header.find(name) == std::string::npos) continue;
    return llvm.substr(at + header.size(), llvm.find("\n}", at) - at - header.size());
  }
  throw std::invalid_argument("no function `" + name + "` in\n" + llvm);
}

// As Sprout's own passes leave it.
std::string lowered(std::string source, const std::string& function) {
  return definitionIn(emitted(std::move(source), Output::Llvm, {.llvmLevel = 0}), function);
}

std::size_t occurrences(const std::string& text, std::string_view word) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos; ++at) ++count;
  return count;
}

TEST(Selects, AnOverflowCheckDoesNotKeepAShortIfAJump) {
  const auto selectsIn = [](const std::string& statement) {
    return occurrences(
               lowered("fn work(xs: [i64], n: &mut i64) -> i64 { let (mut a, mut b) = (0, 0u8);"
                       "for i in 0..xs.len() { " +
                           statement +
                           " } a + b as i64 + work(xs, &mut n) }"
                           "fn main() { let mut n = 0; work([1], &mut n); }",
                       "work"),
               "!unpredictable") > 0;
  };
  EXPECT_TRUE(selectsIn("if xs[i] > 0 { a += xs[i]; }"));
  EXPECT_TRUE(selectsIn("a = if xs[i] > 0 { a / 2 } else { 3 * a + 1 };"));
  EXPECT_FALSE(selectsIn("if i > 0 { a += xs[i - 1]; }"));
  EXPECT_FALSE(selectsIn("if i > 0 { a += 9 / i; }"));
  EXPECT_FALSE(selectsIn("if i > 0 { a += 1; b += a as u8; }"));
  EXPECT_FALSE(selectsIn("if xs[i] > 0 { n += 1; }"));
}

// The two classic faults of a monomorphizer, put back by spoiling the collector's table.

TEST(MonomorphizerFault, TypesCollectedOnlyFromSignaturesFailTheCorpus) {
  const std::string name = "corpus/generics/tuple_only_in_match_subject";
  Compiled compiled(projectFile(name + ".spr"));
  EXPECT_EQ(outputOf(emitted(compiled, Output::Executable)), projectFile(name + ".stdout"));

  ir::Program& program = compiled.checked->program;
  ir::InstanceTable& table = compiled.checked->instances;
  HashSet<ir::TypeId> inSignatures;
  const std::function<void(ir::TypeId)> note = [&](ir::TypeId type) {
    if (inSignatures.insert(type).second)
      std::ranges::for_each(program.types[type].arguments, note);
  };
  for (const ir::Instance& instance : table.instances) {
    const ir::Function& function = program.functions[instance.function];
    note(program.types.substitute(function.result, instance.arguments));
    for (const ir::Parameter& parameter : function.parameters) {
      note(program.types.substitute(parameter.type, instance.arguments));
    }
  }
  for (const ir::TypeId type : table.types) {
    const bool isTuple = program.types.kind(type) == ir::TypeKind::Tuple;
    if (isTuple && !inSignatures.contains(type)) table.typeSet.erase(type);
  }
  EXPECT_THAT([&] { emitted(compiled, Output::Executable); },
              ThrowsMessage<InternalError>(HasSubstr("the type (Stack<i64>, Stack<i64>) in")));
}

TEST(MonomorphizerFault, SecondUseBoundToTheFirstInstanceFailsTheCorpus) {
  const std::string name = "corpus/generics/second_type_through_another_generic";
  Compiled compiled(projectFile(name + ".spr"));
  EXPECT_EQ(outputOf(emitted(compiled, Output::Executable)), projectFile(name + ".stdout"));

  ir::InstanceTable& table = compiled.checked->instances;
  ir::Mangler mangler(compiled.checked->program);
  std::vector<ir::Instance> uses;
  for (const ir::Instance& instance : table.instances) {
    if (mangler.name(instance).starts_with("take$")) {
      uses.push_back(instance);
    }
  }
  ASSERT_GT(uses.size(), 1U);
  for (const ir::Instance& use : uses) table.callees[use] = table.callees.at(uses.front());
  EXPECT_THROW(emitted(compiled, Output::Executable), InternalError);

  for (const ir::Instance& use : std::span(uses).subspan(1)) table.callees.erase(use);
  EXPECT_THAT([&] { emitted(compiled, Output::Executable); },
              ThrowsMessage<InternalError>(HasSubstr("the instance take$i64 was not collected")));
}

TEST(Counting, OnlyCountedTypesGetGlue) {
  const std::string source = R"(
    fn identity<T>(x: T) -> T { x }
    fn twice<T>(x: T) -> (T, T) { (x, x) }
    fn main() { identity(1); identity("a"); twice(1); twice("a"); })";
  const std::string mono = emitted(source, Output::Mono, Options::atLevel(0));
  EXPECT_THAT(between(mono, "fn identity$i64", "\n}"),
              Not(testing::ContainsRegex("retain|release|move")));
  EXPECT_THAT(between(mono, "fn twice$String", "\n}"), HasSubstr("(retain x%0, move x%0)"));
  const std::string llvm = emitted(source, Output::Llvm, Options::atLevel(0));
  for (const char* name : {"identity$i64", "identity$String", "twice$i64"}) {
    EXPECT_THAT(definitionIn(llvm, name), Not(HasSubstr("call"))) << name;
  }
  EXPECT_EQ(occurrences(definitionIn(llvm, "twice$String"), "retain"), 1U);
}

TEST(Counting, ALoopOverAnArrayCountsNothing) {
  const std::string total = lowered(R"(
    fn total(rows: [[String]]) -> i64 {
        let mut bytes = 0;
        for row in rows { for word in row { bytes += word.len(); } }
        bytes
    }
    fn main() { println!("{}", total([std::env::args()])); })",
                                    "total");
  EXPECT_THAT(total, Not(testing::ContainsRegex("retain|release")));
}

constexpr const char* kSearchTree = R"(
    enum Tree { Leaf, Node(Tree, i64, Tree) }
    fn insert(tree: Tree, key: i64) -> Tree {
        match tree {
            Tree::Leaf => Tree::Node(Tree::Leaf, key, Tree::Leaf),
            Tree::Node(left, here, right) =>
                if key < here { Tree::Node(insert(left, key), here, right) }
                else { Tree::Node(left, here, insert(right, key)) },
        }
    }
    fn main() { println!("{}", insert(insert(Tree::Leaf, 1), 2)); })";

// No cell is freed and none leaks, so the only one that is allocated is the one that is added.
TEST(Reuse, InsertingIntoAnUnsharedTreeAllocatesOneCell) {
  const std::string insert = lowered(kSearchTree, "insert");
  EXPECT_THAT(insert, Not(testing::ContainsRegex("sprout_free_lists|release")));
  EXPECT_EQ(occurrences(insert, "@allocate."), 2U) << "the leaf, and the copy of a shared node";
  EXPECT_EQ(outputOf(emitted(kSearchTree, Output::Executable)),
            "Node(Leaf, 1, Node(Leaf, 2, Leaf))\n");
}

TEST(TailCalls, ACallInsideAConstructorBecomesALoop) {
  EXPECT_THAT(lowered(kSearchTree, "insert"), Not(HasSubstr("@insert")));
}

TEST(Recursion, ASmallFunctionIsInlinedIntoItselfOnce) {
  const std::string source = R"(
    fn ways(n: i64, k: i64) -> i64 { if k == 0 { n } else { ways(n + 1, k - 1) ^ ways(n * 3, k - 1) } }
    fn main() { println!("{}", ways(std::hint::black_box(1), 2)); })";
  EXPECT_EQ(occurrences(lowered(source, "ways"), "@ways"), 4U);
  EXPECT_EQ(outputOf(emitted(source, Output::Executable)), "8\n");
}

// Makes `count` strings with `?`, and keeps all to the end. It fails at each in turn.
std::string manyExits(int count) {
  std::string lets;
  std::string names;
  for (int i = 0; i < count; ++i) {
    lets += fmt::format("let {}v{} = text({}, bad)?;\n", i % 7 == 0 ? "mut " : "", i, i);
    if (i % 7 == 3) lets += fmt::format("v{}.push_str(v{});\n", i - 3, i);
    if (i % 7 != 3) names += fmt::format("v{}, ", i);
  }
  return fmt::format(R"(
    fn text(i: i64, bad: i64) -> Result<String, i64> {{ if i == bad {{ Err(i) }} else {{ Ok(format!("{{i}}")) }} }}
    fn all(bad: i64) -> Result<[String], i64> {{ {} Ok([{}]) }}
    fn main() {{ println!("{{}}", (0..={}).count(|bad| all(bad).is_err())); }})",
                     lets, names, count);
}

TEST(Counting, ValuesAliveAcrossManyExitsGiveLinearCodeAndNoLeak) {
  const auto size = [](int count) { return lowered(manyExits(count), "all").size(); };
  EXPECT_LT(size(200), size(100) * 5 / 2);
  for (const unsigned level : {0, 2}) {
    EXPECT_EQ(outputOf(emitted(manyExits(60), Output::Executable, Options::atLevel(level))),
              "60\n");
  }
}

TEST(Llvm, TheCopyOfAHugeValueIsNotSplitIntoItsFields) {
  std::string source = "type T0 = (i64, i64); fn make0(n: i64) -> T0 { (n, n + 1) }";
  for (int i = 1; i <= 10; ++i) {
    source += fmt::format(
        "type T{0} = (T{1}, T{1}); fn make{0}(n: i64) -> T{0} {{ let x = make{1}(n); (x, x) }}", i,
        i - 1);
  }
  source += "fn main() { std::hint::black_box(make10(std::hint::black_box(1))); }";
  EXPECT_LT(occurrences(emitted(source, Output::Llvm, Options::atLevel(3)), "store"), 600U);
}

TEST(Llvm, EveryFunctionHasAnUnwindTable) {
  const std::string assembly = emitted(kSearchTree, Output::Assembly);
  EXPECT_EQ(occurrences(assembly, ".cfi_startproc"), occurrences(assembly, "@function"));
}

TEST(Prefetching, ASearchAsksForBothChildren) {
  EXPECT_EQ(occurrences(lowered(kSearchTree, "insert"), "@llvm.prefetch"), 2U);
}

TEST(Constants, ALiteralStructureIsNeverBuilt) {
  const std::string table = lowered(R"(
    enum List { Nil, Cons([i64], List) }
    fn table() -> List { List::Cons([1, 2, 3], List::Cons([4, 5, 6], List::Nil)) }
    fn main() { println!("{}", table()); })",
                                    "table");
  EXPECT_THAT(table, Not(testing::ContainsRegex("allocate|array_new")));
}

TEST(Loops, ANestedArrayIsWrittenWithVectorsAndNoChecks) {
  const std::string llvm = emitted(R"(
    fn main() {
        let (mut grid, row, i) = std::hint::black_box(([[0.0; 9]], [1.0; 9], 0));
        for j in 1..row.len() { grid[i][j - 1] += row[j]; }
        println!("{grid}");
    })",
                                   Output::Llvm);
  EXPECT_THAT(llvm, HasSubstr("fadd <2 x double>"));
}

TEST(Loops, ACheckedSumHasACopyWithVectors) {
  const std::string llvm = emitted(R"(
    fn main() {
        let (a, b) = std::hint::black_box(([1i32; 99], [2i32; 99]));
        let mut sum = 0;
        for _ in 0..a.len() { for i in 0..a.len() { sum += (a[i] - b[i]).abs(); } }
        println!("{sum}");
    })",
                                   Output::Llvm);
  EXPECT_THAT(definitionIn(llvm, "main.loop"), HasSubstr("add <8 x i32>"));
}

TEST(Loops, APushInEveryIterationIsAVectorStore) {
  const std::string llvm = emitted(R"(
    fn main() {
        let (xs, mut steps) = (std::hint::black_box([1; 99]), []);
        for i in 1..xs.len() { steps.push(xs[i] ^ xs[i - 1]); }
        std::hint::black_box(steps);
    })",
                                   Output::Llvm);
  EXPECT_THAT(llvm, HasSubstr("store <2 x i64>"));
}

TEST(Arrays, OnlyTheFirstWriteTestsWhetherItIsShared) {
  const std::string turn = lowered(R"(
    fn turn(xs: &mut [i64], at: i64) { xs[at] += 1; if at > 0 { xs[at - 1] = 2; } xs[0] = 3; }
    fn main() { let mut xs = [0; 9]; turn(&mut xs, 1); println!("{xs}"); })",
                                   "turn");
  EXPECT_EQ(occurrences(turn, "array_unshare"), 1U);
}

TEST(Arrays, AShortOneThatIsOnlyIndexedIsNotAllocated) {
  const std::string pick = lowered(R"(
    fn pick(a: i64, b: i64) -> i64 { let mut few = [a, b, 0]; few[a] += 1; few[b] + few.len() }
    fn main() { println!("{}", pick(1, 2)); })",
                                   "pick");
  EXPECT_THAT(pick, Not(testing::ContainsRegex("array_new|allocate|release")));
}

TEST(Closures, ASortMakesAndCallsNoClosure) {
  const std::string mono = emitted(R"(
    fn main() {
        let (mut words, n) = (std::env::args(), std::hint::black_box(3));
        words.sort_by(|a, b| (a.len() % n).cmp(b.len() % n));
        println!("{}", words.len());
    })",
                                   Output::Mono);
  EXPECT_THAT(mono, HasSubstr("sort_into$String.with"));
  EXPECT_THAT(mono, Not(HasSubstr("fn(String, String)")));
}

TEST(Closures, TheFewClosuresOfATypeAreCalledDirectly) {
  const std::string main = lowered(R"(
    fn main() {
        let steps: [fn(i64) -> i64] = std::hint::black_box([|n| n + 1, |n| n * 2]);
        for step in steps { println!("{}", step(1)); }
    })",
                                   "main.spr");
  EXPECT_THAT(main, Not(HasSubstr("call i64 %")));
}

TEST(Llvm, OnlyCodeThatRepeatsIsOptimised) {
  Compiled compiled(R"(
    fn once(n: i64) -> i64 { n * n + n * 3 + n / 7 }
    fn often(n: i64) -> i64 { if n < 1 { 0 } else { often(n / 2) + n } }
    fn main() { println!("{}", often(once(std::hint::black_box(9)))); })");
  Options options;
  std::vector<std::string> optimised;
  options.passes.push_back({"note", [&](MonoProgram&, MonoFunction& function) {
                              if (function.isWorthOptimising) optimised.push_back(function.name);
                            }});
  emitted(compiled, Output::Mono, options);
  EXPECT_THAT(optimised, testing::ElementsAre("often"));
}

TEST(Llvm, TranscendentalFunctionsAreNeverFolded) {
  EXPECT_THAT(
      emitted(R"(fn main() { println!("{}", 1.0.sin()); })", Output::Llvm, Options::atLevel(3)),
      testing::ContainsRegex("call .*double @sprout_.*sin"));
}

TEST(Llvm, AnUnknownProcessorIsRefused) {
  EXPECT_THAT([] { emitted("fn main() {}", Output::Object, {.targetCpu = "i386"}); },
              ThrowsMessage<BuildError>(HasSubstr("`i386`")));
}

TEST(Bisect, OneNumberingCoversBothOptimisersAndEveryLimitWorks) {
  Compiled compiled(kSearchTree);
  for (const std::uint32_t limit : {0, 3, 20, 60, 200}) {
    testing::internal::CaptureStderr();
    const std::string executable = emitted(compiled, Output::Executable, {.bisectLimit = limit});
    const std::string steps = testing::internal::GetCapturedStderr();
    EXPECT_EQ(occurrences(steps, "BISECT: running pass"), limit);
    EXPECT_THAT(steps, HasSubstr(fmt::format("BISECT: NOT running pass ({}) ", limit + 1)));
    EXPECT_THAT(steps,
                testing::ContainsRegex("\\) inline on insert\n.*\\) SROAPass on insert.spr"));
    EXPECT_EQ(outputOf(executable), "Node(Leaf, 1, Node(Leaf, 2, Leaf))\n");
  }
}

// A match on a tuple of small numbers. Each column of an arm is a list of ranges, joined by `|`. A
// guard counts its runs and passes on every third, so the result shows each way that was tried.
class RandomMatch {
 public:
  RandomMatch(unsigned seed, int columns, int arms) : random_(seed), columns_(columns) {
    for (int i = 0; i < arms; ++i) {
      Arm& arm = arms_.emplace_back(Arm{.isGuarded = below(3) == 0});
      for (int column = 0; column < columns; ++column) {
        Ranges& ranges = arm.columns.emplace_back();
        for (int count = below(4); count > 0; --count) {
          const int low = below(3) - 2;
          ranges.emplace_back(low, low + (below(4) == 0 ? 20 : below(4)));
        }
      }
    }
  }

  std::string function() const {
    std::string text = "fn pick(row: [i8]) -> (i64, i64) { let mut n = 0; let arm = match (";
    for (int column = 0; column < columns_; ++column) text += fmt::format("row[{}], ", column);
    text += ") {\n";
    for (std::size_t i = 0; i < arms_.size(); ++i) {
      text += "(";
      for (const Ranges& ranges : arms_[i].columns) {
        for (const auto& [low, high] : ranges) text += fmt::format("| {}..={} ", low, high);
        text += ranges.empty() ? "_, " : ", ";
      }
      text +=
          fmt::format("){} => {},\n", arms_[i].isGuarded ? " if { n += 1; n % 3 == 0 }" : "", i);
    }
    return text + "_ => -1 }; (arm, n) }\n";
  }

  std::vector<int> row() {
    std::vector<int> values(columns_);
    for (int& value : values) value = below(8) == 0 ? below(5) - 2 : 0;
    return values;
  }

  std::string answer(const std::vector<int>& row) const {
    int runs = 0;
    for (std::size_t i = 0; i < arms_.size(); ++i) {
      std::int64_t ways = 1;
      for (int column = 0; column < columns_; ++column) {
        const Ranges& ranges = arms_[i].columns[column];
        const auto holds = [&](auto r) {
          return r.first <= row[column] && row[column] <= r.second;
        };
        if (!ranges.empty()) ways *= std::ranges::count_if(ranges, holds);
      }
      for (; ways > 0; --ways) {
        if (!arms_[i].isGuarded || ++runs % 3 == 0) return fmt::format("({}, {})\n", i, runs);
      }
    }
    return fmt::format("(-1, {})\n", runs);
  }

 private:
  using Ranges = std::vector<std::pair<int, int>>;
  struct Arm {
    std::vector<Ranges> columns;
    bool isGuarded;
  };

  int below(int end) { return static_cast<int>(random_() % end); }

  std::mt19937 random_;
  int columns_;
  std::vector<Arm> arms_;
};

// The wider ones outgrow the budget of a decision tree, and so are split or backtrack.
TEST(Matching, EveryStrategyTriesTheWaysInOrder) {
  for (unsigned seed = 1; seed <= 16; ++seed) {
    RandomMatch match(seed, static_cast<int>(seed), 12);
    std::string rows;
    std::string expected;
    for (int i = 0; i < 60; ++i) {
      const std::vector<int> row = match.row();
      rows += "[";
      for (const int value : row) rows += fmt::format("{},", value);
      rows += "],";
      expected += match.answer(row);
    }
    const std::string source = match.function() + "fn main() { for row in [" + rows +
                               "] { println!(\"{}\", pick(row)); } }";
    EXPECT_EQ(outputOf(emitted(source, Output::Executable, Options::atLevel(0))), expected)
        << source;
  }
}

}  // namespace
}  // namespace sprout::codegen
