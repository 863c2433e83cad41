#include "difftest/fuzz/fork_server.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "codegen/codegen.h"
#include "difftest/engines/library_split.h"
#include "difftest/fuzz/object_loader.h"
#include "difftest/support/embedded_library.h"
#include "difftest/support/error.h"
#include "difftest/support/process.h"
#include "frontend/base/diagnostics/render/render.h"
#include "host/process/fork.h"
#include "interp/interpreter.h"
#include "runtime/abi/abi.h"
#include "runtime/start/start.h"

namespace sprout::difftest {
namespace {

constexpr std::array kServerEngineNames = {"interp", "plain",  "O0",      "passes",
                                           "O2",     "shared", "library", "check"};
constexpr const char* kLibraryName = "items.sprlib";
constexpr int kStatusOfRejection = 1;
constexpr double kSecondsToCompile = 60;
constexpr rlim_t kMostOutput = rlim_t{16} << 20;
// What a program held when it panicked is never freed.
constexpr int kProgramsForEachServer = 500;

// One program and how far it has got, in memory that the server shares.
struct Job {
  struct Step {
    ServerEngine engine;
    int status;
  };

  std::array<Step, kServerEngineNames.size()> steps;
  std::size_t stepCount;
  std::size_t current;
  Stage stage;
  double seconds;
  int boundaries;
  Dialect dialect;
  const Coverage* coverage;
  std::size_t sourceSize;
  std::array<char, std::size_t{64} << 20> source;
};

struct Streams {
  host::MemoryCapture out;
  host::MemoryCapture err;
};
using StreamsOfSteps = std::array<Streams, kServerEngineNames.size()>;

std::string objectFor(CheckedProgram& program, ServerEngine engine,
                      const Coverage* coverage = nullptr) {
  codegen::Options options = codegen::Options::atLevel(
      engine == ServerEngine::O0 || engine == ServerEngine::Library ? 0 : 2);
  if (engine != ServerEngine::O2) options.llvmLevel = 0;
  if (engine == ServerEngine::Shared) options.generics = codegen::Generics::Shared;
  if (coverage != nullptr) coverage->watch(options.passes);
  options.allowsThreads = false;
  return codegen::emit(program, options, codegen::Output::Object);
}

// What LLVM sets up on its first use is then there for every server.
int warmUpBackend() {
  Compiler compiler(optionsForOneFile());
  if (!compiler.check(kProgramFileName, "fn main() {}")) return 1;
  CheckedProgram program = compiler.prepareMain().value();
  for (const ServerEngine engine : {ServerEngine::O0, ServerEngine::O2}) objectFor(program, engine);
  return 0;
}

void* findCFunction(const std::string& name) { return dlsym(RTLD_DEFAULT, name.c_str()); }

struct Rejected {};

// The frontend at work on one file.
class CheckedFile {
 public:
  enum class Role : bool { Program, Library };

  CheckedFile(const Job& job, std::string source, Role role, const std::string& library = {})
      : compiler_(optionsFor(role, library)) {
    if (job.dialect == Dialect::Interop) {
      for (const auto& primitive : parsePrimitives(kPrimitivesJson))
        compiler_.register_primitive(primitive);
    }
    if (!library.empty()) compiler_.addLibraries({{ExternLibrary{kSplitModule, kLibraryName}}});
    if (!compiler_.check(kProgramFileName, std::move(source))) reject();
  }

  CheckedProgram program() {
    std::optional<CheckedProgram> program = compiler_.prepareMain();
    if (!program) reject();
    return std::move(*program);
  }
  std::string library() { return compiler_.writeLibrary(kLibraryName); }

 private:
  static CompilerOptions optionsFor(Role role, const std::string& library) {
    CompilerOptions options = optionsForOneFile();
    options.makesLibrary = role == Role::Library;
    if (!library.empty())
      options.readFile = [library](const std::string&) { return FileContents{library}; };
    options.hasSymbol = [](const std::string& name) { return findCFunction(name) != nullptr; };
    return options;
  }

  [[noreturn]] void reject() {
    const std::string errors =
        renderDiagnostics(compiler_.diagnostics(), compiler_.program().sources,
                          {.format = ErrorFormat::Short, .warnings = false});
    dprintf(STDERR_FILENO, "%s", errors.c_str());
    throw Rejected();
  }

  Compiler compiler_;
};

std::string sourceOf(const Job& job) { return {job.source.data(), job.sourceSize}; }

std::string objectForStep(const Job& job, CheckedProgram& program) {
  const ServerEngine engine = job.steps[job.current].engine;
  const auto split =
      engine == ServerEngine::Library ? splitOffLibrary(sourceOf(job)) : std::nullopt;
  if (!split) return objectFor(program, engine, job.coverage);
  CheckedFile user(job, split->user, CheckedFile::Role::Program,
                   CheckedFile(job, split->library, CheckedFile::Role::Library).library());
  CheckedProgram whole = user.program();
  return objectFor(whole, engine, job.coverage);
}

// The runs that cross a boundary add to the same output, and the status is that of the run without
// arguments.
int runWithBoundaries(const Job& job, const std::function<int(int argumentCount)>& run) {
  host::limitProcessorTime(job.seconds);
  const int status = run(0);
  for (int boundary = 1; boundary <= job.boundaries && status != kLeakStatus; ++boundary) {
    const int ending = run(boundary);
    if (ending == kLeakStatus) return ending;
    dprintf(STDOUT_FILENO, "boundary %d ended with %d\n", boundary, ending);
  }
  return status;
}

int runStep(Job& job, CheckedProgram& program) {
  const ServerEngine engine = job.steps[job.current].engine;

  const MainFunction main = engine >= ServerEngine::O0 && engine != ServerEngine::Check
                                ? loadProgram(objectForStep(job, program))
                                : nullptr;
  job.stage = Stage::Run;
  if (engine == ServerEngine::Check) return 0;
  if (main != nullptr) {
    const std::vector<const char*> arguments(job.boundaries + 1, kProgramFileName);
    return runWithBoundaries(job, [&](int count) { return main(count + 1, arguments.data()); });
  }
  const auto mode = engine == ServerEngine::Plain ? interp::Mode::Plain : interp::Mode::Fast;
  interp::Interpreter interpreter(program.program, program.layouts, mode);
  interpreter.linkWith(findCFunction);
  return runWithBoundaries(job,
                           [&](int count) { return interpreter.run(program.entry, Words(count)); });
}

void beginStep(Job& job, const StreamsOfSteps& streams, Stage stage) {
  job.stage = stage;
  streams[job.current].out.redirect(STDOUT_FILENO);
  streams[job.current].err.redirect(STDERR_FILENO);
  host::limitProcessorTime(kSecondsToCompile);
}

// Does the job's remaining steps, unless one of them is rejected or ends the process.
void serve(Job& job, const StreamsOfSteps& streams) try {
  beginStep(job, streams, Stage::Check);
  CheckedFile file(job, sourceOf(job), CheckedFile::Role::Program);
  CheckedProgram program = file.program();
  for (;; ++job.current) {
    beginStep(job, streams, Stage::Build);
    const int status = job.steps[job.current].status = runStep(job, program);
    if (status == kLeakStatus) _exit(status);
    if (job.current + 1 == job.stepCount) return;
  }
} catch (const Rejected&) {
  job.steps[job.current].status = kStatusOfRejection;
}

void prepareToServe() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(signal, SIG_DFL);
  const rlimit output{kMostOutput, kMostOutput};
  setrlimit(RLIMIT_FSIZE, &output);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  setenv(kLeakCheckVariable, "1", 1);
  setenv(kCheckedHeapVariable, "1", 1);
  setenv("SPROUT_VERIFY", "final", 1);
  runtime::survivePanics();
  // Memory that went back to the system would have to be faulted in again.
  constexpr int kMemoryToKeep = 32 << 20;
  mallopt(M_TRIM_THRESHOLD, kMemoryToKeep);
  mallopt(M_MMAP_THRESHOLD, kMemoryToKeep);
}

bool signalPeer(const Descriptor& socket) {
  return send(socket.number(), "", 1, MSG_NOSIGNAL) == 1;
}

// False if the peer has gone.
bool awaitPeer(const Descriptor& socket) {
  char byte = 0;
  ssize_t count = 0;
  do {
    count = read(socket.number(), &byte, 1);
  } while (count < 0 && errno == EINTR);
  return count == 1;
}

}  // namespace

class ForkServer::State {
 public:
  State(Dialect dialect, const Coverage* coverage) {
    job_->coverage = coverage;
    job_->dialect = dialect;
    // A backend that fails on the empty program must not take the campaign with it.
    const auto attempt = [&] { return close(STDERR_FILENO), warmUpBackend(); };
    if (host::waitForFork(host::startFork(attempt)).succeeded()) warmUpBackend();
  }
  State(const State&) = delete;
  ~State() {
    if (server_ != 0) stopServer();
  }

  std::vector<Outcome> run(const std::string& source, std::span<const ServerEngine> engines,
                           double seconds, int boundaries) {
    Job& job = *job_;
    if (source.size() > job.source.size()) refuse("the program is too long");
    job.sourceSize = source.copy(job.source.data(), source.size());
    job.stepCount = engines.size();
    job.seconds = seconds;
    job.boundaries = boundaries;
    for (std::size_t i = 0; i < engines.size(); ++i) job.steps[i].engine = engines[i];
    if (server_ != 0 && ++programsServed_ == kProgramsForEachServer) stopServer();

    std::vector<Outcome> outcomes;
    while (outcomes.size() < engines.size() && (outcomes.empty() || job.stage != Stage::Check)) {
      job.current = outcomes.size();
      if (server_ == 0) startServer();
      const bool survived = signalPeer(socket_) && awaitPeer(socket_);
      const auto statusOfNext = [&] {
        return ProcessResult{Ending::Exited, job.steps[outcomes.size()].status};
      };
      while (outcomes.size() < job.current) addOutcome(outcomes, Stage::Run, statusOfNext());
      addOutcome(outcomes, std::max(job.stage, Stage::Build),
                 survived ? statusOfNext() : stopServer());
      throwIfInterrupted();
    }
    return outcomes;
  }

 private:
  void startServer() {
    std::array<int, 2> ends{};
    const bool isOpen = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
    socket_ = {isOpen ? ends[0] : -1, "a socket pair"};
    const Descriptor serversEnd(ends[1], "a socket pair");
    programsServed_ = 0;
    server_ = host::startFork([&] {
      socket_ = {};
      prepareToServe();
      if (job_->coverage != nullptr) job_->coverage->startTracing();
      while (awaitPeer(serversEnd)) {
        serve(*job_, streams_);
        host::limitProcessorTime(0);
        signalPeer(serversEnd);
      }
      return 0;
    });
  }

  ProcessResult stopServer() {
    socket_ = {};
    return host::waitForFork(std::exchange(server_, 0));
  }

  void addOutcome(std::vector<Outcome>& outcomes, Stage stage, ProcessResult result) const {
    const std::size_t step = outcomes.size();
    result.out = streams_[step].out.take();
    result.err = streams_[step].err.take();
    const char* name = kServerEngineNames[static_cast<std::size_t>(job_->steps[step].engine)];
    outcomes.push_back({name, stage, std::move(result), true});
  }

  SharedArray<Job> memory_{1};
  Job* job_ = memory_.data();
  StreamsOfSteps streams_;
  pid_t server_ = 0;
  Descriptor socket_;
  int programsServed_ = 0;
};

ForkServer::ForkServer(Dialect dialect, const Coverage* coverage) {
  // The commands that confirm a finding inherit this, and so tell which step broke the IR.
  setenv("SPROUT_VERIFY", "1", 1);
  state_ = std::make_unique<State>(dialect, coverage);
}

ForkServer::~ForkServer() = default;

std::vector<Outcome> ForkServer::run(const std::string& source,
                                     std::span<const ServerEngine> engines, double seconds,
                                     int boundaries) {
  return state_->run(source, engines, seconds, boundaries);
}

}  // namespace sprout::difftest
