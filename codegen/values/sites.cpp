#include "codegen/values/sites.h"

#include "frontend/base/support/digest.h"

namespace sprout::codegen {

runtime::Site Sites::numberOf(SourceOffset offset) {
  if (offset == 0) return 0;
  if (const auto known = numbers_.find(offset); known != numbers_.end()) return known->second;
  const SourceMap::Frame written = sources_.frameAt(offset);
  const Frame frame{written.offset, numberOf(written.call)};
  const ir::FunctionIndex::Entry& function = functions_.at(frame.offset);
  const Digest digest = DigestBuilder()
                            .add(sources_.file(sources_.fileAt(frame.offset)).path)
                            .add(function.name)
                            .add(frame.offset - function.start)
                            .add(frame.inlinedAt)
                            .finish();
  runtime::Site site = (digest.low >> 34) + 1;
  while (frames_.try_emplace(site, frame).first->second != frame) ++site;
  return numbers_[offset] = site;
}

Image Sites::table() const {
  std::string texts;
  HashMap<std::string_view, std::uint32_t> places;
  const auto placeOf = [&](std::string_view text) {
    const auto [entry, isNew] =
        places.try_emplace(text, count() * sizeof(runtime::SiteRecord) + texts.size());
    if (isNew) texts.append(text) += '\0';
    return entry->second;
  };
  Image image;
  for (const auto& [site, frame] : frames_) {
    const Position position = sources_.position(frame.offset);
    const runtime::SiteRecord record{site,
                                     frame.inlinedAt,
                                     placeOf(sources_.file(position.file).path),
                                     placeOf(functions_.at(frame.offset).name),
                                     position.line,
                                     position.column};
    image.bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
  }
  image.bytes += texts;
  return image;
}

}  // namespace sprout::codegen
