#include "frontend/sema/foreign/extensions.h"

#include <algorithm>
#include <bit>

#include "frontend/sema/foreign/c_functions.h"
#include "frontend/syntax/lex/identifier.h"

namespace sprout::sema {
namespace {

constexpr std::uint64_t kHandleSize = 8;
constexpr std::uint64_t kMostAlignment = 4096;
constexpr std::uint64_t kMostSize = 65536;

void require(const PrimitiveExtension& primitive, bool holds, std::string_view complaint) {
  if (!holds) throw BadPrimitive(fmt::format("`{}`: {}", primitive.name, complaint));
}

ir::Extension validated(const PrimitiveExtension& primitive) {
  const std::uint64_t size = primitive.size.value_or(kHandleSize);
  const std::uint64_t alignment = primitive.align.value_or(primitive.size ? 1 : kHandleSize);
  require(primitive, syntax::isIdentifier(primitive.name),
          "the `name` must be an identifier, and no keyword");
  require(primitive, std::has_single_bit(alignment) && alignment <= kMostAlignment,
          "`align` must be a power of two up to 4096");
  require(primitive, size % alignment == 0, "`align` must divide the size");
  require(primitive, size <= kMostSize, "`size` is over the limit of 65,536 bytes");
  require(primitive, size != 0 || primitive.allowZst, "a `size` of 0 needs `allow_zst`");
  require(primitive, primitive.onDrop.empty() || !primitive.isCopy,
          "`on_drop` needs `is_copy` to be false");
  return {.size = size,
          .alignment = alignment,
          .isCopy = primitive.isCopy,
          .isHandle = !primitive.size};
}

std::span<const ir::FieldDefinition> coveringFields(ir::Program& program,
                                                    const ir::Extension& extension,
                                                    ir::ModuleId visibleIn) {
  constexpr ir::TypeKind kBySize[] = {ir::TypeKind::U8, ir::TypeKind::U16, ir::TypeKind::U32,
                                      ir::TypeKind::U64};
  const std::uint64_t width = std::min<std::uint64_t>(extension.alignment, sizeof(std::uint64_t));
  // Even an empty type needs a private field, or programs could make its values.
  const ir::TypeId type =
      extension.size == 0 ? ir::kUnit : ir::simpleType(kBySize[std::countr_zero(width)]);
  const auto fields =
      program.arena.list<ir::FieldDefinition>(std::max<std::uint64_t>(extension.size / width, 1));
  std::ranges::fill(fields, ir::FieldDefinition{.type = type, .visibleIn = visibleIn});
  return fields;
}

bool isSameExtension(const ir::Program& program, const ir::Extension& known,
                     const ir::Extension& wanted, std::string_view onDrop) {
  const std::string_view knownDrop =
      known.onDrop ? program.symbols.text(program.functions[known.onDrop].name) : "";
  return known.size == wanted.size && known.alignment == wanted.alignment &&
         known.isCopy == wanted.isCopy && known.isHandle == wanted.isHandle && knownDrop == onDrop;
}

}  // namespace

void markStandardExtensions(ir::Program& program) {
  program.data[program.known(ir::KnownData::Vec128)].extension =
      program.arena.make(ir::Extension{.size = 16, .alignment = 16});
  program.data[program.known(ir::KnownData::Pointer)].extension =
      program.arena.make(ir::Extension{.size = 8, .alignment = 8});
  if (const ir::DataId file = program.known(ir::KnownData::FileHandle)) {
    program.data[file].extension =
        program.arena.make(ir::Extension{.size = 8,
                                         .alignment = 8,
                                         .isCopy = false,
                                         .onDrop = program.known(ir::KnownFunction::DropFile)});
  }
}

void admitFiles(ir::Program& program) {
  if (const ir::DataId file = program.known(ir::KnownData::FileHandle))
    program.moveOnly.admit(*program.data[file].extension);
}

ir::DataId registerExtension(Items& items, const PrimitiveExtension& primitive) {
  ir::Program& program = items.program;
  ir::Extension extension = validated(primitive);
  const ir::ModuleId module = program.data[program.known(ir::KnownData::Vec128)].module;
  const syntax::Name name{program.symbols.intern(primitive.name)};

  if (const auto taken = items.names.findInScope({module}, Namespace::Types, name)) {
    const auto* id = std::get_if<ir::DataId>(&*taken);
    const ir::Extension* known = id != nullptr ? program.data[*id].extension : nullptr;
    require(primitive, known != nullptr, "the language already has something of that name");
    require(primitive, isSameExtension(program, *known, extension, primitive.onDrop),
            "it is already registered with other attributes");
    items.names.addBuiltIn(name.symbol, *id);
    return *id;
  }

  const ir::DataId id = program.data.add({{name.symbol, {}, module}});
  if (!primitive.onDrop.empty()) {
    const ir::Parameter address{program.types.data(id), true};
    extension.onDrop = declareCFunction(
        program, {program.symbols.intern(primitive.onDrop), {}, module}, {&address, 1}, ir::kUnit);
  }
  ir::Data& data = program.data[id];
  data.variants = program.arena.copy(
      {ir::Variant{name.symbol,
                   {},
                   ir::FieldStyle::Positional,
                   coveringFields(program, extension, program.modules[module].root)}});
  data.extension = program.arena.make(extension);
  program.moveOnly.admit(extension);
  items.names.addBuiltIn(name.symbol, id);
  return id;
}

}  // namespace sprout::sema
