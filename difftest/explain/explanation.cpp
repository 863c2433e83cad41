#include "difftest/explain/explanation.h"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "difftest/judge/judge.h"
#include "frontend/base/source/source_map.h"

namespace sprout::difftest {
namespace {

constexpr std::string_view kTraceMark = "trace\t";
constexpr std::size_t kLongestLine = 1 << 20;
constexpr std::size_t kLongestValue = 160;

// One line of a trace; frontend/sema/lower/tracing.h gives the form.
struct TraceStep {
  std::string file;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::string instance;
  std::string value;

  bool isSameExpression(const TraceStep& other) const {
    return file == other.file && begin == other.begin && end == other.end;
  }
};

std::optional<TraceStep> parseStep(std::string_view line) {
  // The program's own stderr may have left a line unfinished.
  const std::size_t start = line.find(kTraceMark);
  if (start == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> fields = split(line.substr(start + kTraceMark.size()), "\t");
  if (fields.size() < 5) return std::nullopt;
  const auto begin = parseNumber<std::uint32_t>(fields[1]);
  const auto end = parseNumber<std::uint32_t>(fields[2]);
  if (!begin || !end) return std::nullopt;
  return TraceStep{std::string(fields[0]), *begin, *end, std::string(fields[3]),
                   std::string(fields[4].begin(), line.end())};
}

std::string lineAt(const Output& output, std::uint64_t offset) {
  const std::string text = output.read(offset, kLongestLine);
  return text.substr(0, text.find('\n'));
}

std::optional<TraceStep> lastStepBefore(const Output& output, std::uint64_t offset) {
  const std::uint64_t start = offset - std::min<std::uint64_t>(offset, kLongestLine);
  const std::string text = output.read(start, offset - start);
  const std::size_t mark = text.rfind(kTraceMark);
  return mark == std::string::npos ? std::nullopt : parseStep(lineAt(output, start + mark));
}

// A long value, cut to the part around its first difference from `other`.
std::string excerpt(std::string_view value, std::string_view other) {
  if (value.size() <= kLongestValue) return std::string(value);
  const std::size_t first = std::ranges::mismatch(value, other).in1 - value.begin();
  const std::size_t start = first - std::min(first, kLongestValue / 2);
  return fmt::format("{}{}{}", start > 0 ? "…" : "", value.substr(start, kLongestValue),
                     start + kLongestValue < value.size() ? "…" : "");
}

std::string showSource(const Case& subject, const TraceStep& step) {
  SourceMap sources;
  const FileId file = sources.add(step.file, readFile(joinPath(subject.folder, step.file)));
  const SourceOffset start = sources.file(file).start;
  const Position at = sources.position(start + step.begin);
  const Span line = sources.line(file, at.line);
  const std::uint32_t endColumn = sources.position(std::min(start + step.end, line.end)).column;
  std::string text(sources.text(line));
  std::ranges::replace(text, '\t', ' ');
  const std::string margin(std::to_string(at.line).size(), ' ');
  return fmt::format("{0}--> {1}:{2}:{3}, in {4}\n{0} |\n{2} | {5}\n{0} | {6}{7}\n", margin,
                     step.file, at.line, at.column, step.instance, text,
                     std::string(at.column - 1, ' '),
                     std::string(std::max(endColumn - at.column, 1U), '^'));
}

// What one engine did where the traces first differ.
struct Side {
  const Outcome& outcome;
  std::string line;
  std::optional<TraceStep> step = parseStep(line);
};

std::string describeNext(const Case& subject, const Side& side) {
  if (side.step) {
    return fmt::format("{} goes on to this, which is {}\n{}", side.outcome.engine,
                       excerpt(side.step->value, ""), showSource(subject, *side.step));
  }
  if (side.line.empty())
    return fmt::format("{} {}\n", side.outcome.engine, describeEnding(side.outcome.process));
  return fmt::format("{} writes: {}\n", side.outcome.engine, excerpt(side.line, ""));
}

std::string describeDivergence(const Case& subject, const Outcome& first, const Outcome& second,
                               std::uint64_t offset) {
  const Side left{first, lineAt(first.process.err, offset)};
  const Side right{second, lineAt(second.process.err, offset)};
  if (left.step && right.step && left.step->isSameExpression(*right.step)) {
    const std::size_t width = std::max(first.engine.size(), second.engine.size()) + 1;
    const auto value = [&](const Side& side, const Side& rival) {
      const bool isOtherInstance = side.step->instance != left.step->instance;
      return fmt::format("  {:<{}} {}{}\n", side.outcome.engine + ":", width,
                         excerpt(side.step->value, rival.step->value),
                         isOtherInstance ? ", but in " + side.step->instance : "");
    };
    return "The values first differ here:\n" + showSource(subject, *left.step) +
           value(left, right) + value(right, left);
  }
  const std::optional<TraceStep> last = lastStepBefore(first.process.err, offset);
  const std::string agreed = last
                                 ? fmt::format("The engines agree up to this, which is {}\n{}",
                                               excerpt(last->value, ""), showSource(subject, *last))
                                 : "The engines differ from the start.\n";
  return fmt::format("{}\nThen {}\nBut {}", agreed, describeNext(subject, left),
                     describeNext(subject, right));
}

}  // namespace

Explanation explainDifference(const Case& subject, const Engine& reference, const Engine& other,
                              const RunSettings& settings) {
  std::string unexplained = "Tracing hides the difference: with `--trace` the engines agree.\n";
  for (const std::string level : {"all", "scalars"}) {
    Case traced = subject;
    traced.flags.insert(traced.flags.end(), {"--trace", level});
    CaseRunner runner(traced, settings);
    const Outcome first = runner.run(reference);
    const Outcome second = runner.run(other);
    if (sameOutcome(first, second, {})) continue;
    const Outcome& failed = first.stage != Stage::Run ? first : second;
    if (failed.stage != Stage::Run) {
      unexplained = fmt::format("There is no trace, as the build for {} {}:\n{}", failed.engine,
                                describeEnding(failed.process), failed.process.err.start());
    } else if (const auto divergence = findDivergence(first.process.err, second.process.err)) {
      return {true, describeDivergence(subject, first, second, divergence->lineOffset)};
    } else {
      unexplained = fmt::format("Every traced value is the same, and yet {}.\n",
                                contrast(first, second, {}).reason);
    }
  }
  return {false, unexplained + "`difftest reduce` and `difftest bisect passes` need no trace.\n"};
}

}  // namespace sprout::difftest
