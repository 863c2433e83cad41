#include "twin/constant_patterns.h"

#include <fmt/format.h>

#include "frontend/sema/lower/constant_patterns.h"

namespace sprout::twin {
namespace {

class ConstantPatternWriter {
 public:
  ConstantPatternWriter(const Context& context, const sema::Scope& scope)
      : context_(context), program_(context.program), scope_(scope) {}

  Code write(const ir::Pattern& pattern) const {
    if (const auto* range = pattern.as<ir::RangePattern>()) return scalar(pattern.type, range->low);
    if (const auto* text = pattern.as<ir::TextPattern>()) return bytes(pattern.type, text->bytes);
    if (const auto* array = pattern.as<ir::ArrayPattern>())
      return "&[" + join(writeEach(array->elements)) + "]";
    const auto& record = *pattern.as<ir::VariantPattern>();
    if (program_.types.kind(pattern.type) == ir::TypeKind::Tuple)
      return tupleOf(writeEach(record.fields));
    return variant(pattern, {program_.types[pattern.type].data(), record.variant},
                   writeEach(record.fields));
  }

 private:
  Lines writeEach(ir::PatternList patterns) const {
    Lines parts;
    for (const ir::Pattern* pattern : patterns) parts.push_back(write(*pattern));
    return parts;
  }

  Code scalar(ir::TypeId type, std::uint64_t bits) const {
    if (type == ir::kBool) return bits != 0 ? "true" : "false";
    if (type == ir::kChar) return fmt::format("'\\u{{{:x}}}'", bits);
    return ir::isSigned(program_.types.kind(type)) ? std::to_string(static_cast<std::int64_t>(bits))
                                                   : std::to_string(bits);
  }

  Code bytes(ir::TypeId type, std::string_view text) const {
    if (!program_.is(type, ir::KnownData::String))
      return "&[" + joinEach(text, [](unsigned char byte) { return std::to_string(byte); }) + "]";
    Code quoted = "\"";
    for (const unsigned char byte : text)
      quoted += byte < 0x80 ? fmt::format("\\x{:02x}", byte) : Code(1, static_cast<char>(byte));
    return quoted + '"';
  }

  Code variant(const ir::Pattern& pattern, sema::VariantId id, Lines fields) const {
    const ir::Data& data = program_.data[id.data];
    const ir::Variant& declared = data.variants[id.index];
    Code path = TypeSpeller(context_, scope_, pattern.span).spell(pattern.type);
    if (path == "_") context_.refuse(pattern.span, "the type of this constant has no name here");
    path = path.substr(0, path.find('<'));
    if (data.isEnum) path += "::" + context_.name(declared.name);
    for (std::uint32_t index = 0; index < fields.size(); ++index) {
      const Symbol name = declared.fields[index].name;
      fields[index] = fmt::format(
          fmt::runtime(context_.isBoxed(id, index) ? "{}: rt::Boxed(&({}), _)" : "{}: {}"),
          name ? context_.name(name) : std::to_string(index), fields[index]);
    }
    fields.emplace_back("..");
    return path + " { " + join(fields) + " }";
  }

  const Context& context_;
  const ir::Program& program_;
  const sema::Scope& scope_;
};

}  // namespace

Code writeConstantPattern(const Context& context, const sema::Scope& scope, ir::ConstantId constant,
                          ir::TypeId type, Span where) {
  const ir::Expr& value = *context.program.constants[constant].value;
  return ConstantPatternWriter(context, scope)
      .write(*sema::patternForConstant(context.program, value, type, where));
}

}  // namespace sprout::twin
