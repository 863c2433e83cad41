// `sprout repl`, fed from a file and typed at a terminal.

#include <sstream>

#include <fmt/core.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "difftest/tests/sandbox.h"

namespace sprout::driver {
namespace {

using difftest::Ran;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Repl : public difftest::Sandbox {
 protected:
  // Stdout and stderr together.
  std::string transcript(std::string_view entries, const std::string& file = "") const {
    write("entries", entries);
    const Ran ran = shell(
        "SPROUT_VERIFY=1 SPROUT_CHECKED_HEAP=1 SPROUT_STACK_SIZE=8000000 sprout repl "
        "--error-format short <entries 2>&1 " +
        file);
    EXPECT_EQ(ran.status, 0);
    return ran.out;
  }
};

TEST_F(Repl, KeepsDefinitionsAndVariablesAndRunsEachEntryOnce) {
  EXPECT_EQ(transcript(R"(
    fn twice<T>(x: T) -> [T] {
        [x, x]
    }
    let (mut xs, name) = (twice(1), "é")
    println!("once"); xs.push(2);
    let count = || xs.len();
    xs.push(3); (xs, count(), name)
    count
    let name = 1.5 +
        1.0;
    if name > 0.0 { Some(name) } else { None }
    :type xs.pop()
    :vars)"),
            "once\n([1, 1, 2, 3], 3, \"é\"): ([i64], i64, String)\n_: fn() -> i64\nSome(2.5): "
            "Option<f64>\n"
            "Option<i64>\nmut xs: [i64]\ncount: fn() -> i64\nname: f64\n");
}

TEST_F(Repl, KeepsNoFileBetweenEntries) {
  const std::string shown = transcript(R"(let kept = std::fs::File::create("a").unwrap()
{ let mut file = std::fs::File::create("b").unwrap(); file.write("closed").unwrap(); }
std::fs::read_to_string("b"))");
  EXPECT_THAT(shown, testing::HasSubstr("`File` is move-only"));
  EXPECT_THAT(shown, testing::HasSubstr("Ok(\"closed\")"));
}

TEST_F(Repl, AnEntryThatFailsChangesNothing) {
  const std::string shown = transcript(R"(let mut xs = [1]; let cell = Cell::new(1);
xs.push(2); cell.set(2); fn f() {} xs[9]
fn g() {} xs.push("three")
fn deep(xs: [i64]) -> i64 { deep(xs) * deep([]) } xs.clear(); deep(xs)
xs.clear(); return
f(); g()
(xs, cell.get())
[1,
)");
  EXPECT_THAT(difftest::linesOf(shown),
              testing::ElementsAre("panic: index 9 out of bounds for length 2 at <2>:1:36",
                                   StartsWith("<3>:1:19: error"), "fatal: stack overflow in `deep`",
                                   HasSubstr("`return`"), HasSubstr("`f`"), HasSubstr("`g`"),
                                   "([1], 1): ([i64], i64)", HasSubstr("unclosed")));
}

TEST_F(Repl, AdviceKnowsThatLaterEntriesMayReadAVariable) {
  const std::string shown = shell("echo 'let xs = [1]; xs.push(2);' | sprout repl 2>&1").out;
  EXPECT_THAT(shown, HasSubstr("declare `xs` as `mut`"));
  EXPECT_THAT(shown, testing::Not(HasSubstr("nothing reads")));
}

TEST_F(Repl, LaterDefinitionsHideEarlierOnesAndLaterImplsApply) {
  write("point.spr", "struct Point { x: i64 }\nfn origin() -> Point { Point { x: 0 } }\n");
  EXPECT_EQ(transcript(R"(
    let old = origin(); [old]
    impl Show for Point { fn show(self) -> String { "dot" } }
    [old]
    struct Point { y: bool }
    fn origin() -> Point { Point { y: true } }
    (old.x, origin().y)
    use Option::*
    extern "C" { fn abs(n: i32) -> i32; }
    abs(-3))",
                       "point.spr"),
            "[Point { x: 0 }]: [Point]\n[dot]: [Point]\n(0, true): (i64, bool)\n3: i32\n");
}

TEST_F(Repl, KeepsEveryKindOfItemInScope) {
  EXPECT_EQ(transcript(R"(
    const ONE: i64 = 1;
    trait Size { fn size(self) -> i64 { ONE } }
    struct Unit;
    impl Size for Unit {}
    enum Side { Left } type Alias = Side;
    use Side::*
    mod inner { pub fn two() -> i64 { 2 } }
    fn sum() -> i64 { Unit.size() + inner::two() + max() } fn max() -> i64 { 3 }
    fn max() -> i64 { 30 }
    const Left: i64 = 4;
    let side: Alias = Side::Left
    (sum(), max(), Left, side, Unit.size(), match 1 { ONE => 'y', _ => 'n' }))"),
            "(6, 30, 4, Left, 1, 'y'): (i64, i64, i64, Side, i64, char)\n");
}

TEST_F(Repl, KeepsVariablesThatEntriesDoNotMention) {
  std::string entries = "let mut first = [\"a\"]; let second = 2u8; let old = 1;\n";
  for (int count = 0; count < 40; ++count) entries += fmt::format("let v{0} = [{0}]\n", count);
  const std::string shown = transcript(
      entries +
      "first.push(\"b\")\nfirst[9]\nlet old = 'c'\nprintln!(\"{first} {second}\")\n:vars");
  EXPECT_THAT(shown,
              AllOf(HasSubstr("[\"a\", \"b\"] 2\nmut first: [String]\nsecond: u8\nv0: [i64]\n"),
                    testing::EndsWith("v39: [i64]\nold: char\n")));
  write("entries", entries + "secnod");
  EXPECT_THAT(shell("sprout repl <entries").err, HasSubstr("`second`"));
}

// The cost of an entry is that of a fork, which grows with the mappings and the memory.
TEST_F(Repl, StaysSmallInALongSession) {
  if (__has_feature(address_sanitizer)) GTEST_SKIP() << "the sanitizer holds on to memory";
  const auto measure = [&](int count) {
    std::string entries;
    for (int n = 0; n < count; ++n) entries += fmt::format("let v{0} = {0};\nv{0}.nope\n", n);
    write("entries", entries + R"(let read = |name| std::fs::read_to_string("/proc/self/" + name);
        print!("{} ", read("maps").unwrap().len());
        print!("{}", read("statm").unwrap()))");
    std::istringstream numbers(shell("sprout repl <entries").out);
    std::array<long, 3> mappingsSizeAndResident{};
    for (long& number : mappingsSizeAndResident) EXPECT_TRUE(numbers >> number);
    return mappingsSizeAndResident;
  };
  const auto brief = measure(20);
  const auto lasting = measure(320);
  EXPECT_LT(lasting[0] - brief[0], 15 * 50);   // A line of about 50 bytes for each.
  EXPECT_LT(lasting[2] - brief[2], 300 * 16);  // Pages.
}

TEST_F(Repl, StartsChildrenWithNoSignalIgnored) {
  write("entries",
        "extern \"C\" { fn system(command: String) -> i32; }\n"
        "system(\"grep SigIgn /proc/self/status\");");
  const std::string mask = shell("sprout repl <entries | cut -f2").out;
  EXPECT_EQ(std::stoull(mask, nullptr, 16) & 0x7fffffff, 0);
}

TEST_F(Repl, EndsWithTheStatusThatAnEntryAsksFor) {
  const Ran ran =
      shell("printf 'std::process::exit(3)\\n1\\n' | env --ignore-signal=CHLD sprout repl");
  EXPECT_EQ(ran.status, 3);
  EXPECT_EQ(ran.out, "");
}

// `sprout repl` on a terminal of its own.
class ReplOnTerminal {
 public:
  explicit ReplOnTerminal(const std::string& home) {
    const winsize size{.ws_row = 24, .ws_col = 200};
    child_ = forkpty(&terminal_, nullptr, nullptr, &size);
    if (child_ != 0) return;
    alarm(2 * kPatience / 1000);  // Outlasts the exec, and ends a REPL that hangs.
    execlp("env", "env", ("HOME=" + home).c_str(), "TERM=xterm", "LC_ALL=C",
           SPROUT_BIN_DIR "/sprout", "repl", nullptr);
    _exit(127);
  }
  ReplOnTerminal(const ReplOnTerminal&) = delete;
  ReplOnTerminal& operator=(const ReplOnTerminal&) = delete;
  ~ReplOnTerminal() { close(terminal_); }

  // Types the keys, and returns what is shown up to the awaited text.
  std::string type(std::string_view keys, std::string_view awaited = "\n>>> ") {
    EXPECT_EQ(write(terminal_, keys.data(), keys.size()), std::ssize(keys));
    std::string shown;
    pollfd readable{terminal_, POLLIN};
    for (char byte = 0; !shown.ends_with(awaited); shown += byte) {
      if (poll(&readable, 1, kPatience) == 1 && read(terminal_, &byte, 1) == 1) continue;
      ADD_FAILURE() << "waited for " << awaited << " after " << shown;
      return shown;
    }
    if (awaited.ends_with(">>> ") || awaited.ends_with("... ")) awaitReading();
    return shown;
  }

  int leave() {
    type("\x04", "\n");
    int status = -1;
    waitpid(child_, &status, 0);
    return status;
  }

 private:
  static constexpr int kPatience = 60'000;

  // The line editor shows its prompt before it takes over the terminal, and misses a Ctrl-C or
  // Ctrl-D that comes before it reads.
  void awaitReading() const {
    const std::string status = fmt::format("/proc/{}/stat", child_);
    const auto isReading = [&] {
      termios modes{};
      return tcgetattr(terminal_, &modes) == 0 && (modes.c_lflag & ICANON) == 0 &&
             difftest::readFile(status).find(") S") != std::string::npos;
    };
    for (int waited = 0; waited < kPatience && !isReading(); ++waited) usleep(1000);
  }

  int terminal_ = -1;
  pid_t child_;
};

TEST_F(Repl, OnATerminalItEditsRemembersAndSurvivesCtrlC) {
  {
    ReplOnTerminal repl(path("."));
    repl.type("");
    repl.type("let mut xs = [1,\r", "... ");
    repl.type("2];\r");
    EXPECT_THAT(repl.type("s.len()\x01x\r"), HasSubstr("2: i64"));  // Ctrl-A goes to the start.
    repl.type("xs.push(3); println!(\"{}\", 6 * 7); loop {}\r", "42\r\n");
    EXPECT_THAT(repl.type("\x03"), HasSubstr("interrupted"));
    repl.type("xs.push(\r", "... ");
    repl.type("\x03");
    EXPECT_THAT(repl.type("xs\r"), HasSubstr("[1, 2]: [i64]"));
    EXPECT_THAT(repl.type("xs.is_em\t()\r"), HasSubstr("false: bool"));
    EXPECT_THAT(repl.type("\"é\".len()\r"), HasSubstr("2: i64"));
    EXPECT_EQ(repl.leave(), 0);
  }
  ReplOnTerminal again(path("."));
  again.type("");
  EXPECT_THAT(again.type("\x1b[A\r"), HasSubstr("2: i64"));  // The up arrow.
  EXPECT_EQ(again.leave(), 0);
}

}  // namespace
}  // namespace sprout::driver
