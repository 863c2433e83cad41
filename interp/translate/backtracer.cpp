#include "interp/translate/backtracer.h"

#include <algorithm>
#include <utility>

#include "runtime/process/settings.h"

namespace sprout::interp {
namespace {

// Keeps `latestFrame` at the call that is running.
Word runAndNoteReturn(const Node* node, Frame frame) {
  static Frame running = nullptr;
  Frame caller = std::exchange(running, frame);
  const Word result = node->next->run(node->next, frame);
  latestFrame = running = caller;
  return result;
}

}  // namespace

Backtracer::Backtracer(const ir::Program& program)
    : program_(program), notesReturns_(runtime::settingIs(kBacktraceVariable, "1")) {}

const Node* Backtracer::entryFor(const Node* body) {
  return notesReturns_ ? &entries_.emplace_back(Node{runAndNoteReturn, body}) : body;
}

runtime::Position Backtracer::locate(Site site) {
  if (site == kNoSite) return {};
  const SourceMap& sources = program_.sources;
  // A REPL adds functions, each time with a file.
  if (std::exchange(indexedFiles_, sources.fileCount()) != sources.fileCount())
    functions_.emplace(program_);
  const auto [offset, call] = sources.frameAt(site);
  const Position position = sources.position(offset);
  return {sources.file(position.file).path.c_str(), position.line, position.column,
          functions_->at(offset).name.c_str(), call};
}

std::size_t Backtracer::listCalls(Frame firstFrame, std::span<Site> sites) {
  std::ranges::sort(calls_, {}, &Call::node);
  std::size_t count = 0;
  std::size_t visited = 0;
  for (Frame frame = latestFrame; frame > firstFrame && visited < sites.size();) {
    const auto* node = toPointer<const CallNode>(load(frame + kCallNodeSlot));
    const auto call = std::ranges::lower_bound(calls_, node, {}, &Call::node);
    if (call == calls_.end() || call->node != node) {
      // The latest call has returned and its header has been overwritten, so look further down.
      frame -= kWordSize;
      continue;
    }
    if (call->site != 0) sites[count++] = call->site;
    frame -= node->frame;
    ++visited;
  }
  return count;
}

}  // namespace sprout::interp
