#include "frontend/sema/traits/derived/writer.h"

#include "frontend/base/support/internal_error.h"

namespace sprout::sema {

DerivedWriter::DerivedWriter(ir::Program& program, ir::Body& body, const ir::Function& function)
    : Builder(program, body, function.span),
      program(program),
      self(program.impls[function.impl].self),
      result(function.result),
      trait_(program.traits[program.impls[function.impl].trait]) {
  for (const auto [type, isLent] : function.parameters) {
    body.parameters.push_back(temporary(type, isLent ? ir::Storage::Lent : ir::Storage::Owned));
  }
  parameters_ = body.parameters;
  const ir::Type type = program.types[self];
  if (type.kind == ir::TypeKind::Tuple) {
    cases_.push_back({.style = ir::FieldStyle::Positional, .types = type.arguments});
    return;
  }
  data_ = &program.data[type.data()];
  for (const ir::Variant& variant : data_->variants) {
    const auto index = static_cast<std::uint32_t>(cases_.size());
    cases_.push_back({index, program.symbols.text(data_->isEnum ? variant.name : data_->name),
                      variant.style, variant.fields, program.fieldTypes(self, index)});
  }
}

ir::FunctionId DerivedWriter::member(std::string_view name) const {
  for (const ir::FunctionId candidate : trait_.members) {
    if (program.symbols.text(program.functions[candidate].name) == name) return candidate;
  }
  internalError("the trait `{}` has no `{}`", program.symbols.text(trait_.name), name);
}

DerivedWriter::Parts DerivedWriter::fieldsOf(std::size_t position) {
  Parts parts;
  for (std::uint32_t i = 0; i < cases_.front().types.size(); ++i) {
    parts.push_back(field(parameter(position), i));
  }
  return parts;
}

ir::Pattern* DerivedWriter::unpack(const DerivedCase& which, Parts& parts) {
  std::vector<ir::Pattern*> fields;
  for (const ir::TypeId type : which.types) {
    const ir::LocalId local = temporary(type);
    fields.push_back(binding(local));
    parts.push_back(read(local));
  }
  return variant(self, which.variant, fields);
}

ir::Expr* DerivedWriter::forCaseOfSelf(
    const std::function<ir::Expr*(const DerivedCase&, const Parts&)>& handle) {
  if (!isEnum()) return handle(cases_.front(), fieldsOf(0));
  std::vector<ir::Arm> arms;
  for (const DerivedCase& which : cases_) {
    Parts parts;
    ir::Pattern* pattern = unpack(which, parts);
    arms.push_back({.pattern = pattern, .body = handle(which, parts)});
  }
  return match(parameter(0), arms);
}

void DerivedText::add(std::string_view member, ir::Expr* part) {
  flush();
  statements_.push_back(
      writer_.callMember(member, part->type, {part, writer_.lend(writer_.parameter(1))}));
}

ir::Expr* DerivedText::finish() {
  flush();
  return statements_.size() == 1 ? statements_.front() : writer_.block(statements_);
}

void DerivedText::flush() {
  if (pending_.empty()) return;
  statements_.push_back(writer_.call(ir::KnownFunction::PushText, {},
                                     {writer_.lend(writer_.parameter(1)), writer_.text(pending_)}));
  pending_.clear();
}

}  // namespace sprout::sema
