#include "difftest/reduce/reducer.h"

#include <algorithm>
#include <cctype>
#include <exception>
#include <numeric>
#include <set>

#include "difftest/reduce/cuts.h"
#include "difftest/reduce/pieces.h"
#include "difftest/reduce/tidy.h"
#include "difftest/support/process.h"
#include "runtime/start/stack.h"

namespace sprout::difftest {
namespace {

constexpr int kMostRepairs = 8;
// A failed group of fewer cuts than this is tried one by one, not in halves.
constexpr std::size_t kSmallGroup = 5;

std::string withoutBlanks(std::string text) {
  std::erase_if(text, [](unsigned char each) { return std::isspace(each) != 0; });
  return text;
}

std::ptrdiff_t gainOf(const Cut& cut) {
  return std::accumulate(cut.begin(), cut.end(), std::ptrdiff_t{0},
                         [](std::ptrdiff_t sum, const Edit& edit) {
                           return sum + (edit.span.end - edit.span.begin) - std::ssize(edit.text);
                         });
}

class Reducer {
 public:
  Reducer(std::string source, const ReduceOptions& options)
      : options_(options), best_(std::move(source)) {
    if (!options_.readModule)
      options_.readModule = [](const std::string&) {
        return FileContents{.failure = "no such file"};
      };
    for (const Document::Error& error : Document(best_, options_.readModule).errors())
      tolerated_.insert(error.kind);
  }

  std::string run() {
    takeInModules();
    for (std::size_t before = SIZE_MAX; size() < before && hasTime();) {
      before = size();
      removeUnusedItems();
      removePieces();
      for (const auto cuts : {hoistingCuts, inliningCuts, variableCuts, parameterCuts})
        tryEach(cuts);
      // There are many small cuts, so they wait until the large ones gain little.
      if (size() < before - before / 10) continue;
      for (const auto cuts : {typeCuts, genericCuts, trimmingCuts}) tryEach(cuts);
    }
    tryWhole(tidied(best_));
    return best_;
  }

 private:
  // One pass works on one document, and the cuts that it keeps add up as edits to that.
  struct Pass {
    explicit Pass(const Reducer& reducer)
        : document(reducer.best_, reducer.options_.readModule, reducer.options_.properties),
          pieces(document),
          kept(document.file().text, document.file().start) {}

    Document document;
    Pieces pieces;
    EditSet kept;
  };

  std::size_t size() const { return withoutBlanks(best_).size(); }
  bool hasTime() const { return watch_.seconds() < options_.seconds; }

  bool tryWhole(const std::string& candidate) {
    throwIfInterrupted();
    if (candidate == best_ || !options_.stillFails(candidate)) return false;
    best_ = candidate;
    if (options_.onProgress) options_.onProgress(best_);
    return true;
  }

  void takeInModules() {
    for (bool hasGrown = true; hasGrown;) {
      Pass pass(*this);
      hasGrown = pass.kept.add(moduleFileCuts(pass.document, options_.readModule).front()) &&
                 tryWhole(pass.kept.apply());
    }
  }

  void removeUnusedItems() {
    for (std::size_t before = SIZE_MAX; size() < before;) {
      before = size();
      Pass pass(*this);
      tryGroup(pass, unusedItemCuts(pass.document));
    }
  }

  void removePieces() {
    Pass pass(*this);
    for (std::vector<Cut>& level : pass.pieces.removalsByDepth()) {
      std::erase_if(level, [&](const Cut& cut) { return pass.kept.covers(cut.front().span); });
      // Later code depends on earlier code, and seldom the other way round.
      std::ranges::reverse(level);
      tryParts(pass, level);
    }
  }

  void tryEach(std::vector<Cut> (*listCuts)(Document&)) {
    Pass pass(*this);
    std::vector<Cut> cuts = listCuts(pass.document);
    std::ranges::stable_sort(cuts, std::greater(), gainOf);
    for (const Cut& cut : cuts) {
      if (gainOf(cut) > 0) tryTogether(pass, {&cut, 1});
    }
  }

  void tryGroup(Pass& pass, std::span<const Cut> cuts) {
    if (!tryTogether(pass, cuts) && cuts.size() > 1) tryParts(pass, cuts);
  }

  void tryParts(Pass& pass, std::span<const Cut> cuts) {
    const std::size_t step = cuts.size() < kSmallGroup ? 1 : (cuts.size() + 1) / 2;
    for (std::size_t start = 0; start < cuts.size(); start += step) {
      tryGroup(pass, cuts.subspan(start, std::min(step, cuts.size() - start)));
    }
  }

  // True also if there was nothing left to try.
  bool tryTogether(Pass& pass, std::span<const Cut> cuts) {
    EditSet edits = pass.kept;
    if (!hasTime() ||
        std::ranges::count_if(cuts, [&](const Cut& cut) { return edits.add(cut); }) == 0)
      return true;
    for (int round = 0; round < kMostRepairs; ++round) {
      throwIfInterrupted();
      const std::string candidate = edits.apply();
      const std::string essence = withoutBlanks(candidate);
      if (essence.size() >= size() || !tried_.insert(std::hash<std::string>()(essence)).second)
        return false;

      std::vector<Cut> repairs;
      for (const Document::Error& error : Document(candidate, options_.readModule).errors()) {
        if (tolerated_.contains(error.kind)) continue;
        if (error.kind == Diag::UnexpectedToken) return false;
        repairs.push_back(pass.pieces.repair(error.kind, edits.origin(error.position), edits));
      }
      if (repairs.empty()) {
        const bool stillFails = tryWhole(candidate);
        if (stillFails) pass.kept = edits;
        return stillFails;
      }
      for (const Cut& repair : repairs) edits.add(repair);
    }
    return false;
  }

  ReduceOptions options_;
  std::string best_;
  std::set<Diag> tolerated_;
  HashSet<std::size_t> tried_;
  Stopwatch watch_;
};

}  // namespace

std::string reduceProgram(std::string source, const ReduceOptions& options) {
  std::exception_ptr failure;
  runtime::runOnLargeStack([&] {
    try {
      source = Reducer(source, options).run();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
  return source;
}

}  // namespace sprout::difftest
