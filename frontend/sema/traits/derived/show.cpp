#include "frontend/sema/traits/derived/members.h"

namespace sprout::sema {

ir::Expr* deriveShow(DerivedWriter& writer) {
  return writer.call(ir::KnownFunction::ShowByWriting, {writer.self}, {writer.parameter(0)});
}

ir::Expr* deriveWrite(DerivedWriter& writer) {
  return writer.forCaseOfSelf([&](const DerivedCase& which, const DerivedWriter::Parts& parts) {
    DerivedText text(writer);
    text.add(which.name);
    if (parts.empty() && !writer.isTuple()) return text.finish();
    const bool isNamed = which.style == ir::FieldStyle::Named;
    text.add(isNamed ? " { " : "(");
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (i > 0) text.add(", ");
      if (isNamed) text.add(std::string(writer.fieldName(which, i)) + ": ");
      text.add("write", parts[i]);
    }
    if (writer.isTuple() && parts.size() == 1) text.add(",");
    text.add(isNamed ? " }" : ")");
    return text.finish();
  });
}

}  // namespace sprout::sema
