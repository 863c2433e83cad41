#include "difftest/fuzz/sprout_source.h"

#include <algorithm>

#include "difftest/feedback/kept_inputs.h"
#include "difftest/fuzz/reduction.h"
#include "difftest/fuzz/rewrite_check.h"
#include "difftest/judge/signature.h"
#include "difftest/mutate/token_edits.h"
#include "difftest/mutate/typed_edits.h"
#include "difftest/reduce/reducer.h"

namespace sprout::difftest {
namespace {

enum class Strategy : std::uint8_t {
  Generate,    // The engines must agree on a new program.
  Properties,  // A program of properties must pass.
  Rules,       // The checker must refuse just the rule cases that are marked.
  Rewrite,     // A rewrite must keep the output.
  Edit,        // The engines must agree on a random edit that the checker accepts.
};

struct Turn {
  Strategy strategy;
  bool yieldsToFeedback = false;
};

// The length has no factor in common with kSeedsForEachOptimised.
constexpr Turn kTurns[] = {
    {Strategy::Edit},       {Strategy::Generate},       {Strategy::Properties},
    {Strategy::Edit, true}, {Strategy::Generate},       {Strategy::Rules},
    {Strategy::Rewrite},    {Strategy::Generate, true}, {Strategy::Properties},
    {Strategy::Edit, true}, {Strategy::Generate},       {Strategy::Properties, true},
    {Strategy::Generate},
};
constexpr std::uint64_t kSeedsForEachOptimised = 10;
// Times the length of others, for programs that seldom go through LLVM.
constexpr int kLengthOfCheapPrograms = 3;
constexpr std::uint64_t kSeedsForEachNativeProperties = 17;
constexpr int kAttemptsToEdit = 8;
constexpr int kRewritesOfAProgram = 2;
constexpr double kSecondsForEdited = 0.02;
// This is wall time, and must also cover an optimised build on a busy machine.
constexpr double kSecondsForUnscreened = 30;

ServerEngine optimisedEngineFor(std::uint64_t seed) {
  const std::uint64_t turn = seed % kSeedsForEachOptimised;
  if (turn == 0) return ServerEngine::O2;
  return turn % 3 == 2 ? ServerEngine::Shared : ServerEngine::Passes;
}

class SproutSource : public ProgramSource {
 public:
  SproutSource(const FuzzSettings& settings, const EngineSet& engineSet)
      : settings_(settings),
        engineSet_(engineSet),
        coverage_(settings.usesFeedback ? std::make_unique<Coverage>() : nullptr),
        screener_(settings.dialect, coverage_.get()),
        kept_(settings.inputFolder) {}

  GeneratedProgram generate(std::uint64_t seed) override {
    seed_ = seed;
    seconds_ = kSecondsToRun;
    rewriteCheck_.reset();
    takeNews();
    Random random(seed);
    const auto [strategy, yields] = kTurns[seed % std::size(kTurns)];
    if (coverage_ && yields && !kept_.empty()) return fromKeptInput(random);
    switch (strategy_ = isAvailable(strategy) ? strategy : Strategy::Generate) {
      case Strategy::Properties: return run(Input{Content::Properties});
      case Strategy::Rules: return checkRules(random);
      case Strategy::Rewrite: return checkRewrites(random);
      case Strategy::Edit: return run(edited(programToEdit(random), random));
      case Strategy::Generate: break;
    }
    return run(Input{testsThreads() ? Content::Parallel : Content::Everything});
  }

  void prepare(Case& subject) const override {
    if (!statesItsStatus(readFile(subject.sourcePath()))) allowAnyEnding(subject);
    subject.seconds = settings_.screens ? 3 * seconds_ : kSecondsForUnscreened;
  }

  void writeSupportFiles(const std::string& programPath) const override {
    if (settings_.dialect == Dialect::Interop)
      writeFile(joinPath(folderOf(programPath), kPrimitivesFile), kPrimitivesJson);
    if (rewriteCheck_) return rewriteCheck_->writeBeside(programPath);
    RewriteCheck::removeBeside(programPath);
  }

  void reduce(const FindingToReduce& finding) override {
    if (rewriteCheck_) return reduceRewrite(finding);
    // A rule case is small, and an edit could change what the checker ought to say.
    if (strategy_ == Strategy::Rules) return;
    // A signature names every engine that fails, so each real one needs a counterpart here.
    std::vector<ServerEngines> attempts;
    for (const ServerEngine optimised : {ServerEngine::Passes, ServerEngine::O2}) {
      if (settings_.screens) attempts.push_back(enginesWith({optimised, ServerEngine::Shared}));
    }
    reduceFinding(finding, screener_, attempts, engineSet_);
  }

 private:
  bool isAvailable(Strategy strategy) const {
    if (settings_.dialect == Dialect::Interop) return false;
    return settings_.screens || (strategy == Strategy::Edit && !settings_.written.editable.empty());
  }

  bool testsThreads() const {
    return settings_.dialect == Dialect::Standalone &&
           std::ranges::any_of(engineSet_.engines,
                               [](const Engine& each) { return each.name.starts_with("threads"); });
  }

  ServerEngines enginesWith(std::initializer_list<ServerEngine> optimised) const {
    ServerEngines engines = {ServerEngine::Interp, ServerEngine::Plain, ServerEngine::O0};
    engines.insert(engines.end(), optimised);
    if (settings_.dialect == Dialect::Interop) engines.push_back(ServerEngine::Library);
    return engines;
  }

  ServerEngines enginesFor(const Input& input) const {
    const ServerEngine optimised = optimisedEngineFor(seed_);
    // An edited program is short, and most of it has been through O0 before.
    if (!input.text.empty()) return {ServerEngine::Interp, ServerEngine::Plain, optimised};
    if (input.content != Content::Properties) return enginesWith({optimised});
    if (seed_ % kSeedsForEachNativeProperties != 0) return {ServerEngine::Interp};
    return {ServerEngine::Interp, optimised};
  }

  // Replays the input's choices, and leaves it with all those that were made.
  std::string sourceOf(Input& input) const {
    if (!input.text.empty()) return input.text;
    Random random(seed_, std::move(input.choices));
    const int lines =
        settings_.lines * (input.content == Content::Properties ? kLengthOfCheapPrograms : 1);
    std::string source = generateProgram(random, {input.content, lines, settings_.dialect});
    input.choices = random.made();
    return source;
  }

  // Whether the toolchain has done something new since the last call.
  bool takeNews() {
    return coverage_ && std::exchange(covered_, coverage_->count()) < coverage_->count();
  }

  // Keeps the input if it passes and does something new.
  GeneratedProgram run(Input input, void (KeptInputs::*keep)(Input) = &KeptInputs::keep) {
    std::string source = sourceOf(input);
    if (!settings_.screens) return {std::move(source)};
    if (input.content == Content::Properties) seconds_ = kSecondsForProperties;
    const ServerEngines engines = enginesFor(input);
    // An edit may have moved a boundary, and only the run that the text asks for was tried.
    GeneratedProgram program =
        input.text.empty() ? screener_.screenWhole(std::move(source), engines, seconds_)
                           : GeneratedProgram{source, screener_.screen(source, engines, seconds_)};
    if (takeNews() && passes(program.screening->verdict)) (kept_.*keep)(std::move(input));
    return program;
  }

  GeneratedProgram fromKeptInput(Random& random) {
    strategy_ = Strategy::Generate;
    if (std::optional<Input> unseen = kept_.takeUnseen();
        unseen && (unseen->text.empty() || isWorthRunning(unseen->text)))
      return run(std::move(*unseen), &KeptInputs::adopt);
    Input input = kept_.pick(random);
    const bool editsText = settings_.dialect == Dialect::Standalone &&
                           input.content != Content::Properties && random.percent(40);
    if (editsText || !input.text.empty()) return run(edited(sourceOf(input), random));
    const Choices& other = kept_.pick(random).choices;
    input.choices = mutatedChoices(std::move(input.choices), other, random);
    return run(std::move(input));
  }

  std::string programToEdit(Random& random) const {
    const Words& written = settings_.written.editable;
    if (!written.empty() && (!settings_.screens || random.percent(70))) return random.pick(written);
    return generateProgram(random, {Content::OneScenario});
  }

  // An outline is made in this process, which a fault in the frontend must not end.
  bool isAccepted(const std::string& source) {
    return screener_.server()
        .run(source, {{ServerEngine::Check}}, kSecondsToTry)
        .front()
        .process.succeeded();
  }

  // The frontend accepts it and it ends soon on the slowest engine, or something crashes.
  bool isWorthRunning(const std::string& source) {
    if (reachesOutside(source)) return false;
    const Verdict verdict =
        screener_.screen(source, {ServerEngine::Plain}, kSecondsForEdited).verdict;
    return verdict == Verdict::Pass || verdict == Verdict::Crash;
  }

  // If no edit is worth running, a new scenario.
  Input edited(const std::string& original, Random& random) {
    if (!isAccepted(original)) return {Content::OneScenario};
    const Outline outline(original);
    std::optional<Outline> donor;
    if (const Words& donors = settings_.written.donors; !donors.empty()) {
      if (const std::string& source = random.pick(donors); isAccepted(source))
        donor.emplace(source);
    }
    for (int attempt = 0; attempt < kAttemptsToEdit; ++attempt) {
      std::string source = random.percent(35)
                               ? withTokenEdits(original, random)
                               : withTypedEdits(outline, donor ? *donor : outline, random);
      if (source == original) continue;
      // After an edit, the way to a boundary may be endless, so only one is tried.
      if (const int boundaries = boundaryCount(source); boundaries > 0)
        source = crossingBoundary(std::move(source), random.between(0, boundaries));
      takeNews();
      if (isWorthRunning(source)) return {.text = std::move(source)};
    }
    return {Content::OneScenario};
  }

  // The cases are checked together, and one by one only if that fails.
  GeneratedProgram checkRules(Random& random) {
    const auto check = [&](const std::string& cases) -> GeneratedProgram {
      const std::string source = cases + "fn main() {}\n";
      return {source, screener_.screen(source, {ServerEngine::Check}, kSecondsToRun)};
    };
    const Words cases = generateRuleCases(random, kLengthOfCheapPrograms * settings_.lines);
    GeneratedProgram all = check(joined(cases, ""));
    for (const std::string& one : passes(all.screening->verdict) ? Words() : cases) {
      if (GeneratedProgram alone = check(one); !passes(alone.screening->verdict)) return alone;
    }
    return all;
  }

  GeneratedProgram checkRewrites(Random& random) {
    const Words& written = settings_.written.editable;
    const std::string original = !written.empty() && random.percent(50)
                                     ? random.pick(written)
                                     : generateProgram(random, {.lines = settings_.lines / 2});
    const std::span<const Rewrite> rewrites = allRewrites();
    for (int count = 0; count < kRewritesOfAProgram; ++count) {
      rewrite_ = &random.pick(rewrites);
      rewriteCheck_ = checkRewrite(screener_, original, *rewrite_, seed_);
      if (rewriteCheck_ && rewriteCheck_->fails()) return rewriteCheck_->program;
    }
    rewriteCheck_.reset();
    return {original, Judgement()};
  }

  // It is the original that shrinks, for as long as the rewrite changes what it does.
  void reduceRewrite(const FindingToReduce& finding) {
    const RewriteCheck whole = *rewriteCheck_;
    const std::string& signature = whole.program.screening->signature;
    const auto stillFails = [&](const std::string& original) {
      std::optional<RewriteCheck> check = checkRewrite(screener_, original, *rewrite_, seed_);
      if (!check || !fitsSignature(check->program.screening->signature, signature)) return false;
      rewriteCheck_ = std::move(check);
      return true;
    };
    reduceProgram(
        whole.original,
        {.stillFails = stillFails, .seconds = finding.seconds, .properties = Properties::Editable});
    if (!finding.offer(rewriteCheck_->program.source)) rewriteCheck_ = whole;
  }

  const FuzzSettings& settings_;
  const EngineSet& engineSet_;
  std::unique_ptr<Coverage> coverage_;
  Screener screener_;
  KeptInputs kept_;
  std::uint64_t covered_ = 0;

  // Of the latest program.
  std::uint64_t seed_ = 0;
  double seconds_ = kSecondsToRun;
  Strategy strategy_ = Strategy::Generate;
  const Rewrite* rewrite_ = nullptr;
  std::optional<RewriteCheck> rewriteCheck_;
};

}  // namespace

std::unique_ptr<ProgramSource> makeSproutSource(const FuzzSettings& settings,
                                                const EngineSet& engineSet) {
  return std::make_unique<SproutSource>(settings, engineSet);
}

}  // namespace sprout::difftest
