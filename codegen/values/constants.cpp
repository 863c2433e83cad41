#include "codegen/values/constants.h"

#include <algorithm>
#include <cstddef>

#include <fmt/core.h>

#include "codegen/values/arrays.h"
#include "codegen/values/counting.h"
#include "runtime/abi/abi.h"

namespace sprout::codegen {
namespace {

Image staticObject(std::uint64_t size) {
  Image image{std::string(size, '\0')};
  image.write(0, sizeof runtime::kStaticCount, runtime::kStaticCount);
  return image;
}

// Whether the value is the address of an object, or a String around one.
bool isObjectLiteral(Unit& unit, const ir::Expr& expr) {
  if (const auto* construct = expr.as<ir::Construct>()) {
    return cellSizeOf(unit.shapes.of(expr.type), construct->variant).bytes != 0;
  }
  return expr.is<ir::Text>() || expr.is<ir::ArrayLiteral>();
}

}  // namespace

const ir::Expr& Constants::definitionOf(ir::ConstantId constant) {
  return *unit_.mono.program.constants[constant].value;
}

bool Constants::isStatic(const ir::Expr& expr) {
  if (expr.is<ir::Scalar>() || expr.is<ir::Text>()) return true;
  const auto* use = expr.as<ir::ConstantUse>();
  const auto* construct = expr.as<ir::Construct>();
  const auto* array = expr.as<ir::ArrayLiteral>();
  if (use == nullptr && construct == nullptr && array == nullptr) return false;
  if (unit_.shapes.of(expr.type).openType) return array != nullptr && array->elements.empty();
  if (const auto known = isStatic_.find(&expr); known != isStatic_.end()) return known->second;
  const bool answer =
      use != nullptr ? isStatic(definitionOf(use->constant))
                     : std::ranges::all_of(array != nullptr ? array->elements : construct->fields,
                                           [&](const ir::Expr* part) { return isStatic(*part); });
  isStatic_.emplace(&expr, answer);
  return answer;
}

Value Constants::borrow(Emitter& e, const ir::Expr& expr) {
  if (const auto* use = expr.as<ir::ConstantUse>()) {
    const ir::Expr& definition = definitionOf(use->constant);
    return isStatic(definition) ? borrow(e, definition)
                                : builtOnFirstUse(e, definition, use->constant);
  }
  if (isObjectLiteral(unit_, expr)) return valueOf(expr.type, {objectFor(expr)});
  return valueAt(expr.type, addressOf(expr));
}

std::optional<Constants::Table> Constants::tableOf(const ir::Expr& array) {
  if (const auto* use = array.as<ir::ConstantUse>()) return tableOf(definitionOf(use->constant));
  if (const auto* text = array.as<ir::Text>()) {
    Reg& table = tables_[&array];
    if (table == nullptr) table = bytes(text->bytes);
    return Table{table, text->bytes.size()};
  }
  const auto* literal = array.as<ir::ArrayLiteral>();
  if (literal == nullptr || literal->elements.empty() || !isStatic(array)) return std::nullopt;
  if (!tables_.contains(&array)) {
    const ir::Layout& element = unit_.shapes.of(literal->elements[0]->type).layout;
    Image image{std::string(literal->elements.size() * element.size, '\0')};
    writeElements(image, 0, *literal, element.size);
    tables_.emplace(&array, unit_.module.addGlobal("table", std::move(image), element.alignment,
                                                   Access::ReadOnly));
  }
  return Table{tables_.at(&array), literal->elements.size()};
}

Reg Constants::bytes(std::string_view text) {
  return unit_.module.addGlobal("bytes", {std::string(text)}, 1, Access::ReadOnly);
}

Reg Constants::once(std::string_view role, ir::TypeId type, const std::function<Reg()>& make) {
  if (const auto known = globals_.find({role, type}); known != globals_.end()) return known->second;
  return globals_.emplace(std::pair(role, type), make()).first->second;
}

void Constants::write(Image& image, std::uint64_t offset, const ir::Expr& expr) {
  const ir::Layout& layout = unit_.shapes.of(expr.type).layout;
  if (layout.size == 0) return;
  if (const auto* scalar = expr.as<ir::Scalar>()) {
    image.write(offset, layout.size, scalar->bits);
  } else if (const auto* use = expr.as<ir::ConstantUse>()) {
    write(image, offset, definitionOf(use->constant));
  } else if (isObjectLiteral(unit_, expr)) {
    image.pointers.push_back({offset, objectFor(expr)});
  } else if (layout.representation == ir::Representation::Boxed) {
    image.write(offset, layout.size, expr.as<ir::Construct>()->variant);
  } else {
    writeFields(image, offset, expr);
  }
}

void Constants::writeFields(Image& image, std::uint64_t offset, const ir::Expr& expr) {
  const Shape& shape = unit_.shapes.of(expr.type);
  const ir::Construct& construct = *expr.as<ir::Construct>();
  if (const auto tag = shape.tagFor(construct.variant)) {
    image.write(offset + shape.layout.tag.offset, shape.layout.tag.width, *tag);
  }
  const std::span<const ir::FieldLayout> fields = shape.layout.variants[construct.variant].fields;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    write(image, offset + fields[i].offset, *construct.fields[i]);
  }
}

void Constants::writeElements(Image& image, std::uint64_t first, const ir::ArrayLiteral& array,
                              std::uint64_t stride) {
  for (std::size_t i = 0; i < array.elements.size(); ++i)
    write(image, first + (i * stride), *array.elements[i]);
}

Reg Constants::newArray(const ir::Layout& element, std::uint64_t length,
                        const std::function<void(Image&, std::uint64_t)>& fill) {
  if (length == 0) {
    return unit_.module.externalGlobal("sprout_empty_array", sizeof(runtime::Array),
                                       Access::Writable);
  }
  const std::uint64_t first = runtime::elementsOffset(element.alignment);
  Image image = staticObject(first + (length * element.size));
  image.write(offsetof(runtime::Array, length), sizeof length, length);
  image.write(offsetof(runtime::Array, capacity), sizeof length, length);
  image.pointers.push_back({offsetof(runtime::Array, elements), nullptr, first});
  fill(image, first);
  return unit_.module.addGlobal("array", std::move(image),
                                std::max(element.alignment, alignof(runtime::Array)),
                                Access::Writable);
}

Reg Constants::objectFor(const ir::Expr& expr) {
  if (const auto* text = expr.as<ir::Text>()) {
    Reg& object = texts_[text->bytes];
    if (object != nullptr) return object;
    return object = newArray(unit_.shapes.of(ir::kU8).layout, text->bytes.size(),
                             [&](Image& image, std::uint64_t first) {
                               image.bytes.replace(first, text->bytes.size(), text->bytes);
                             });
  }
  if (const auto known = objects_.find(&expr); known != objects_.end()) return known->second;
  Reg object = nullptr;
  if (const auto* array = expr.as<ir::ArrayLiteral>()) {
    const ir::Layout& element =
        unit_.shapes.of(unit_.mono.program.types[expr.type].element()).layout;
    object = newArray(element, array->elements.size(), [&](Image& image, std::uint64_t first) {
      writeElements(image, first, *array, element.size);
    });
  } else {
    const CellSize size = cellSizeOf(unit_.shapes.of(expr.type), expr.as<ir::Construct>()->variant);
    Image image = staticObject(size.bytes);
    writeFields(image, 0, expr);
    object = unit_.module.addGlobal("cell", std::move(image), size.alignment, Access::Writable);
  }
  objects_.emplace(&expr, object);
  return object;
}

Reg Constants::addressOf(const ir::Expr& expr) {
  if (const auto known = addresses_.find(&expr); known != addresses_.end()) return known->second;
  const ir::Layout& layout = unit_.shapes.of(expr.type).layout;
  Image image{std::string(layout.size, '\0')};
  write(image, 0, expr);
  Reg global = unit_.module.addGlobal("constant", image, layout.alignment, Access::ReadOnly);
  addresses_.emplace(&expr, global);
  return global;
}

// The value is kept in a global, followed by a byte that says whether it is there yet.
Value Constants::builtOnFirstUse(Emitter& e, const ir::Expr& expr, ir::ConstantId constant) {
  const ir::Layout& layout = e.layout(expr.type);
  Reg& global = addresses_[&expr];
  if (global == nullptr) {
    global = unit_.module.addGlobal("constant", {std::string(layout.size + 1, '\0')},
                                    layout.alignment, unit_.privateAccess());
  }
  const Value value = valueAt(expr.type, global);
  Reg flag = e.offset(value.address, layout.size);
  const Callee builder = unit_.helper(fmt::format("build.constant.{}", constant.index), {},
                                      Inlining::Never, [this, &expr, value, flag](Emitter& inner) {
                                        initialise(inner, build(inner, expr), value.address);
                                        inner.store(inner.constant(Kind::I8, 1), flag);
                                        inner.leave({});
                                      });
  e.when(e.compare(LLVMIntEQ, e.load(Kind::I8, flag), e.constant(Kind::I8, 0)), Odds::Unlikely,
         [&] { e.call(builder, {}); });
  return value;
}

Value Constants::build(Emitter& e, const ir::Expr& expr) {
  if (expr.is<ir::ConstantUse>() || isStatic(expr)) return copy(e, borrow(e, expr));
  Value value;
  if (const auto* repeat = expr.as<ir::IntrinsicCall>()) {
    const Value element = build(e, *repeat->arguments[0]);
    Reg count = wordOf(e, build(e, *repeat->arguments[1]));
    value = ArrayView::repeat(e, expr.type, element, count, expr.span).value();
  } else if (const auto* literal = expr.as<ir::ArrayLiteral>()) {
    value = ArrayView::ofElements(e, expr.type, literal->elements.size(),
                                  [&](std::size_t i) { return build(e, *literal->elements[i]); });
  } else {
    const ir::Construct& record = *expr.as<ir::Construct>();
    std::vector<Value> fields;
    for (const ir::Expr* field : record.fields) fields.push_back(build(e, *field));
    const CellSize size = cellSizeOf(e.shape(expr.type), record.variant);
    if (size.bytes == 0) return construct(e, expr.type, record.variant, fields);
    value = construct(e, expr.type, record.variant, fields, allocate(e, size));
  }
  e.callRuntime("make_static", value.parts);
  return value;
}

}  // namespace sprout::codegen
