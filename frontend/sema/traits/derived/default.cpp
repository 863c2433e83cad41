#include <algorithm>

#include "frontend/sema/traits/derived/members.h"

namespace sprout::sema {

ir::Expr* deriveDefault(DerivedWriter& writer) {
  if (writer.isEnum()) {
    const auto variants = writer.program.data[writer.program.types[writer.self].data()].variants;
    const auto marked = std::ranges::find_if(variants, &ir::Variant::isDefault);
    return writer.construct(writer.self, marked - variants.begin(), {});
  }
  DerivedWriter::Parts parts;
  for (const ir::TypeId type : writer.cases().front().types) {
    parts.push_back(writer.callMember("default", type, {}));
  }
  return writer.construct(writer.self, 0, parts);
}

}  // namespace sprout::sema
