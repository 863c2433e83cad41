#include "codegen/debug/debug_types.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "codegen/llvm/call_sites.h"
#include "runtime/abi/abi.h"

namespace sprout::codegen {
namespace {

using ir::Representation;
using namespace llvm::dwarf;

constexpr std::uint64_t kBits = 8;
constexpr std::uint64_t kWord = 8;
constexpr std::uint64_t kMostShown = 16;

}  // namespace

DebugTypes::DebugTypes(MonoProgram& mono, Module& module, bool optimises)
    : program(mono.program),
      builder(*llvm::unwrap(module.get())),
      isOptimised(optimises),
      mono_(mono),
      layouts_(mono.layouts),
      context_(*llvm::unwrap(module.context())) {
  llvm::Module& whole = *llvm::unwrap(module.get());
  declareDebugVersion(module.get());
  whole.addModuleFlag(llvm::Module::Max, "Dwarf Version", 4);
  const Span main = program.functions[mono.table.instances[mono.entry].function].span;
  builder.createCompileUnit(DW_LANG_C99, fileAt(main.begin), "sprout", optimises, "", 0);
}

llvm::DIFile* DebugTypes::fileAt(SourceOffset offset) {
  const FileId id = program.sources.fileAt(offset);
  llvm::DIFile*& file = files_[id];
  if (file != nullptr) return file;
  return file = builder.createFile(program.sources.file(id).file(),
                                   std::filesystem::current_path().native());
}

llvm::DIType* DebugTypes::of(ir::TypeId type) {
  if (const auto found = types_.find(type); found != types_.end()) return found->second;
  described.push_back(type);
  llvm::DIType* description = describe(type, layouts_.of(type), ir::typeName(program, type));
  return types_[type] = description;
}

llvm::DIType* DebugTypes::scalar(ir::TypeKind kind, const std::string& name) {
  const unsigned encoding = kind == ir::TypeKind::Bool   ? DW_ATE_boolean
                            : kind == ir::TypeKind::Char ? DW_ATE_UTF
                            : ir::isFloat(kind)          ? DW_ATE_float
                            : ir::isSigned(kind)         ? DW_ATE_signed
                                                         : DW_ATE_unsigned;
  // gdb knows a wide character by this name.
  return builder.createBasicType(kind == ir::TypeKind::Char ? "char32_t" : name, ir::bitWidth(kind),
                                 encoding);
}

llvm::DIType* DebugTypes::openArray(llvm::DIType* element) {
  const auto fromObject = [&](std::initializer_list<std::uint64_t> steps) {
    llvm::SmallVector<std::uint64_t> all = {DW_OP_push_object_address, DW_OP_deref};
    all.append(steps);
    return builder.createExpression(all);
  };
  llvm::Metadata* length =
      fromObject({DW_OP_plus_uconst, offsetof(runtime::Array, length), DW_OP_deref});
  llvm::DISubrange* bounds = builder.getOrCreateSubrange(length, nullptr, nullptr, nullptr);
  // gdb evaluates this for a freed value too, which is null. LLVM allows no branch here, so the
  // last terms then make it read the variable itself.
  constexpr std::uint64_t kElements = offsetof(runtime::Array, elements);
  llvm::DIExpression* first =
      fromObject({DW_OP_plus_uconst, kElements, DW_OP_push_object_address, DW_OP_deref, DW_OP_lit0,
                  DW_OP_eq, DW_OP_push_object_address, DW_OP_constu, kElements, DW_OP_minus,
                  DW_OP_mul, DW_OP_plus, DW_OP_deref});
  return builder.createArrayType(kWord * kBits, 0, element, builder.getOrCreateArray({bounds}),
                                 first, nullptr, fromObject({}));
}

bool DebugTypes::isFixed(ir::TypeId type) {
  of(type);
  return !varying_.contains(type);
}

llvm::DIType* DebugTypes::array(ir::TypeId type, const std::string& name) {
  const ir::TypeId element = program.types[type].element();
  if (!layouts_.of(type).mayNestDeeply && isFixed(element)) {
    varying_.insert(type);
    return openArray(of(element));
  }

  // gdb cannot print an array whose elements vary in form. So this is a reference to an enum, whose
  // variants tell whether the elements follow the header or must be reached through it.
  const ir::Layout& layout = layouts_.of(element);
  const std::uint64_t size = runtime::elementsOffset(layout.alignment) + kMostShown * layout.size;
  llvm::DICompositeType* object = structure(nullptr, name, size);
  llvm::DIType* reference = types_[type] =
      builder.createReferenceType(DW_TAG_reference_type, object, kWord * kBits);
  const Case cases[] = {{byLength(structure(object, "Whole", size), element, false), 0},
                        {byLength(structure(object, "Part", size), element, true), std::nullopt}};
  addVariants(object, {offsetof(runtime::Array, isDisplaced), sizeof(bool)}, cases);
  return reference;
}

// Gives `header` a variant for each short length, and one that shows the start of a longer array.
llvm::DIType* DebugTypes::byLength(llvm::DICompositeType* header, ir::TypeId element,
                                   bool isDisplaced) {
  const ir::Layout& layout = layouts_.of(element);
  const std::uint64_t start = isDisplaced ? 0 : runtime::elementsOffset(layout.alignment);
  std::vector<Case> cases;
  for (std::uint64_t length = 0; length <= kMostShown + 1; ++length) {
    const std::uint64_t shown = std::min(length, kMostShown);
    const char* name = length > shown ? "First" : "All";
    llvm::DICompositeType* items = structure(header, name, start + shown * layout.size);
    llvm::SmallVector<llvm::Metadata*> members;
    for (std::uint64_t index = 0; index < shown; ++index)
      members.push_back(
          member(items, fmt::format("_{}", index), of(element), start + index * layout.size));
    items->replaceElements(builder.getOrCreateArray(members));
    if (isDisplaced) {
      llvm::DIType* reference =
          builder.createReferenceType(DW_TAG_reference_type, items, kWord * kBits);
      items = structure(header, name, sizeof(runtime::Array));
      items->replaceElements(builder.getOrCreateArray(
          {member(items, "items", reference, offsetof(runtime::Array, elements))}));
    }
    cases.push_back({items, length > shown ? std::nullopt : std::optional(length)});
  }
  addVariants(header, {offsetof(runtime::Array, length), kWord}, cases);
  return header;
}

llvm::DICompositeType* DebugTypes::structure(llvm::DIScope* scope, llvm::StringRef name,
                                             std::uint64_t size) {
  return llvm::DICompositeType::getDistinct(context_, DW_TAG_structure_type, name, nullptr, 0,
                                            scope, nullptr, size * kBits, 0, 0,
                                            llvm::DINode::FlagZero, nullptr, 0, nullptr);
}

llvm::DIType* DebugTypes::member(llvm::DIScope* owner, llvm::StringRef name, llvm::DIType* type,
                                 std::uint64_t offset) {
  return builder.createMemberType(owner, name, nullptr, 0, type->getSizeInBits(), 0, offset * kBits,
                                  llvm::DINode::FlagZero, type);
}

void DebugTypes::addFields(llvm::DICompositeType* owner, ir::TypeId type, std::uint32_t variant) {
  const ir::Type shape = program.types[type];
  llvm::SmallVector<llvm::Metadata*> members;
  for (const ir::FieldLayout& field : layouts_.of(type).variants[variant].fields) {
    const Symbol name =
        shape.kind == ir::TypeKind::Data
            ? program.data[shape.data()].variants[variant].fields[members.size()].name
            : Symbol();
    members.push_back(member(
        owner, name ? std::string(program.symbols.text(name)) : fmt::format("_{}", members.size()),
        of(field.type), field.offset));
  }
  owner->replaceElements(builder.getOrCreateArray(members));
}

llvm::DIType* DebugTypes::variantType(llvm::DIScope* owner, ir::TypeId type, std::uint32_t variant,
                                      std::uint64_t size) {
  llvm::DICompositeType* whole = structure(
      owner, program.symbols.text(program.data[program.types[type].data()].variants[variant].name),
      size);
  addFields(whole, type, variant);
  return whole;
}

void DebugTypes::addVariants(llvm::DICompositeType* owner, ir::TagSlot tag,
                             std::span<const Case> cases) {
  llvm::DIType* integer = builder.createBasicType(fmt::format("u{}", tag.width * kBits),
                                                  tag.width * kBits, DW_ATE_unsigned);
  auto* discriminant =
      builder.createMemberType(owner, "tag", nullptr, 0, tag.width * kBits, 0, tag.offset * kBits,
                               llvm::DINode::FlagArtificial, integer);
  llvm::SmallVector<llvm::Metadata*> members;
  for (const auto& [type, value] : cases) {
    llvm::Constant* number =
        value ? llvm::ConstantInt::get(llvm::Type::getInt64Ty(context_), *value) : nullptr;
    members.push_back(builder.createVariantMemberType(owner, type->getName(), nullptr, 0,
                                                      owner->getSizeInBits(), 0, 0, number,
                                                      llvm::DINode::FlagZero, type));
  }
  owner->replaceElements(builder.getOrCreateArray({builder.createVariantPart(
      owner, "", nullptr, 0, owner->getSizeInBits(), 0, llvm::DINode::FlagZero, discriminant,
      builder.getOrCreateArray(members))}));
}

// What a boxed value points to.
llvm::DIType* DebugTypes::cellOf(llvm::DIScope* owner, ir::TypeId type, const ir::Layout& layout) {
  if (layout.tag.width == 0)
    return variantType(nullptr, type, layout.payloadVariant,
                       layout.variants[layout.payloadVariant].cellSize);
  const std::uint64_t size =
      std::ranges::max(layout.variants, {}, &ir::VariantLayout::cellSize).cellSize;
  llvm::DICompositeType* cell = structure(nullptr, owner->getName(), size);
  std::vector<Case> cases;
  for (std::uint32_t variant = 0; variant < layout.variants.size(); ++variant) {
    if (layout.variants[variant].cellSize != 0)
      cases.push_back({variantType(cell, type, variant, size), variant});
  }
  addVariants(cell, layout.tag, cases);
  return cell;
}

// A reference to an enum with a variant for each type that the program converts.
llvm::DIType* DebugTypes::dynValue(ir::TypeId type, const std::string& name) {
  const std::span<const DynCase> held = mono_.dynCases[type];
  std::uint64_t size = kWord;
  for (const DynCase& each : held)
    size = std::max(size, layouts_.of(each.cell).variants[0].cellSize);
  llvm::DICompositeType* cell = structure(nullptr, name, size);
  llvm::DIType* reference = types_[type] =
      builder.createReferenceType(DW_TAG_reference_type, cell, kWord * kBits);
  std::vector<Case> cases;
  for (const DynCase& each : held) {
    const ir::TypeId value = program.types[each.cell].element();
    llvm::DICompositeType* variant = structure(cell, ir::typeName(program, value), size);
    addFields(variant, each.cell, 0);
    cases.push_back({variant, each.number});
  }
  addVariants(cell, ir::kDynNumber, cases);
  return reference;
}

llvm::DIType* DebugTypes::describe(ir::TypeId type, const ir::Layout& layout,
                                   const std::string& name) {
  const ir::Type shape = program.types[type];
  if (layout.representation == Representation::Scalar) return scalar(shape.kind, name);
  if (layout.representation == Representation::Function)
    return builder.createPointerType(nullptr, kWord * kBits, 0, std::nullopt, name);
  if (layout.representation == Representation::Dyn) return dynValue(type, name);
  if (layout.representation == Representation::Array) return array(type, name);
  if (program.is(type, ir::KnownData::String)) {
    varying_.insert(type);
    return openArray(builder.createBasicType("char", kBits, DW_ATE_unsigned_char));
  }

  // Entered before its parts are described, as they may hold it.
  llvm::DICompositeType* whole = structure(nullptr, name, layout.size);
  types_[type] = whole;
  const bool isEnum = shape.kind == ir::TypeKind::Data && program.data[shape.data()].isEnum;
  if (layout.representation == Representation::Record) {
    if (!isEnum || !program.data[shape.data()].variants.empty()) addFields(whole, type, 0);
    if (!std::ranges::all_of(layout.variants.front().fields,
                             [&](const ir::FieldLayout& field) { return isFixed(field.type); }))
      varying_.insert(type);
    return whole;
  }
  varying_.insert(type);

  const bool isBoxed = layout.representation == Representation::Boxed;
  std::vector<Case> cases;
  for (std::uint32_t variant = 0; variant < layout.variants.size(); ++variant) {
    if (layout.variants[variant].cellSize != 0) continue;
    const bool isPayload =
        layout.representation == Representation::Niche && variant == layout.payloadVariant;
    cases.push_back({variantType(whole, type, variant, layout.size),
                     isPayload ? std::nullopt : std::optional(layout.firstValue + variant)});
  }
  if (isBoxed) {
    llvm::DICompositeType* link = isEnum ? structure(whole, "Cell", kWord) : whole;
    link->replaceElements(builder.getOrCreateArray({member(
        link, "_0", builder.createPointerType(cellOf(whole, type, layout), kWord * kBits), 0)}));
    cases.push_back({link});
  }
  if (isEnum) addVariants(whole, isBoxed ? ir::TagSlot{0, kWord} : layout.tag, cases);
  return whole;
}

}  // namespace sprout::codegen
