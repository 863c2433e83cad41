// The system library, where a test needs links, devices or the environment.

#include "driver/tests/command.h"

namespace sprout::driver {
namespace {

class System : public Command {
 protected:
  // The commands that run the program on each engine.
  std::vector<std::string> engines(const std::string& source) {
    write("a.spr", source);
    succeeds("sprout build a.spr -o native");
    return {"./native", "sprout run --interp a.spr --"};
  }
};

TEST_F(System, FollowsNoLinkToAFolder) {
  for (const std::string& run : engines(R"(fn main() -> Result<(), String> {
         println!("{}", std::fs::walk("tree")?);
         std::fs::remove_dir_all("tree")?;
         std::fs::remove_dir_all("door/")
       })")) {
    succeeds(
        "mkdir -p tree/inner outside && touch outside/keep tree/inner/file && "
        "ln -s ../../outside tree/inner/away && ln -s .. tree/inner/circle && "
        "ln -s inner/file tree/link && ln -sfn outside door");
    EXPECT_EQ(succeeds(run), "[\"tree/inner/file\", \"tree/link\"]\n");
    EXPECT_EQ(succeeds("ls outside && test ! -e tree"), "keep\n");
  }
}

TEST_F(System, NamesAFileWhoseNameIsNotUtf8) {
  succeeds(R"sh(mkdir odd && touch "odd/$(printf 'a\377')")sh");
  for (const std::string& run : engines(R"(fn main() { println!("{}", std::fs::walk("odd")); })"))
    EXPECT_EQ(succeeds(run), "Err(\"odd/a\uFFFD: the name is not valid UTF-8\")\n");
}

TEST_F(System, FlushesAFileHoweverTheProgramEnds) {
  for (const std::string& run : engines(R"(fn main() -> Result<(), String> {
         let args = std::env::args();
         let mut file = std::fs::File::create(args[1])?;
         file.write("kept")?;
         match args[0] { "exit" => std::process::exit(0), "panic" => panic!(), _ => Ok(()) }
       })")) {
    for (const std::string ending : {" drop", " exit", " panic"}) {
      EXPECT_EQ(succeeds(run + ending + " file; cat file && rm file"), "kept");
      const Ran lost = shell(run + ending + " /dev/full");
      EXPECT_EQ(lost.status, ending == " panic" ? 101 : 102);
      EXPECT_THAT(lost.err, testing::HasSubstr("fatal: /dev/full: No space left on device"));
    }
  }
}

TEST_F(System, PrintsNothingIntoAFileWhenStderrIsClosed) {
  for (const std::string& run : engines(R"(fn main() -> Result<(), String> {
         let mut file = std::fs::File::create("file")?;
         eprintln!("noise");
         file.write("data")
       })"))
    EXPECT_EQ(succeeds(run + " 2>&- && cat file"), "data");
}

TEST_F(System, ShowsWhatATaskHasPrintedOnceItsTurnComes) {
  engines(R"(fn main() {
    std::thread::join(|| std::time::sleep(0.1), || { eprintln!("begun"); std::time::sleep(99.0) });
  })");
  EXPECT_EQ(succeeds("mkfifo pipe; SPROUT_THREADS=2 ./native 2>pipe & head -n 1 pipe; kill $!"),
            "begun\n");
}

TEST_F(System, StartsAsManyThreadsAsAskedFor) {
  engines(R"(fn main() {
    println!("{}", [0, 1].par_map(|_| std::fs::read_dir("/proc/self/task").unwrap().len()));
  })");
  EXPECT_EQ(succeeds("SPROUT_THREADS=1 ./native && SPROUT_THREADS=5 ./native"), "[1, 1]\n[5, 5]\n");
  EXPECT_EQ(shell("SPROUT_THREADS=all ./native").err,
            "fatal: SPROUT_THREADS must be a number of threads, not all\n");
}

TEST_F(System, TheExamplesDoTheirJobs) {
  const std::string run = "sprout run " SPROUT_SOURCE_DIR "/examples/";
  succeeds("mkdir -p fern/logs");
  write("fern/logs/a.log", "2024-01-01T02:00:00+01:00 ERROR [disk] full\r\n- INFO [disk] fine\n");
  EXPECT_EQ(succeeds(run + "scan_logs.spr -- fern"),
            "disk: 1, the latest at 2024-01-01T01:00:00Z\n");
  succeeds(
      "cd fern && git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm "
      "Grow");
  EXPECT_EQ(succeeds("cd fern && " + run + "release.spr -- 1.0.0 && tail -n 1 dist/*.md"),
            "fern-1.0.0.md\nfern-1.0.0.sha256\nfern-1.0.0.tar.gz\n- Grow\n");
}

}  // namespace
}  // namespace sprout::driver
