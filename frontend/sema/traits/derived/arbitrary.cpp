#include <algorithm>

#include "frontend/sema/traits/derived/members.h"

namespace sprout::sema {
namespace {

// How deeply the least value of a variant nests. Once a test's choices run out, each enum takes its
// first variant, so that must be one that leads to an end.
class Depths {
 public:
  explicit Depths(const ir::Program& program) : program_(program) {}

  std::uint32_t of(ir::TypeList fields) {
    constexpr std::uint32_t kDeepest = 64;
    std::uint32_t depth = 0;
    while (depth < kDeepest && !allFit(fields, depth)) ++depth;
    return depth;
  }

 private:
  bool allFit(ir::TypeList types, std::uint32_t depth) {
    return std::ranges::all_of(types, [&](ir::TypeId type) { return fits(type, depth); });
  }

  bool fits(ir::TypeId id, std::uint32_t depth) {
    const ir::Type type = program_.types[id];
    if (type.kind == ir::TypeKind::Tuple) return allFit(type.arguments, depth);
    if (type.kind != ir::TypeKind::Data) return true;
    const ir::Data& data = program_.data[type.data()];
    // A collection can be empty.
    if (!data.isEnum && program_.modules[data.module].isStandard) return true;
    if (depth == 0) return false;
    if (const auto known = known_.find({id, depth}); known != known_.end()) return known->second;
    bool answer = false;
    for (std::uint32_t variant = 0; variant < data.variants.size() && !answer; ++variant)
      answer = allFit(program_.fieldTypes(id, variant), depth - 1);
    return known_[{id, depth}] = answer;
  }

  const ir::Program& program_;
  HashMap<std::pair<ir::TypeId, std::uint32_t>, bool> known_;
};

ir::Expr* arbitraryCase(DerivedWriter& writer, const DerivedCase& which) {
  DerivedWriter::Parts parts;
  for (const ir::TypeId type : which.types)
    parts.push_back(writer.callMember("arbitrary", type, {writer.lend(writer.parameter(0))}));
  return writer.construct(writer.self, which.variant, parts);
}

}  // namespace

ir::Expr* deriveArbitrary(DerivedWriter& writer) {
  if (writer.cases().size() == 1) return arbitraryCase(writer, writer.cases().front());
  Depths depths(writer.program);
  std::vector<std::pair<std::uint32_t, const DerivedCase*>> cases;
  for (const DerivedCase& which : writer.cases())
    cases.emplace_back(depths.of(which.types), &which);
  std::ranges::sort(cases);
  std::vector<ir::Arm> arms;
  for (const auto& [depth, which] : cases) {
    const bool isLast = arms.size() + 1 == cases.size();
    arms.push_back(
        {.pattern = isLast ? writer.wildcard(ir::kI64)
                           : writer.pattern(ir::kI64, ir::RangePattern{arms.size(), arms.size()}),
         .body = arbitraryCase(writer, *which)});
  }
  return writer.match(
      writer.call(ir::KnownFunction::ChooseVariant, {},
                  {writer.lend(writer.parameter(0)), writer.integer(std::ssize(cases))}),
      arms);
}

}  // namespace sprout::sema
