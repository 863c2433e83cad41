#include "interp/nodes/foreign_call.h"

#include <cstring>

#include <alloca.h>
#include <ffi.h>

#include "frontend/base/support/internal_error.h"
#include "interp/nodes/memory.h"

namespace sprout::interp {
namespace {

struct ForeignArgument {
  WordSource source;
  bool isArray = false;
  // Of a lent value that needs more alignment than the interpreter gives. C gets a copy.
  std::size_t size = 0;
  std::size_t alignment = 0;
};

struct ForeignNode : Node {
  ffi_cif* interface;
  void* address;
  std::span<const ForeignArgument> arguments;
  Word resultMask;
};

ffi_type* foreignType(ir::TypeKind kind) {
  static ffi_type* const kScalars[] = {&ffi_type_sint8,  &ffi_type_sint16, &ffi_type_sint32,
                                       &ffi_type_sint64, &ffi_type_uint8,  &ffi_type_uint16,
                                       &ffi_type_uint32, &ffi_type_uint64, &ffi_type_float,
                                       &ffi_type_double, &ffi_type_uint8};
  return ir::isScalar(kind) ? kScalars[static_cast<std::size_t>(kind)] : &ffi_type_void;
}

Word invokeForeign(const ForeignNode& node, Frame frame) {
  const std::size_t count = node.arguments.size();
  auto* words = static_cast<Word*>(alloca(count * sizeof(Word)));
  auto* addresses = static_cast<void**>(alloca(count * sizeof(void*)));
  for (std::size_t index = 0; index < count; ++index) {
    const ForeignArgument& argument = node.arguments[index];
    Word& word = words[index] = argument.source.read(frame);
    addresses[index] = &word;
    if (argument.isArray) word = toWord(firstElement(load(toPointer<std::byte>(word))));
    if (argument.alignment == 0) continue;
    const auto room = reinterpret_cast<Word>(alloca(argument.size + argument.alignment));
    const Word copy = (room + argument.alignment - 1) & ~(argument.alignment - 1);
    std::memcpy(toPointer<std::byte>(copy), toPointer<std::byte>(word), argument.size);
    word = copy;
  }
  Word result = 0;
  ffi_call(node.interface, FFI_FN(node.address), &result, addresses);
  for (std::size_t index = 0; index < count; ++index) {
    const ForeignArgument& argument = node.arguments[index];
    if (argument.alignment == 0) continue;
    std::memcpy(toPointer<std::byte>(argument.source.read(frame)),
                toPointer<std::byte>(words[index]), argument.size);
  }
  return result & node.resultMask;
}

}  // namespace

Value callForeign(NodeFactory& nodes, const ir::Program& program, ir::Layouts& layouts,
                  const ir::Function& callee, void* address,
                  std::span<const WordSource> arguments) {
  const auto described = nodes.arena().list<ForeignArgument>(arguments.size());
  const auto types = nodes.arena().list<ffi_type*>(arguments.size());
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const auto [type, isLent] = callee.parameters[index];
    const ir::Layout& layout = layouts.of(type);
    types[index] = isLent ? &ffi_type_pointer : foreignType(program.types.kind(type));
    described[index] = {arguments[index], layout.representation == ir::Representation::Array,
                        layout.size, layout.alignment > kWordSize ? layout.alignment : 0};
  }
  ffi_cif* interface = nodes.arena().make(ffi_cif());
  if (address == nullptr ||
      ffi_prep_cif(interface, FFI_DEFAULT_ABI, types.size(),
                   foreignType(program.types.kind(callee.result)), types.data()) != FFI_OK) {
    internalError("cannot call the C function `{}`", program.symbols.text(callee.linkName));
  }
  return nodes.expression(
      kRunFunctions<invokeForeign>,
      ForeignNode{{}, interface, address, described, byteMask(layouts.of(callee.result).size)},
      true);
}

}  // namespace sprout::interp
