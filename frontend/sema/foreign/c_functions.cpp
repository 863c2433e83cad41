#include "frontend/sema/foreign/c_functions.h"

#include <vector>

#include "frontend/ir/builder.h"

namespace sprout::sema {
namespace {

enum class CPassing : std::uint8_t { Scalar, Text, Elements, Extension, Pointer, Impossible };

CPassing passingOf(const ir::Program& program, ir::TypeId type) {
  const ir::Type shape = program.types[type];
  if (ir::isNumber(shape.kind) || type == ir::kBool) return CPassing::Scalar;
  if (shape.kind == ir::TypeKind::Array && ir::isNumber(program.types.kind(shape.element())))
    return CPassing::Elements;
  if (program.is(type, ir::KnownData::String)) return CPassing::Text;
  if (program.is(type, ir::KnownData::Pointer)) return CPassing::Pointer;
  const bool isExtension =
      shape.kind == ir::TypeKind::Data && program.data[shape.data()].extension != nullptr;
  return isExtension ? CPassing::Extension : CPassing::Impossible;
}

bool checkSignature(Items& items, const ir::Function& function,
                    const syntax::FunctionItem& written) {
  const ir::Program& program = items.program;
  if (!function.generics.empty() || written.body != nullptr) {
    items.diagnostics.report(Diag::InvalidCSignature, function.span, "a C function has no {}",
                             written.body != nullptr ? "body here" : "type parameters");
    return false;
  }
  bool isValid = !function.hasReceiver;
  const auto refuse = [&](ir::TypeId type, Span span, std::string_view what,
                          std::string_view allowed) {
    isValid = false;
    if (program.types[type].hasError) return;
    items.diagnostics
        .report(Diag::InvalidCSignature, span, "a C function cannot {}{}`", what,
                ir::typeName(program, type))
        .note("it can {}", allowed);
  };
  for (std::size_t index = 0; index < written.parameters.size() && !function.hasReceiver; ++index) {
    const auto [type, isLent] = function.parameters[index];
    const CPassing passing = passingOf(program, type);
    const bool canBeLent = passing != CPassing::Text && type != ir::kBool;
    if (passing != CPassing::Impossible && (!isLent || canBeLent)) continue;
    refuse(type, written.parameters[index].type->span, isLent ? "take `&mut " : "take `",
           "take numbers, arrays of numbers and extension types, each also as `&mut`, and `bool` "
           "and `String`");
  }
  const CPassing result = passingOf(program, function.result);
  if (function.result != ir::kUnit && function.result != ir::kNever &&
      (result == CPassing::Text || result == CPassing::Elements ||
       result == CPassing::Impossible)) {
    refuse(function.result, written.result->span, "return `",
           "return a number, a `bool`, `()` or an extension type");
  }
  return isValid;
}

class CallWriter {
 public:
  CallWriter(ir::Program& program, const ir::Function& function)
      : program_(program), function_(function), build_(program, body_, function.span) {}

  ir::Body write() {
    const CPassing result = passingOf(program_, function_.result);
    const ir::LocalId filled =
        result == CPassing::Extension ? hold(build_.vacant(function_.result)) : ir::LocalId();
    if (filled) lend(filled);
    for (const ir::Parameter parameter : function_.parameters) pass(parameter);

    const ir::TypeId returned = filled                        ? ir::kUnit
                                : result == CPassing::Pointer ? ir::kU64
                                                              : function_.result;
    const ir::FunctionId bare = declareCFunction(
        program_, {function_.linkName, function_.span, function_.module}, parameters_, returned);
    statements_.push_back(build_.call(ir::KnownFunction::BeforeCallingC, {}, {}));
    ir::Expr* value = build_.call(bare, {}, arguments_);
    if (filled) statements_.push_back(std::exchange(value, build_.read(filled)));
    if (result == CPassing::Pointer) value = build_.construct(function_.result, 0, {value});
    body_.root = build_.block(statements_, value);
    return std::move(body_);
  }

 private:
  ir::LocalId hold(ir::Expr* value) {
    const ir::LocalId local = build_.temporary(value->type);
    statements_.push_back(build_.let(local, value));
    return local;
  }

  void add(ir::Expr* argument) {
    arguments_.push_back(argument);
    parameters_.push_back({argument->type, argument->is<ir::Lend>()});
  }
  void lend(ir::LocalId local) { add(build_.lend(build_.read(local))); }

  void pass(ir::Parameter parameter) {
    const ir::LocalId local =
        build_.temporary(parameter.type, parameter.isLent ? ir::Storage::Lent : ir::Storage::Owned);
    body_.parameters.push_back(local);
    const CPassing passing = passingOf(program_, parameter.type);
    if (passing == CPassing::Elements && parameter.isLent) {
      statements_.push_back(build_.call(ir::KnownFunction::Unshare,
                                        program_.types[parameter.type].arguments,
                                        {build_.lend(build_.read(local))}));
    }
    if (passing == CPassing::Text) {
      lend(hold(build_.call(ir::KnownFunction::CString, {}, {build_.read(local)})));
    } else if (parameter.isLent || passing == CPassing::Elements ||
               passing == CPassing::Extension) {
      lend(local);
    } else {
      add(passing == CPassing::Pointer ? build_.field(build_.read(local), 0) : build_.read(local));
    }
  }

  ir::Program& program_;
  const ir::Function& function_;
  ir::Body body_;
  ir::Builder build_;
  std::vector<ir::Expr*> statements_;
  std::vector<ir::Expr*> arguments_;
  std::vector<ir::Parameter> parameters_;
};

}  // namespace

ir::FunctionId declareCFunction(ir::Program& program, const ir::Declaration& symbol,
                                std::span<const ir::Parameter> parameters, ir::TypeId result) {
  ir::Function function{symbol};
  function.kind = ir::FunctionKind::Runtime;
  function.linkName = symbol.name;
  function.parameters = program.arena.copy(parameters);
  function.result = result;
  return program.functions.add(function);
}

std::optional<ir::Body> lowerExternFunction(Items& items, ir::FunctionId id) {
  const ir::Function& function = items.program.functions[id];
  if (!checkSignature(items, function, *items.functionSyntax[id])) return std::nullopt;
  return CallWriter(items.program, function).write();
}

}  // namespace sprout::sema
