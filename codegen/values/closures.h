#pragma once

// A function value is the address of an object: its count, the captured caller's position, its
// code, the glue that destroys it, and then its captures. The code takes the object first and owns
// its other arguments. A closure that captures nothing is static.

#include "codegen/values/values.h"
#include "runtime/abi/abi.h"

namespace sprout::codegen {

inline constexpr std::uint64_t kClosureHeaderSize = sizeof(runtime::Closure);

void writeClosureHeader(Emitter& e, Reg object, Reg site, Callee code, Callee destroyer);
// Consumes the captures.
Value makeClosure(Emitter& e, ir::TypeId type, const MonoFunction& code,
                  std::span<const Value> captures, Span span);

std::vector<Value> capturesOf(Emitter& e, const MonoFunction& code, Reg object);
Reg capturedSite(Emitter& e, Reg object);
Callee codeOf(Emitter& e, Reg object, const Signature& signature);
Callee destroyerOf(Emitter& e, Reg object);

}  // namespace sprout::codegen
