#include "difftest/fuzz/rewrite_check.h"

#include <cstdio>

#include "difftest/support/files.h"

namespace sprout::difftest {
namespace {

constexpr int kGreatestOwnStatus = 7;
constexpr const char* kSuffixes[] = {".stdout", ".stderr", ".original"};

}  // namespace

void RewriteCheck::writeBeside(const std::string& programPath) const {
  const std::string contents[] = {expected.out.all(), expected.err.all(), original};
  for (std::size_t i = 0; i < std::size(kSuffixes); ++i)
    writeFile(withoutExtension(programPath) + kSuffixes[i], contents[i]);
}

void RewriteCheck::removeBeside(const std::string& programPath) {
  for (const char* suffix : kSuffixes)
    std::remove((withoutExtension(programPath) + suffix).c_str());
}

std::optional<RewriteCheck> checkRewrite(Screener& screener, const std::string& original,
                                         const Rewrite& rewrite, std::uint64_t seed) {
  const auto run = [&](const std::string& source, double seconds) {
    return screener.server().run(source, {{ServerEngine::Interp}}, seconds).front();
  };
  const Outcome before = run(original, kSecondsToTry);
  if (before.stage != Stage::Run || before.process.ending != Ending::Exited ||
      before.process.code > kGreatestOwnStatus)
    return std::nullopt;

  const std::string source = withStatus(rewritten(original, rewrite, seed), before.process.code);
  Outcome after = run(source, kSecondsToRun);
  if (rewrite.mayBeRefused && after.stage != Stage::Run && after.process.exitedWith(1))
    return std::nullopt;
  if (rewrite.mayCopy && after.stage == Stage::Run && after.process.ending == Ending::TimedOut)
    return std::nullopt;
  after.engine = "rewritten";
  const Judgement judgement = judge({.statuses = {before.process.code}}, {{before, after}});
  return RewriteCheck{original, before.process, {source, judgement}};
}

}  // namespace sprout::difftest
