#pragma once

// What the bodies of all derived members are made with. Tuples, structs and enums look alike here:
// each is a list of cases, and each case a list of parts.

#include <functional>
#include <string>
#include <vector>

#include "frontend/ir/builder.h"

namespace sprout::sema {

struct DerivedCase {
  std::uint32_t variant;
  std::string_view name;  // Of the variant or struct; empty for a tuple.
  ir::FieldStyle style;
  std::span<const ir::FieldDefinition> fields;  // Empty for a tuple.
  ir::TypeList types;
};

class DerivedWriter : public ir::Builder {
 public:
  using Parts = std::vector<ir::Expr*>;

  DerivedWriter(ir::Program& program, ir::Body& body, const ir::Function& function);

  ir::Program& program;
  const ir::TypeId self;
  const ir::TypeId result;

  bool isTuple() const { return data_ == nullptr; }
  bool isEnum() const { return data_ != nullptr && data_->isEnum; }
  std::span<const DerivedCase> cases() const { return cases_; }
  std::string_view fieldName(const DerivedCase& which, std::size_t field) const {
    return program.symbols.text(which.fields[field].name);
  }

  ir::Expr* parameter(std::size_t position) { return read(parameters_[position]); }
  // Calls a member of the trait being derived, with `type` for `Self`.
  ir::Expr* callMember(std::string_view name, ir::TypeId type, ir::Items<ir::Expr*> arguments) {
    return call(member(name), {type}, arguments);
  }
  ir::FunctionId member(std::string_view name) const;

  // The parts of a parameter that is a tuple or struct.
  Parts fieldsOf(std::size_t position);
  // A pattern for one case of an enum, which binds the parts that it adds to `parts`.
  ir::Pattern* unpack(const DerivedCase& which, Parts& parts);
  // Takes `self` apart, and runs what `handle` makes for its case.
  ir::Expr* forCaseOfSelf(const std::function<ir::Expr*(const DerivedCase&, const Parts&)>& handle);

 private:
  const ir::Trait& trait_;
  const ir::Data* data_ = nullptr;
  std::vector<DerivedCase> cases_;
  std::span<const ir::LocalId> parameters_;
};

// Statements that add to the String in parameter 1, with neighbouring fixed texts joined.
class DerivedText {
 public:
  explicit DerivedText(DerivedWriter& writer) : writer_(writer) {}

  void add(std::string_view text) { pending_ += text; }
  // Lets `member(part, &mut out)` write a part.
  void add(std::string_view member, ir::Expr* part);
  ir::Expr* finish();

 private:
  void flush();

  DerivedWriter& writer_;
  std::string pending_;
  std::vector<ir::Expr*> statements_;
};

}  // namespace sprout::sema
