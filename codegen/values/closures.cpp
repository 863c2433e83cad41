#include "codegen/values/closures.h"

#include <algorithm>
#include <cstddef>

#include <fmt/core.h>

#include "codegen/values/counting.h"
#include "runtime/abi/abi.h"

namespace sprout::codegen {
namespace {

constexpr std::uint64_t kSiteOffset = offsetof(runtime::Closure, site);
constexpr std::uint64_t kCodeOffset = offsetof(runtime::Closure, code);
constexpr std::uint64_t kDestroyOffset = offsetof(runtime::Closure, destroy);

struct ClosureLayout {
  std::vector<ir::FieldLayout> captures;
  CellSize size{kClosureHeaderSize, runtime::kSizeStep};
  bool mayNestDeeply = false;
};

ClosureLayout layOutClosure(Emitter& e, const MonoFunction& code) {
  ClosureLayout closure;
  const auto alignTo = [&](std::uint64_t alignment) {
    closure.size.bytes = alignedTo(closure.size.bytes, alignment);
    closure.size.alignment = std::max(closure.size.alignment, alignment);
  };
  for (const ir::LocalId capture : code.body.captures) {
    const ir::TypeId type = code.body.locals[capture].type;
    const ir::Layout& layout = e.layout(type);
    alignTo(layout.alignment);
    closure.captures.push_back({type, closure.size.bytes});
    closure.size.bytes += layout.size;
    closure.mayNestDeeply |= layout.mayNestDeeply;
  }
  alignTo(runtime::kSizeStep);
  return closure;
}

Callee destroyerFor(Emitter& e, const MonoFunction& code) {
  const auto write = [&code](Emitter& inner) {
    const ClosureLayout closure = layOutClosure(inner, code);
    writeDestroy(inner, closure.mayNestDeeply, [&](Reg depth) {
      for (const Value& capture : capturesOf(inner, code, inner.parameter(0))) {
        drop(inner, capture, depth);
      }
      deallocate(inner, inner.parameter(0), closure.size);
    });
  };
  return e.unit.helper(fmt::format("destroy.closure.{}", code.name), destroySignature(),
                       Inlining::Never, write);
}

Reg staticClosure(Emitter& e, Reg code, std::uint32_t site) {
  Image image{std::string(kClosureHeaderSize, '\0'), {{kCodeOffset, code}}};
  image.write(0, sizeof runtime::kStaticCount, runtime::kStaticCount);
  image.write(kSiteOffset, sizeof site, site);
  return e.module().addGlobal("closure", image, runtime::kSizeStep, Access::Writable);
}

}  // namespace

void writeClosureHeader(Emitter& e, Reg object, Reg site, Callee code, Callee destroyer) {
  e.store(e.constant(Kind::I32, 1), object);
  e.store(site, e.offset(object, kSiteOffset));
  e.store(code.function, e.offset(object, kCodeOffset));
  e.store(destroyer.function, e.offset(object, kDestroyOffset));
}

Value makeClosure(Emitter& e, ir::TypeId type, const MonoFunction& code,
                  std::span<const Value> captures, Span span) {
  const Callee function = e.unit.function(code);
  Reg site = code.takesSite ? e.site(span) : e.constant(Kind::I32, 0);
  if (const auto known = knownInteger(site); known && captures.empty()) {
    return copy(e, valueOf(type, {staticClosure(e, function.function, *known)}));
  }
  const ClosureLayout closure = layOutClosure(e, code);
  Reg object = allocate(e, closure.size);
  writeClosureHeader(e, object, site, function, destroyerFor(e, code));
  for (std::size_t i = 0; i < captures.size(); ++i) {
    initialise(e, captures[i], e.offset(object, closure.captures[i].offset));
  }
  return valueOf(type, {object});
}

std::vector<Value> capturesOf(Emitter& e, const MonoFunction& code, Reg object) {
  std::vector<Value> captures;
  for (const ir::FieldLayout& capture : layOutClosure(e, code).captures) {
    captures.push_back(valueAt(capture.type, e.offset(object, capture.offset)));
  }
  return captures;
}

Reg capturedSite(Emitter& e, Reg object) {
  return e.load(Kind::I32, e.offset(object, kSiteOffset));
}

Callee codeOf(Emitter& e, Reg object, const Signature& signature) {
  return {e.load(Kind::Pointer, e.offset(object, kCodeOffset)), e.module().type(signature)};
}

Callee destroyerOf(Emitter& e, Reg object) {
  return {e.load(Kind::Pointer, e.offset(object, kDestroyOffset)),
          e.module().type(destroySignature())};
}

}  // namespace sprout::codegen
