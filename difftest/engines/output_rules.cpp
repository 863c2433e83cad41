#include "difftest/engines/output_rules.h"

namespace sprout::difftest {
namespace {

// An output may not fit in memory, so it is taken in large blocks of whole lines.
void forEachBlock(const Output& output, const std::function<void(std::string_view)>& consume) {
  std::string block;
  output.forEachChunk([&](std::string_view chunk) {
    const std::size_t linesEnd = chunk.rfind('\n') + 1;
    if (linesEnd != 0 && block.size() >= Output::kBytesInMemory) {
      consume(block.append(chunk.substr(0, linesEnd)));
      block = chunk.substr(linesEnd);
    } else {
      block += chunk;
    }
  });
  if (!block.empty()) consume(block);
}

std::optional<std::string> firstMatch(const std::vector<Regex>& patterns, const Output& output) {
  std::optional<std::string> capture;
  for (const Regex& pattern : patterns) {
    forEachBlock(output, [&](std::string_view block) {
      if (!capture) capture = pattern.firstCapture(block);
    });
  }
  return capture;
}

Output normalized(const Output& output, const std::vector<Replacement>& replacements) {
  Output result;
  forEachBlock(output, [&](std::string_view block) {
    std::string text;
    for (const std::string_view original : linesOf(block)) {
      std::string line(original);
      for (const Replacement& each : replacements) line = each.pattern.replaceAll(line, each.text);
      text.append(line).push_back('\n');
    }
    if (!block.ends_with('\n')) text.pop_back();
    result.append(text);
  });
  return result;
}

}  // namespace

bool matchStderr(const EngineRules& rules, Outcome& outcome) {
  outcome.crashCapture = firstMatch(rules.crash, outcome.process.err);
  if (outcome.crashCapture) return true;
  const std::optional<std::string> reason = firstMatch(rules.unsupported, outcome.process.err);
  outcome.isUnsupported = reason.has_value();
  outcome.unsupportedReason = reason.value_or("");
  return outcome.isUnsupported;
}

void normalizeStreams(const EngineRules& rules, Outcome& outcome) {
  if (rules.normalize.empty()) return;
  for (Output* stream : {&outcome.process.out, &outcome.process.err}) {
    Output rewritten = normalized(*stream, rules.normalize);
    outcome.wasNormalized |= rewritten != *stream;
    *stream = std::move(rewritten);
  }
}

}  // namespace sprout::difftest
