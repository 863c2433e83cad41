#include "difftest/campaign/journal.h"

#include <algorithm>
#include <fstream>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "difftest/report/formats.h"
#include "difftest/support/error.h"
#include "difftest/support/process.h"

namespace sprout::difftest {
namespace {

constexpr double kSecondsBetweenTries = 0.05;

Descriptor openForAppending(const std::string& path) {
  return {open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666), path};
}

bool tryToLock(const Descriptor& file) { return flock(file.number(), LOCK_EX | LOCK_NB) == 0; }

}  // namespace

Journal::Journal(std::string folder) : folder_(std::move(folder)) {
  makeFolders(folder_);
  file_ = openForAppending(pathOf("journal"));
  // The workers of a campaign that was just killed take a moment to end.
  constexpr double kSecondsToWait = 5;
  for (const Stopwatch watch; !tryToLock(file_); host::pauseFor(kSecondsBetweenTries)) {
    throwIfInterrupted();
    if (watch.seconds() > kSecondsToWait)
      refuse("{}: the same campaign is running already", folder_);
  }
  catchUp();
  // Drops a line that a power cut left unfinished.
  if (ftruncate(file_.number(), bytesRead_) != 0) host::failWithErrno(folder_);
}

void Journal::append(const JournalEntry& entry) const {
  if (!file_.write(fmt::format("{} {} {:.3f} {}{}\n", entry.seed, entry.lines, entry.seconds,
                               entry.result, entry.hadUnsupportedEngine ? " unsupported" : ""))) {
    host::failWithErrno(folder_);
  }
}

JournalEntry Journal::parse(std::string_view line) const {
  const std::vector<std::string_view> words = split(line, " ");
  const bool hadUnsupportedEngine = words.back() == "unsupported";
  if (words.size() == (hadUnsupportedEngine ? 5 : 4)) {
    const auto seed = parseNumber<std::uint64_t>(words[0]);
    const auto lines = parseNumber<std::uint64_t>(words[1]);
    const auto seconds = parseNumber<double>(words[2]);
    if (seed && lines && seconds)
      return {*seed, *lines, *seconds, std::string(words[3]), hadUnsupportedEngine};
  }
  refuse("the journal in {} is damaged at `{}`; remove that folder to start again", folder_, line);
}

std::optional<CaseReport> Journal::finding(const std::string& key) const {
  const std::string path = pathOf(key + ".json");
  return exists(path) ? std::optional(loadReport(path).cases.at(0)) : std::nullopt;
}

void Journal::record(const std::string& key, const CaseReport& finding) const {
  writeFile(pathOf(key + ".json"), toJson({.cases = {finding}}));
}

std::vector<ReductionRecord> Journal::reductions(const std::string& key) const {
  std::ifstream lines(pathOf(key + ".reductions"));
  std::vector<ReductionRecord> records;
  for (ReductionRecord next; lines >> next.startedAt >> next.seconds >> next.gaveNewFinding;)
    records.push_back(next);
  return records;
}

void Journal::record(const std::string& key, const ReductionRecord& reduction) const {
  const std::string line = fmt::format("{:.3f} {:.3f} {:d}\n", reduction.startedAt,
                                       reduction.seconds, reduction.gaveNewFinding);
  if (!openForAppending(pathOf(key + ".reductions")).write(line)) host::failWithErrno(folder_);
}

std::optional<Descriptor> Journal::tryToClaim(const std::string& key) const {
  Descriptor lock = openForAppending(pathOf(key + ".lock"));
  return tryToLock(lock) ? std::optional(std::move(lock)) : std::nullopt;
}

Descriptor Journal::waitAndClaim(const std::string& key) const {
  for (;; host::pauseFor(kSecondsBetweenTries)) {
    throwIfInterrupted();
    if (std::optional<Descriptor> claim = tryToClaim(key)) return std::move(*claim);
  }
}

std::string Journal::describeDiscarded() const {
  Words parts;
  for (const auto& [result, words] : {std::pair{JournalEntry::kTooSlow, "ran too long"},
                                      {JournalEntry::kInvalid, "failed `valid`"},
                                      {JournalEntry::kSkipped, "had only one engine left"}}) {
    if (const auto count = discarded_.find(result); count != discarded_.end())
      parts.push_back(fmt::format("{} {}", count->second, words));
  }
  return joined(parts, ", ");
}

std::vector<CaseReport> Journal::catchUp() {
  std::vector<CaseReport> completed;
  std::string chunk(1 << 16, 0);
  while (true) {
    const ssize_t count = pread(file_.number(), chunk.data(), chunk.size(), bytesRead_);
    std::string_view text(chunk.data(), std::max<ssize_t>(count, 0));
    text = text.substr(0, text.rfind('\n') + 1);
    if (text.empty()) return completed;
    bytesRead_ += text.size();
    for (const std::string_view line : linesOf(text)) {
      const JournalEntry entry = parse(line);
      done_.insert(entry.seed);
      seconds_ = std::max(seconds_, entry.seconds);
      if (entry.hadUnsupportedEngine) ++totals_.unsupported;
      if (entry.isDiscarded()) {
        ++discarded_[entry.result];
        ++totals_.discarded;
        continue;
      }
      ++totals_.programs;
      totals_.lines += entry.lines;
      if (entry.result == JournalEntry::kPassed) continue;
      ++hits_[entry.result];
      const std::optional<CaseReport> found = finding(entry.result);
      if (found && found->discovery->seed == entry.seed) completed.push_back(*found);
    }
  }
}

std::vector<CaseReport> Journal::findings() const {
  std::vector<CaseReport> all;
  for (const std::string& path : entriesOf(folder_)) {
    if (!path.ends_with(".json")) continue;
    const std::string key = withoutExtension(fileNameOf(path));
    CaseReport& found = all.emplace_back(*finding(key));
    if (hits_.contains(key)) found.discovery->hits = hits_.at(key);
  }
  std::ranges::sort(all, {}, [](const CaseReport& found) { return found.discovery->seconds; });
  return all;
}

}  // namespace sprout::difftest
