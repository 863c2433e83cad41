#include "difftest/reduce/simplest_value.h"

#include <fmt/core.h>

#include "difftest/support/text.h"

namespace sprout::difftest {
namespace {

class ValueWriter {
 public:
  ValueWriter(ir::Program& program, Plainness plainness)
      : program_(program), plainness_(plainness) {}

  using Text = std::optional<std::string>;

  Text write(ir::TypeId type) {
    // Also what ends the search in a recursive type.
    if (!type || fuel_ == 0 || !open_.insert(type).second) return std::nullopt;
    --fuel_;
    Text text = writeShape(type, program_.types[type]);
    open_.erase(type);
    return text;
  }

 private:
  Text writeShape(ir::TypeId type, const ir::Type& shape) {
    const bool isDefault =
        type == ir::kI64 || type == ir::kF64 || plainness_ == Plainness::Shortest;
    if (ir::isNumber(shape.kind)) {
      return (ir::isFloat(shape.kind) ? "0.0" : "0") +
             (isDefault ? "" : ir::typeName(program_, type));
    }
    switch (shape.kind) {
      case ir::TypeKind::Bool: return "false";
      case ir::TypeKind::Char: return "'a'";
      case ir::TypeKind::Array:
        return fmt::format(
            "[{}]", plainness_ == Plainness::Shortest ? "" : write(shape.element()).value_or(""));
      case ir::TypeKind::Tuple:
        return around("(", shape.arguments, shape.arguments.size() == 1 ? ",)" : ")");
      case ir::TypeKind::Function:
        return around(fmt::format("|{}| ", joined(Words(shape.parameters().size(), "_"), ", ")),
                      shape.arguments.last(1), "");
      case ir::TypeKind::Data: return writeData(type, program_.data[shape.data()]);
      default: return std::nullopt;
    }
  }

  Text around(std::string_view open, ir::TypeList types, std::string_view close,
              const ir::Variant* names = nullptr) {
    Words parts;
    for (const ir::TypeId type : types) {
      const Text part = write(type);
      if (!part) return std::nullopt;
      parts.push_back(names != nullptr
                          ? fmt::format("{}: {}", text(names->fields[parts.size()].name), *part)
                          : *part);
    }
    return fmt::format("{}{}{}", open, joined(parts, ", "), close);
  }

  Text writeData(ir::TypeId type, const ir::Data& data) {
    const ir::TypeList arguments = program_.types[type].arguments;
    if (program_.modules[data.module].isStandard && !data.isEnum && text(data.name) != "Reverse") {
      if (program_.is(type, ir::KnownData::String)) return "\"\"";
      if (program_.is(type, ir::KnownData::Range)) return "(0..0)";
      if (text(data.name) == "Cell") return around("Cell::new(", arguments, ")");
      Words names;
      for (const ir::TypeId argument : arguments) names.push_back(ir::typeName(program_, argument));
      return fmt::format(
          "{}{}::new()", text(data.name),
          plainness_ == Plainness::Shortest ? "" : "::<" + joined(names, ", ") + ">");
    }
    Text best;
    for (std::uint32_t index = 0; index < data.variants.size(); ++index) {
      const Text candidate = writeVariant(type, data, index);
      const bool wantsFields = plainness_ == Plainness::ShowsItsType && !arguments.empty();
      if (candidate && (!best || (wantsFields ? candidate->size() > best->size()
                                              : candidate->size() < best->size())))
        best = candidate;
    }
    return best;
  }

  Text writeVariant(ir::TypeId type, const ir::Data& data, std::uint32_t index) {
    const ir::Variant& variant = data.variants[index];
    std::string path(text(variant.name));
    if (data.isEnum && !program_.is(type, ir::KnownData::Option) &&
        !program_.is(type, ir::KnownData::Result)) {
      path = fmt::format("{}::{}", text(data.name), path);
    }
    for (const ir::Module* module = &program_.modules[data.module];
         module->parent && !module->isStandard && !module->isBlock;
         module = &program_.modules[module->parent]) {
      path = fmt::format("{}::{}", text(module->name), path);
    }
    const ir::TypeList fields = program_.fieldTypes(type, index);
    if (variant.style == ir::FieldStyle::None) return path;
    return variant.style == ir::FieldStyle::Named ? around(path + " { ", fields, " }", &variant)
                                                  : around(path + "(", fields, ")");
  }

  std::string_view text(Symbol symbol) const { return program_.symbols.text(symbol); }

  ir::Program& program_;
  Plainness plainness_;
  HashSet<ir::TypeId> open_;
  int fuel_ = 200;
};

}  // namespace

std::optional<std::string> simplestValue(ir::Program& program, ir::TypeId type,
                                         Plainness plainness) {
  return ValueWriter(program, plainness).write(type);
}

}  // namespace sprout::difftest
