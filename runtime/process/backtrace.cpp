#include "runtime/process/backtrace.h"

#include <algorithm>
#include <cstring>

#include "runtime/process/engine.h"
#include "runtime/process/report.h"

namespace sprout::runtime {
namespace {

constexpr std::size_t kMostCallsRead = 4096;
constexpr std::size_t kMostCallsShown = 200;

std::span<const Site> runningCalls() {
  static Site sites[kMostCallsRead];
  return {sites, runningEngine->listCalls(runningEngine->context, sites)};
}

// Visits the position of a site, and those of the calls that it is inlined at.
void forEachFrame(Site site, const auto& visit) {
  while (site != 0) {
    const Position position = runningEngine->locate(runningEngine->context, site);
    if (position.line != 0) visit(position);
    site = position.inlinedAt;
  }
}

}  // namespace

void writeBacktrace(Site site) {
  std::size_t count = 0;
  const auto show = [&](const Position& at) {
    if (++count > kMostCallsShown) return;
    report({"  in ", at.function, " at ", at.file, ":", Decimal(at.line), ":", Decimal(at.column)});
  };
  const std::span<const Site> calls = runningCalls();
  // A standard function panics at the site of its call.
  if (calls.empty() || calls.front() != site) forEachFrame(site, show);
  for (const Site call : calls) forEachFrame(call, show);
  if (count > kMostCallsShown) report({"  and earlier calls"});
}

// The latest call is often one of a helper, which may recurse a little itself. So this takes the
// name that is the most common among many calls.
const char* findRecursiveFunction() {
  static const char* room[kMostCallsRead];
  if (runningEngine == nullptr) return nullptr;
  std::size_t count = 0;
  for (const Site call : runningCalls()) {
    forEachFrame(call, [&](const Position& at) {
      if (count < kMostCallsRead) room[count++] = at.function;
    });
  }
  const std::span names(room, count);
  const auto precedes = [](const char* a, const char* b) { return std::strcmp(a, b) < 0; };
  std::ranges::make_heap(names, precedes);  // A heap sort has the least code.
  std::ranges::sort_heap(names, precedes);
  std::span<const char*> commonest;
  for (auto first = names.begin(); first != names.end();) {
    const std::span run(first, std::upper_bound(first, names.end(), *first, precedes));
    if (run.size() > commonest.size()) commonest = run;
    first = run.end();
  }
  return commonest.empty() ? nullptr : commonest.front();
}

}  // namespace sprout::runtime
