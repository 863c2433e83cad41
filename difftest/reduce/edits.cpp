#include "difftest/reduce/edits.h"

#include <algorithm>

namespace sprout::difftest {
namespace {

// The edits that share a byte with `span`.
template <class Edits>
auto touching(Edits& edits, Span span) {
  const auto first = std::ranges::partition_point(
      edits, [&](const Edit& edit) { return edit.span.end <= span.begin; });
  const auto last = std::partition_point(
      first, edits.end(), [&](const Edit& edit) { return edit.span.begin < span.end; });
  return std::pair(first, last);
}

}  // namespace

bool EditSet::covers(Span span) const {
  const auto [first, last] = touching(edits_, span);
  return first != last && first->span.contains(span);
}

bool EditSet::add(const Cut& cut) {
  const auto swallowsWhatItTouches = [&](const Edit& edit) {
    const auto [first, last] = touching(edits_, edit.span);
    return std::all_of(first, last, [&](const Edit& old) {
      return edit.span.contains(old.span) && edit.span != old.span;
    });
  };
  if (cut.empty() || !std::ranges::all_of(cut, swallowsWhatItTouches)) return false;
  for (const Edit& edit : cut) {
    if (!swallowsWhatItTouches(edit)) continue;
    const auto [first, last] = touching(edits_, edit.span);
    edits_.insert(edits_.erase(first, last), edit);
  }
  return true;
}

std::string EditSet::apply() const {
  std::string result;
  SourceOffset copied = start_;
  for (const Edit& edit : edits_) {
    result.append(text_.substr(copied - start_, edit.span.begin - copied)).append(edit.text);
    copied = edit.span.end;
  }
  return result.append(text_.substr(copied - start_));
}

Span EditSet::origin(std::size_t position) const {
  SourceOffset copied = start_;
  for (const Edit& edit : edits_) {
    if (position < edit.span.begin - copied) break;
    position -= edit.span.begin - copied;
    if (position < edit.text.size()) return edit.span;
    position -= edit.text.size();
    copied = edit.span.end;
  }
  const auto offset = static_cast<SourceOffset>(copied + position);
  return {offset, offset + 1};
}

}  // namespace sprout::difftest
