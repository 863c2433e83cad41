#include "driver/tests/command.h"

#include <csignal>

#include "driver/cli/options.h"

namespace sprout::driver {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr std::string_view kGreeting = "fn main() { println!(\"hello\"); }\n";
constexpr std::string_view kEcho =
    "use std::env;\nfn main() -> i64 { let unused = 0; println!(\"{}\", env::args()); 7 }\n";
const std::string kEveryWayToCompile[] = {"check", "run --interp", "run", "build"};

TEST_F(Command, RunsOnEitherEngineAndLeavesOnlyItsCache) {
  write("echo.spr", kEcho);
  for (const std::string engine : {"", "-O0", "--interp", "--interp --plain"}) {
    const Ran ran = shell(fmt::format("TMPDIR=$PWD sprout run {} echo.spr -- -x 'a b' --", engine));
    EXPECT_EQ(ran.status, 7) << engine;
    EXPECT_EQ(ran.out, "[\"-x\", \"a b\", \"--\"]\n");
    EXPECT_EQ(ran.err, "");
  }
  EXPECT_EQ(succeeds("LC_ALL=C ls -A"), ".cache\necho.spr\n");
}

TEST_F(Command, WorksInALimitedAddressSpace) {
  if (__has_feature(address_sanitizer)) GTEST_SKIP() << "the sanitizer reserves terabytes";
  write("a.spr", kGreeting);
  EXPECT_EQ(succeeds("ulimit -v 600000; sprout run a.spr && sprout run --interp a.spr"),
            "hello\nhello\n");
}

TEST_F(Command, RunsAScript) {
  write("script", "#!/usr/bin/env sprout\n" + std::string(kEcho));
  EXPECT_EQ(shell("chmod +x script && ./script --help 1").out, "[\"--help\", \"1\"]\n");
}

TEST_F(Command, RunsAScriptWithOptionsAndThroughALink) {
  write("real/tool.spr", "#!/usr/bin/env -S sprout --interp\nmod part;\nfn main() { part::f(); }");
  write("real/part.spr", "pub fn f() { print!(\"{}\", std::env::args()); }");
  EXPECT_EQ(succeeds("chmod +x real/tool.spr && mkdir bin && ln -s ../real/tool.spr bin/tool && "
                     "ln -s bin/tool again && sprout check bin/tool && ./again -O1 --help"),
            R"(["-O1", "--help"])");
}

TEST_F(Command, BuildsAnExecutableNamedAfterTheFile) {
  write("café au lait/my prog.spr", kGreeting);
  EXPECT_EQ(succeeds("sprout build 'café au lait/my prog.spr' && './my prog'"), "hello\n");
  EXPECT_EQ(succeeds("sprout build -O3 --target-cpu native */*.spr -o ./-x && ./-x"), "hello\n");
}

TEST_F(Command, WarnsExceptWhenRunning) {
  write("echo.spr", kEcho);
  for (const std::string verb : {"check", "build"}) {
    EXPECT_THAT(fails(0, fmt::format("sprout {} --error-format short echo.spr", verb)),
                StartsWith("echo.spr:2:24: warning: unused variable"));
  }
}

TEST_F(Command, ReadsAFileHoweverItIsSaved) {
  write("a.spr",
        "\xEF\xBB\xBF"
        "fn main() {\r\n\tprint!(\"a\r\nb\");\r\n\tpanic!()\r\n}");
  for (const std::string engine : {"", "--interp"}) {
    const Ran ran = shell(fmt::format("sprout run {} a.spr", engine));
    EXPECT_EQ(ran.out, "a\nb");
    EXPECT_EQ(ran.err, "panic: explicit panic at a.spr:4:2\n");
  }
  EXPECT_EQ(succeeds("sprout run --interp <(printf '%100000s fn main() { print!(\"piped\") }')"),
            "piped");
}

TEST_F(Command, NamesTheCauseOfBadInputAndKeepsTheOldOutput) {
  write("folder.spr/inner.spr", kGreeting);
  write("binary.spr", std::string_view("\x7F"
                                       "ELF\x02\0\0\0",
                                       8));
  write("syntax.spr", "fn main() { 1 + }");
  write("type.spr", "fn main() { 1 + true; }");
  write("empty.spr", "");
  write("out", "old");
  const std::pair<std::string, std::string> kCauses[] = {
      {"missing.spr", "`missing.spr`: No such file"},
      {"folder.spr", "`folder.spr`: it is a folder"},
      {"binary.spr", "is binary"},
      {"syntax.spr", "expected an expression"},
      {"type.spr", "mismatched types"},
      {"empty.spr", "`main`"}};
  for (const auto& [file, cause] : kCauses) {
    const std::string message = fails(1, "sprout build -o out " + file);
    EXPECT_THAT(message, AllOf(StartsWith("error: "), HasSubstr(cause)));
    EXPECT_EQ(message.find("\nerror"), std::string::npos) << message;
    for (const std::string& verb : kEveryWayToCompile) {
      EXPECT_EQ(fails(1, fmt::format("sprout {} {}", verb, file)), message);
    }
  }
  EXPECT_EQ(read("out"), "old");
}

TEST_F(Command, RefusesAFileOverTheLimit) {
  EXPECT_THAT(fails(1, "truncate -s 100G big.spr && sprout check big.spr"), HasSubstr("256 MiB"));
  EXPECT_THAT(fails(1, "truncate -s 256M big.spr && sprout check big.spr"), HasSubstr("is binary"));
}

TEST_F(Command, NeverOverwritesAnInput) {
  write("main.spr", "mod part;\nfn main() {}\n");
  write("part.spr", "");
  write("bare", kGreeting);
  succeeds("ln -s main.spr soft && ln main.spr hard");
  for (const std::string arguments : {"main.spr -o ./main.spr", "main.spr -o part.spr", "bare",
                                      "main.spr -o soft", "--emit ast main.spr -o hard"}) {
    EXPECT_THAT(fails(2, "sprout build " + arguments), HasSubstr("would overwrite the input"));
  }
  EXPECT_EQ(succeeds("cat main.spr part.spr bare"),
            "mod part;\nfn main() {}\n" + std::string(kGreeting));
}

TEST_F(Command, NeverOverwritesASourceFileOrALog) {
  write("a.spr", kGreeting);
  write("b.spr", kGreeting);
  EXPECT_THAT(fails(2, "sprout build -o *.spr"), HasSubstr("would overwrite a source file"));
  EXPECT_EQ(read("a.spr"), kGreeting);
  const std::string tree = succeeds("sprout build --emit ast a.spr");
  succeeds("echo 1 >log; { sprout build --emit ast a.spr -o /dev/stdout; echo 2; } >>log");
  EXPECT_EQ(read("log"), "1\n" + tree + "2\n");
}

TEST_F(Command, FailsIfStdoutIsFullOrClosed) {
  write("a.spr", "#[test] fn passes(){}\nfn main() {}");
  write("request", "Content-Length: 2\r\n\r\n{}");
  write("value", "1\n2\n");
  write("help", ":help\n");
  for (const std::string command :
       {"--help", "--version", "build --emit ast a.spr", "build -O0 a.spr -o /dev/stdout",
        "test -O0 a.spr", "fmt --check a.spr", "lsp <request", "repl <value", "repl <help"}) {
    for (const auto& [stream, cause] : {std::pair{">/dev/full", "No space"}, {">&-", "Bad file"}}) {
      EXPECT_THAT(fails(1, fmt::format("sprout {} {}", command, stream)),
                  AllOf(HasSubstr(cause), Not(HasSubstr("internal"))));
    }
  }
  // Descriptor 3 is a pipe with no reader.
  fails(128 + SIGPIPE, "mkfifo pipe; exec 4<>pipe 3>pipe 4<&-; sprout repl <value >&3");
}

TEST_F(Command, ReportsAnOutputThatCannotBeWritten) {
  write("a.spr", kGreeting);
  write("folder/out", "old");
  EXPECT_THAT(fails(1, "sprout build a.spr -o no/out"), HasSubstr("cannot write `no/out`"));
  EXPECT_THAT(fails(1, "sprout build a.spr -o folder"), HasSubstr("Is a directory"));
  EXPECT_THAT(fails(1, "sprout build --emit ast a.spr >/dev/full"), HasSubstr("No space left"));
  write("long.spr", "const A: [i64] = [" + std::string(500, '-') + "1];");
  EXPECT_THAT(fails(1, "trap '' XFSZ; ulimit -f 1; sprout build --emit ast long.spr -o folder/out"),
              HasSubstr("File too large"));
  EXPECT_EQ(succeeds("ls -A folder; cat folder/out"), "out\nold");
}

TEST_F(Command, PrintsEachStage) {
  write("a.spr",
        "fn identity<T>(x: T) -> T { x }\nfn main() { print!(\"{}\", identity(One(1))); }\nstruct "
        "One<T>(T);");
  const std::pair<std::string, std::string> kStages[] = {{"ast", "Function identity<T>"},
                                                         {"ir", "fn identity"},
                                                         {"instances", "fn identity$One$i64"},
                                                         {"layout", "One$i64"},
                                                         {"mono", "fn identity$One$i64"},
                                                         {"cfg", "digraph"},
                                                         {"llvm", "define "},
                                                         {"asm", ".text"},
                                                         {"obj",
                                                          "\x7F"
                                                          "ELF"}};
  for (const auto& [stage, mark] : kStages) {
    const std::string command = "sprout build -O0 a.spr --emit " + stage;
    const std::string text = succeeds(command);
    EXPECT_THAT(text, HasSubstr(mark)) << stage;
    EXPECT_EQ(succeeds(command + " -o out && cat out"), text) << stage;
  }
  EXPECT_EQ(succeeds("ls -A"), "a.spr\nout\n");
}

TEST_F(Command, DrawsFlowGraphsThatGraphvizReads) {
  std::string straight;  // One block whose text is longer than a DOT string may be.
  for (int i = 0; i < 200; ++i) straight += "n = n ^ (n >> 1);\n";
  write("a.spr",
        "fn pick<T>(x: &mut T, f: fn(&mut T)) { f(&mut x); }\nfn main() { let mut n = 1;\n" +
            straight + "let mut xs = [n]; if n > 1 { pick(&mut xs, |ys| ys.push(2)); } }");
  const std::string picture = succeeds("sprout build -O0 --emit cfg a.spr | dot -Tsvg");
  EXPECT_THAT(picture, HasSubstr(">pick$[]$i64</text>"));
  EXPECT_THAT(picture, HasSubstr("@&quot;pick$[]$i64&quot;("));
  EXPECT_THAT(picture, HasSubstr(">true</text>"));
}

TEST_F(Command, SharesOneBodyAmongInstances) {
  write("a.spr",
        "fn most<T: Ord>(xs: [T]) -> Option<T> {\n"
        "  let mut best = None;\n"
        "  for x in xs { if best < Some(x) { best = Some(x); } }\n"
        "  best\n"
        "}\n"
        "fn main() { println!(\"{} {} {}\", most([1, 3]), most([(2, 'b')]), most([[true]])); }");
  const std::string bodies = " --emit llvm a.spr | grep -c '^define [^(]*@\"most'";
  EXPECT_EQ(succeeds("sprout build -O0 --generics specialize" + bodies), "3\n");
  for (const std::string level : {"-O0", "-O2", "-O0 -g"}) {
    EXPECT_EQ(succeeds(fmt::format("sprout build --generics shared {}{}", level, bodies)), "1\n")
        << level;
    EXPECT_EQ(succeeds("sprout run --generics shared a.spr " + level),
              succeeds("sprout run --interp a.spr"));
  }
}

TEST_F(Command, MakesEachInstanceOnceAndOnlyIfUsed) {
  std::string calls;
  for (int count = 0; count < 10; ++count)
    calls += "identity(1); identity(true); identity(\"a\");\n";
  write("a.spr",
        "struct Pair<A, B> { first: A, second: B }\n"
        "fn identity<T>(x: T) -> T { x }\n"
        "pub fn unused<T>(x: T) -> Pair<T, T> { Pair { first: x, second: x } }\n"
        "fn main() {\n" +
            calls + "let _p = Pair { first: 1, second: Pair { first: true, second: 2 } };\n}");
  EXPECT_EQ(succeeds("sprout build --emit instances a.spr | grep -E 'identity|unused|Pair'"),
            "fn identity$String\nfn identity$bool\nfn identity$i64\n"
            "type Pair$bool$i64\ntype Pair$i64$Pair$bool$i64\n");
  const std::string mono = succeeds("sprout build -O0 --emit mono a.spr") + "\nfn ";
  const std::size_t begin = mono.find("fn identity$i64");
  ASSERT_NE(begin, std::string::npos);
  EXPECT_THAT(mono.substr(begin, mono.find("\nfn ", begin) - begin),
              Not(testing::ContainsRegex("retain|release|copy|drop")));
}

TEST_F(Command, GivesOneVerdictOnTheDepthLimit) {
  write("a.spr", difftest::readFile(SPROUT_SOURCE_DIR "/corpus/errors/mono_depth_endless.spr"));
  const std::string message = fails(1, "sprout check --mono-depth-limit 4 a.spr");
  EXPECT_THAT(message, AllOf(HasSubstr("explode<i64> → explode<Pair<i64, i64>> →"),
                             HasSubstr("reached level 5; the limit is 4")));
  for (const std::string& verb : kEveryWayToCompile) {
    EXPECT_EQ(fails(1, fmt::format("sprout {} --mono-depth-limit 4 a.spr", verb)), message);
  }
  EXPECT_THAT(fails(1, "sprout check a.spr"), HasSubstr("reached level 65; the limit is 64"));
}

TEST_F(Command, ExplainsAWrongCommandLine) {
  const std::pair<std::string, std::string> kMistakes[] = {
      {"", "Commands:"},
      {"biuld a.spr", "did you mean `sprout build`?"},
      {"--verison", "did you mean `--version`?"},
      {"-O1 run a.spr", "must come before its options"},
      {"run", "needs a file"},
      {"run --intrep a.spr", "did you mean `--interp`?"},
      {"run --interpret a.spr", "did you mean `--interp`?"},
      {"run a.spr 10", "go after `--`"},
      {"check --emit ast a.spr", "`sprout build` has it"},
      {"build a.spr b.spr", "unexpected argument `b.spr`"},
      {"build -O4 a.spr", "takes 0, 1, 2 or 3, not `4`"},
      {"build a.spr -o", "`-o` needs a value"},
      {"run --interp=1 a.spr", "`--interp` takes no value"},
      {"build --emit wasm a.spr", "not `wasm`"},
      {"check --mono-depth-limit 0 a.spr", "a whole number from 1"},
      {"check --mono-depth-limit=4x a.spr", "not `4x`"},
  };
  for (const auto& [arguments, advice] : kMistakes) {
    EXPECT_THAT(fails(2, "sprout " + arguments), HasSubstr(advice));
  }
}

TEST_F(Command, DocumentsEveryVerbAndOption) {
  EXPECT_THAT(succeeds("sprout --version"), testing::MatchesRegex("sprout [0-9.]+\n"));
  const std::string manual = difftest::readFile(SPROUT_SOURCE_DIR "/docs/commands.md") +
                             difftest::readFile(SPROUT_SOURCE_DIR "/docs/testing.md");
  for (const Verb& verb : verbs().subspan(1)) {
    const std::string name(verb.name);
    EXPECT_THAT(succeeds("sprout --help"), HasSubstr(fmt::format("  {} ", name)));
    EXPECT_THAT(succeeds(fmt::format("sprout {} --help", name)),
                HasSubstr("Examples:\n  sprout " + name));
    EXPECT_THAT(manual, HasSubstr("`sprout " + name));
  }
  for (const Option& option : options()) EXPECT_THAT(manual, HasSubstr(option.flag));
}

TEST_F(Command, StylesItsMessagesAsAsked) {
  write("a.spr", "fn main() { 1 + }");
  EXPECT_THAT(fails(1, "sprout check a.spr"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(fails(1, "NO_COLOR=1 sprout check --color always a.spr"), HasSubstr("\x1b[1;31m"));
  for (const std::string file : {"a.spr", "missing.spr"}) {
    EXPECT_THAT(fails(1, "sprout check --error-format=json " + file),
                testing::MatchesRegex("\\{\"severity\":\"error\",[^\n]*\\}\n"));
  }
  write("a.spr", kGreeting);
  EXPECT_THAT(fails(0, "sprout build --timings a.spr"),
              AllOf(HasSubstr(" ms  parse\n"), HasSubstr(" ms  link\n")));
}

TEST_F(Command, OwnsUpToACrash) {
  // Opening the pipe waits until the command has started to read it.
  EXPECT_THAT(fails(70, "mkfifo a.spr; sprout check a.spr & exec 3>a.spr; kill -ABRT $!; wait $!"),
              AllOf(StartsWith("internal error: "), HasSubstr("report it")));
}

TEST_F(Command, FormatsFilesAndFolders) {
  const std::string messy = "fn main(){println!(\"hello\");}";
  const std::string tidy = "fn main() {\n    println!(\"hello\");\n}\n";
  write("src/a.spr", messy);
  write("src/broken.spr", "fn main() {");
  write("src/deep/tidy.spr", tidy);
  write("src/.hidden/b.spr", messy);
  write("target", messy);
  succeeds("chmod 751 src/a.spr && ln -s target link.spr");

  const Ran checked = shell("sprout fmt --check src/a.spr src/deep");
  EXPECT_EQ(checked.status, 1);
  EXPECT_EQ(checked.out, "src/a.spr:1: not formatted\n");
  EXPECT_EQ(read("src/a.spr"), messy);

  EXPECT_THAT(fails(1, "sprout fmt missing.spr src link.spr"),
              AllOf(HasSubstr("missing.spr"), HasSubstr("src/broken.spr:1:11")));
  EXPECT_EQ(succeeds("cat src/a.spr target src/broken.spr src/.hidden/b.spr"),
            tidy + tidy + "fn main() {" + messy);
  EXPECT_EQ(succeeds("stat -c %a src/a.spr; readlink link.spr"), "751\ntarget\n");
  EXPECT_EQ(succeeds("sprout fmt --check src/a.spr link.spr"), "");
}

// `fmt` itself compares the trees and the comments before and after, and exits 70 if they differ.
TEST_F(Command, FormatsGeneratedProgramsForGood) {
  EXPECT_EQ(succeeds("set -e; for n in $(seq 200); do difftest gen --seed $n > $n.spr; done\n"
                     "sprout fmt . && sprout fmt --check ."),
            "");
}

TEST_F(Command, FindsTheLibraryAndTheExamplesFormatted) {
  EXPECT_EQ(succeeds("cd '" SPROUT_SOURCE_DIR "' && sprout fmt --check runtime/std examples"), "");
}

TEST_F(Command, CopiesAreChargedToTheStatementThatWrites) {
  write("a.spr", R"(fn one() -> i64 {
    return 1;
}
fn main() {
    let mut xs = [0; 100];
    let mut kept = [xs];
    for _ in 0..3 {
        xs.push(one());
        kept.push(xs);
    }
    kept[3][0] = xs[0];
    std::process::exit(kept.len() - xs[102] - 3);
})");
  for (const std::string engine : {"", "-O0", "--interp"}) {
    EXPECT_EQ(succeeds("sprout run --copies " + engine + " a.spr 2>&1"),
              "  bytes copied        copies  at\n"
              "          2424             3  a.spr:8:12\n"
              "           824             1  a.spr:11:5\n");
  }
}

}  // namespace
}  // namespace sprout::driver
