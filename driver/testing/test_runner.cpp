#include "driver/testing/test_runner.h"

#include <fmt/core.h>

#include "host/process/process.h"
#include "runtime/abi/abi.h"

namespace sprout::driver {
namespace {

using host::Ending;
using host::ProcessResult;

// Of a long output, only this much of the start and of the end is shown.
constexpr std::size_t kExcerptBytes = 16 << 10;

std::string excerpt(const host::Output& output) {
  std::string text =
      output.size() <= 2 * kExcerptBytes
          ? output.all()
          : fmt::format("{}\n({} bytes left out)\n{}", output.read(0, kExcerptBytes),
                        output.size() - 2 * kExcerptBytes, output.last(kExcerptBytes));
  if (!text.empty() && !text.ends_with('\n')) text += "\n(no line end)\n";
  return text;
}

std::string transcript(const ProcessResult& run) {
  const std::string text = excerpt(run.out) + excerpt(run.err);
  const bool isExplained = run.ending == Ending::Exited && (run.code == 0 || !run.err.empty());
  return isExplained ? text : text + host::describeEnding(run) + '\n';
}

std::string headedTranscript(std::string_view heading, const ProcessResult& run) {
  const std::string status =
      run.ending == Ending::Exited ? fmt::format(" (status {})", run.code) : "";
  return fmt::format("{}{}:\n{}", heading, status, transcript(run));
}

bool wasStopped(const ProcessResult& run) {
  return run.ending == Ending::TimedOut || run.ending == Ending::Flooded;
}

std::string describeStop(std::string_view engine, const ProcessResult& run, double seconds) {
  const std::string reason =
      run.ending == Ending::TimedOut
          ? fmt::format("timed out after {} s {}; `--timeout` allows more", seconds, engine)
          : fmt::format("stopped for writing too much output {}", engine);
  return excerpt(run.out) + excerpt(run.err) + reason + '\n';
}

// Without its position, and without any backtrace.
std::optional<std::string> panicMessage(const ProcessResult& run) {
  constexpr std::string_view kStart = "panic: ";
  std::string text = run.err.last(host::Output::kBytesInMemory);
  const std::size_t start = text.find(kStart);
  if (!run.exitedWith(kPanicStatus) || start == std::string::npos) return std::nullopt;
  text.erase(0, start + kStart.size());
  text = text.substr(0, text.find("\n  in "));
  return text.substr(0, text.rfind(" at "));
}

bool hasPassed(const TestJob& job, const ProcessResult& run) {
  if (!job.expectedPanic) return run.exitedWith(job.passingStatus);
  const std::optional<std::string> message = panicMessage(run);
  return message && message->find(*job.expectedPanic) != std::string::npos;
}

bool isSameResult(const ProcessResult& first, const ProcessResult& second) {
  return first.endedLike(second) && first.out == second.out && first.err == second.err;
}

std::string describeDifference(const ProcessResult& interpreted, const ProcessResult& native) {
  std::string text = "The engines differ. " + headedTranscript("In the interpreter", interpreted) +
                     headedTranscript("In native code", native);
  const auto divergence = host::findDivergence(interpreted.out, native.out);
  if (divergence && divergence->offset >= kExcerptBytes)
    text += fmt::format("Their output first differs in line {}.\n", divergence->line);
  return text;
}

}  // namespace

std::optional<std::string> runTest(const TestJob& job) {
  const double seconds = job.seconds;
  const host::Limits limits{.seconds = seconds};
  const ProcessResult interpreted = host::runForked(job.interpreter, limits);
  if (wasStopped(interpreted)) return describeStop("in the interpreter", interpreted, seconds);
  const ProcessResult native = host::runForked(job.native, limits);
  if (wasStopped(native)) return describeStop("in native code", native, seconds);
  if (isSameResult(interpreted, native)) {
    if (hasPassed(job, interpreted)) return std::nullopt;
    if (!job.expectedPanic)
      return transcript(interpreted) +
             (interpreted.succeeded() ? "the test exited before its last case\n" : "");
    return transcript(interpreted) +
           (job.expectedPanic->empty()
                ? "the test should have panicked\n"
                : fmt::format("the test should have panicked with `{}`\n", *job.expectedPanic));
  }

  // This order also catches a test that alternates between two results.
  const ProcessResult nativeAgain = host::runForked(job.native, limits);
  const ProcessResult interpretedAgain = host::runForked(job.interpreter, limits);
  if (isSameResult(interpreted, interpretedAgain)) return describeDifference(interpreted, native);
  int number = 0;
  for (const ProcessResult* run : {&interpreted, &native, &nativeAgain, &interpretedAgain}) {
    ++number;
    if (hasPassed(job, *run)) continue;
    return "The test gives another result each time, as when a run finds a file that the last one "
           "left. " +
           headedTranscript(fmt::format("In run {} of 4", number), *run);
  }
  return std::nullopt;
}

}  // namespace sprout::driver
