#include "interp/values/statics.h"

#include <algorithm>

#include "interp/values/counting.h"
#include "interp/values/variants.h"

namespace sprout::interp {
namespace {

Word madeStatic(void* object) {
  runtime::sprout_make_static(static_cast<runtime::Object*>(object));
  return toWord(object);
}

}  // namespace

const std::byte* Statics::valueOf(const ir::Expr& expr) {
  if (const auto* use = expr.as<ir::ConstantUse>()) return constant(use->constant);
  const std::size_t words = std::max<std::size_t>(wordsIn(layouts_.of(expr.type).size), 1);
  std::byte* bytes = std::as_writable_bytes(arena_.list<Word>(words)).data();
  write(expr, bytes);
  return bytes;
}

const std::byte* Statics::constant(ir::ConstantId id) {
  if (constants_.grownTo(id) == nullptr) {
    const std::byte* value = valueOf(*program_.constants[id].value);
    constants_[id] = value;
  }
  return constants_[id];
}

Word Statics::closure(const Contents& code, runtime::Site site) {
  return toWord(arena_.make(ClosureHeader{runtime::kStaticCount, site, &code}));
}

void Statics::write(const ir::Expr& expr, std::byte* out) {
  const ir::Layout& layout = layouts_.of(expr.type);
  if (const auto* scalar = expr.as<ir::Scalar>()) {
    store(out, scalar->bits, layout.size);
  } else if (const auto* literal = expr.as<ir::Text>()) {
    store(out, text(literal->bytes));
  } else if (const auto* use = expr.as<ir::ConstantUse>()) {
    std::memcpy(out, constant(use->constant), layout.size);
  } else if (const auto* construct = expr.as<ir::Construct>()) {
    writeVariant(layout, *construct, out);
  } else {
    store(out, array(expr));
  }
}

void Statics::writeVariant(const ir::Layout& layout, const ir::Construct& construct,
                           std::byte* out) {
  const ir::VariantLayout& variant = layout.variants[construct.variant];
  std::byte* fields = out;
  if (isBoxed(layout)) {
    if (variant.cellSize == 0) return store(out, construct.variant);
    fields = static_cast<std::byte*>(runtime::allocate(variant.cellSize));
    store(fields, 1);
    store(out, madeStatic(fields));
  }
  if (const std::optional<Word> tag = tagOf(layout, construct.variant)) {
    store(fields + layout.tag.offset, *tag, layout.tag.width);
  }
  for (std::size_t i = 0; i < construct.fields.size(); ++i) {
    write(*construct.fields[i], fields + variant.fields[i].offset);
  }
}

Word Statics::text(std::string_view bytes) {
  if (const auto known = texts_.find(bytes); known != texts_.end()) return known->second;
  const Witness& byte = witnesses_.of(ir::kU8);
  runtime::Array* array = runtime::sprout_array_new(&byte, std::ssize(bytes));
  array->length = std::ssize(bytes);
  std::ranges::copy(std::as_bytes(std::span(bytes)), elementAt(toWord(array), 0, byte));
  return texts_[bytes] = madeStatic(array);
}

// `expr` is an ArrayLiteral or a Repeat.
Word Statics::array(const ir::Expr& expr) {
  const Witness& element = witnesses_.of(program_.types[expr.type].element());
  if (const auto* repeat = expr.as<ir::IntrinsicCall>()) {
    const auto count = static_cast<std::int64_t>(load(valueOf(*repeat->arguments[1])));
    const std::byte* value = valueOf(*repeat->arguments[0]);
    return madeStatic(runtime::sprout_array_repeat(&element, value, count, expr.span.begin));
  }
  const ir::ExprList elements = expr.as<ir::ArrayLiteral>()->elements;
  if (elements.empty()) return toWord(&runtime::sprout_empty_array);
  runtime::Array* array = runtime::sprout_array_new(&element, std::ssize(elements));
  for (const ir::Expr* item : elements) {
    write(*item, elementAt(toWord(array), array->length++, element));
  }
  return madeStatic(array);
}

}  // namespace sprout::interp
