#include "difftest/fuzz/screener.h"

#include <fmt/core.h>

#include "difftest/cases/directives.h"
#include "difftest/fuzz/property_panics.h"
#include "frontend/base/source/utf8.h"
#include "runtime/process/failure.h"

namespace sprout::difftest {
namespace {

constexpr std::string_view kExitDirective = "// exit: ";

}  // namespace

void allowAnyEnding(Case& subject) { subject.statuses = {0, 1, 2, 3, 4, 5, 6, 7, kPanicStatus}; }

bool statesItsStatus(std::string_view source) { return source.starts_with(kExitDirective); }

std::string withStatus(const std::string& source, int status) {
  // These two may stand only at the very start, and mean nothing.
  std::string_view code = source;
  if (code.starts_with(kByteOrderMark)) code.remove_prefix(kByteOrderMark.size());
  return fmt::format("{}{}\n{}{}", kExitDirective, status, code.starts_with("#!") ? "// " : "",
                     code);
}

Screener::Screening Screener::run(const std::string& source, const ServerEngines& engines,
                                  double seconds, int boundaries) {
  Case expectations{.file = kProgramFileName};
  allowAnyEnding(expectations);
  readMarkers(expectations, kProgramFileName, source, {});
  const std::vector<Outcome> outcomes = server_.run(source, engines, seconds, boundaries);
  Judgement judgement = judge(expectations, outcomes);
  if (passes(judgement.verdict) && panickedInProperty(source, outcomes.front().process))
    return {judge({}, outcomes), true};
  return {std::move(judgement)};
}

Judgement Screener::screen(const std::string& source, const ServerEngines& engines,
                           double seconds) {
  return run(source, engines, seconds, 0).judgement;
}

GeneratedProgram Screener::screenWhole(std::string source, const ServerEngines& engines,
                                       double seconds) {
  const int boundaries = boundaryCount(source);
  Screening screening = run(source, engines, seconds, boundaries);
  const bool searches = !passes(screening.judgement.verdict) && boundaries > 0;
  for (int boundary = 0; searches && boundary <= boundaries; ++boundary) {
    std::string crossing = crossingBoundary(source, boundary);
    Screening alone = run(crossing, engines, seconds, 0);
    if (passes(alone.judgement.verdict)) continue;
    source = std::move(crossing);
    screening = std::move(alone);
    break;
  }
  return {screening.propertyPanicked ? withStatus(source, 0) : source, screening.judgement};
}

}  // namespace sprout::difftest
