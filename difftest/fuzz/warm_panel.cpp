#include "difftest/fuzz/warm_panel.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "codegen/codegen.h"
#include "difftest/fuzz/fork.h"
#include "difftest/fuzz/object_loader.h"
#include "difftest/process/interrupt.h"
#include "difftest/support/embedded_library.h"
#include "difftest/support/error.h"
#include "frontend/diagnostics/render.h"
#include "interp/interpreter.h"

namespace sprout::difftest {
namespace {

constexpr std::array kWarmEngineNames = {"interp", "plain", "O0", "passes", "O2"};
constexpr const char* kWarmFileName = "program.spr";
constexpr int kStatusOfRejection = 1;
constexpr double kSecondsToCompile = 20;
constexpr rlim_t kMostOutput = rlim_t{16} << 20;

// What the fork that compiles leaves for its parent, in memory that they share.
struct Progress {
  std::size_t engine;
  Stage stage;
  std::array<int, kWarmEngineNames.size()> waitStatuses;
};

std::string objectFor(CheckedProgram& program, WarmEngine engine) {
  codegen::Options options = codegen::Options::atLevel(engine == WarmEngine::O0 ? 0 : 2);
  if (engine == WarmEngine::Passes) options.llvmLevel = 0;
  options.verifies = true;
  return codegen::emit(program, options, codegen::Output::Object);
}

// What LLVM sets up on its first use is then there for every fork.
void warmUpBackend() {
  Compiler compiler(optionsForOneFile());
  if (!compiler.check(kWarmFileName, "fn main() {}")) return;
  if (auto program = compiler.prepareMain()) {
    for (const WarmEngine engine : {WarmEngine::O0, WarmEngine::O2}) objectFor(*program, engine);
  }
}

}  // namespace

class WarmPanel::State {
 public:
  State() {
    if (progress_ == MAP_FAILED) refuse("cannot map memory");
    // A backend that fails on the empty program must not take the campaign with it.
    if (runInFork([&] { return silence(), warmUpBackend(), 0; }) == 0) warmUpBackend();
  }
  State(const State&) = delete;
  ~State() { munmap(progress_, sizeof(Progress)); }

  std::vector<Outcome> run(const std::string& source, std::span<const WarmEngine> engines,
                           double seconds) {
    *progress_ = {.stage = Stage::Build};
    const int last = runInFork([&] { return compileAndRun(source, engines, seconds); });
    progress_->waitStatuses[progress_->engine] = last;
    std::vector<Outcome> outcomes;
    for (std::size_t i = 0; i <= progress_->engine; ++i) {
      ProcessResult result = resultOfWait(progress_->waitStatuses[i]);
      result.out = streams_[i].out.take();
      result.err = streams_[i].err.take();
      outcomes.push_back({kWarmEngineNames[static_cast<std::size_t>(engines[i])],
                          i == progress_->engine ? progress_->stage : Stage::Run, std::move(result),
                          true});
    }
    throwIfInterrupted();
    return outcomes;
  }

 private:
  struct Streams {
    Capture out;
    Capture err;
  };

  void silence() const { dup2(nothing_.number(), STDERR_FILENO); }

  void isolate() const {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(signal, SIG_DFL);
    const rlimit output{kMostOutput, kMostOutput};
    setrlimit(RLIMIT_FSIZE, &output);
    dup2(nothing_.number(), STDIN_FILENO);
    setenv("SPROUT_LEAK_CHECK", "1", 1);
    setenv("SPROUT_CHECKED_HEAP", "1", 1);
    setenv("SPROUT_STACK_SIZE", "67108864", 1);
    limitProcessorTime(kSecondsToCompile);
  }

  void beginEngine(std::size_t index) {
    progress_->engine = index;
    streams_[index].out.redirect(STDOUT_FILENO);
    streams_[index].err.redirect(STDERR_FILENO);
  }

  // The last engine needs no fork of its own, so this ends as that engine does.
  int compileAndRun(const std::string& source, std::span<const WarmEngine> engines,
                    double seconds) {
    isolate();
    beginEngine(0);
    std::optional<CheckedProgram> program =
        compiler_.check(kWarmFileName, source) ? compiler_.prepareMain() : std::nullopt;
    if (!program) {
      const std::string errors = renderDiagnostics(
          compiler_.diagnostics(), compiler_.program().sources, {.warnings = false});
      dprintf(STDERR_FILENO, "%s", errors.c_str());
      return kStatusOfRejection;
    }
    for (std::size_t i = 0;; ++i) {
      if (i > 0) beginEngine(i);
      const WarmEngine engine = engines[i];
      const MainFunction main =
          engine >= WarmEngine::O0 ? loadProgram(objectFor(*program, engine)) : nullptr;
      const auto start = [&] {
        limitProcessorTime(seconds);
        const std::array<const char*, 2> arguments = {kWarmFileName, nullptr};
        if (main != nullptr) return main(1, arguments.data());
        const auto mode = engine == WarmEngine::Plain ? interp::Mode::Plain : interp::Mode::Fast;
        return interp::Interpreter(program->program, program->layouts, mode)
            .run(program->entry, {});
      };
      if (i + 1 == engines.size()) {
        progress_->stage = Stage::Run;
        return start();
      }
      progress_->waitStatuses[i] = runInFork(start);
    }
  }

  Compiler compiler_{optionsForOneFile()};  // Only forks ever give it a program.
  Descriptor nothing_{open("/dev/null", O_RDWR | O_CLOEXEC), "/dev/null"};
  std::array<Streams, kWarmEngineNames.size()> streams_;
  Progress* progress_ = static_cast<Progress*>(
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
};

WarmPanel::WarmPanel() {
  // The commands that confirm a finding inherit this, and so meet the same verifiers.
  setenv("SPROUT_VERIFY", "1", 1);
  state_ = std::make_unique<State>();
}

WarmPanel::~WarmPanel() = default;

std::vector<Outcome> WarmPanel::run(const std::string& source, std::span<const WarmEngine> engines,
                                    double seconds) {
  return state_->run(source, engines, seconds);
}

}  // namespace sprout::difftest
