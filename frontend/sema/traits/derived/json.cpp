#include <fmt/core.h>

#include "frontend/sema/traits/derived/members.h"

namespace sprout::sema {
namespace {

using ir::Expr;
using ir::KnownFunction;

// How the parts of one case stand in a document.
enum class JsonForm : std::uint8_t { Null, Transparent, Array, Object };

JsonForm jsonFormOf(const DerivedWriter& writer, const DerivedCase& which) {
  if (writer.isTuple()) return which.types.empty() ? JsonForm::Null : JsonForm::Array;
  switch (which.style) {
    case ir::FieldStyle::None: return JsonForm::Null;
    case ir::FieldStyle::Named: return JsonForm::Object;
    default: return which.types.size() == 1 ? JsonForm::Transparent : JsonForm::Array;
  }
}

// Positions of the variants of `json::Value`.
constexpr std::uint32_t kJsonNullVariant = 0;
constexpr std::uint32_t kJsonStrVariant = 3;
constexpr std::uint32_t kJsonArrayVariant = 4;

Expr* arrayOf(DerivedWriter& writer, ir::TypeId element, ir::Items<Expr*> elements) {
  return writer.make(writer.program.types.array(element), ir::ArrayLiteral{writer.list(elements)});
}

Expr* jsonObjectOf(DerivedWriter& writer, ir::Items<Expr*> members) {
  const ir::TypeId member[] = {writer.program.stringType(), writer.result};
  return writer.call(KnownFunction::JsonObject, {},
                     {arrayOf(writer, writer.program.types.tuple(member), members)});
}

Expr* partsToJson(DerivedWriter& writer, const DerivedCase& which, DerivedWriter::Parts parts) {
  for (Expr*& part : parts) part = writer.callMember("to_json", part->type, {part});
  switch (jsonFormOf(writer, which)) {
    case JsonForm::Null: return writer.construct(writer.result, kJsonNullVariant, {});
    case JsonForm::Transparent: return parts.front();
    case JsonForm::Array:
      return writer.construct(writer.result, kJsonArrayVariant,
                              {arrayOf(writer, writer.result, parts)});
    case JsonForm::Object: break;
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] = writer.tuple({writer.text(writer.fieldName(which, i)), parts[i]});
  }
  return jsonObjectOf(writer, parts);
}

// Names are identifiers, so they need no escapes.
void writePartsAsJson(DerivedWriter& writer, const DerivedCase& which,
                      const DerivedWriter::Parts& parts, DerivedText& text) {
  const JsonForm form = jsonFormOf(writer, which);
  constexpr std::string_view kOpening[] = {"null", "", "[", "{"};
  constexpr std::string_view kClosing[] = {"", "", "]", "}"};
  text.add(kOpening[static_cast<std::size_t>(form)]);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) text.add(",");
    if (form == JsonForm::Object) text.add(fmt::format("\"{}\":", writer.fieldName(which, i)));
    text.add("write_json", parts[i]);
  }
  text.add(kClosing[static_cast<std::size_t>(form)]);
}

Expr* readJsonAs(DerivedWriter& writer, ir::TypeId type, Expr* source) {
  return writer.call(writer.member("read_json"), {type, source->type}, {source});
}

// Reads one case from the document in `source`. It gives `Ok` of that case, or the first error.
class JsonCaseReader {
 public:
  JsonCaseReader(DerivedWriter& writer, const DerivedCase& which, ir::LocalId source)
      : writer_(writer),
        case_(which),
        form_(jsonFormOf(writer, which)),
        source_(source),
        done_(writer.label()) {}

  Expr* read() {
    if (form_ != JsonForm::Transparent) statements_.push_back(unwrap(checkShape()));
    std::vector<Expr*> parts;
    for (std::size_t i = 0; i < case_.types.size(); ++i) {
      const ir::LocalId part = writer_.temporary(case_.types[i]);
      statements_.push_back(writer_.let(part, unwrap(readPart(i))));
      parts.push_back(writer_.read(part));
    }
    Expr* value = writer_.construct(writer_.self, case_.variant, parts);
    return writer_.labelled(
        done_,
        writer_.block(statements_, writer_.construct(writer_.result, ir::kOkVariant, {value})));
  }

 private:
  Expr* checkShape() {
    Expr* value = writer_.read(source_);
    if (form_ == JsonForm::Null)
      return writer_.call(KnownFunction::ExpectNull, {value->type}, {value});
    if (form_ == JsonForm::Object)
      return writer_.call(KnownFunction::ExpectObject, {value->type}, {value});
    return writer_.call(KnownFunction::ExpectArray, {value->type},
                        {value, writer_.integer(std::ssize(case_.types))});
  }

  Expr* readPart(std::size_t position) {
    const ir::TypeId type = case_.types[position];
    Expr* value = writer_.read(source_);
    if (form_ == JsonForm::Transparent) return readJsonAs(writer_, type, value);
    if (form_ == JsonForm::Array) {
      return writer_.call(KnownFunction::ReadElement, {type, value->type},
                          {value, writer_.integer(position)});
    }
    return writer_.call(KnownFunction::ReadField, {type, value->type},
                        {value, writer_.text(writer_.fieldName(case_, position))});
  }

  // `attempt?`, which leaves only this case.
  Expr* unwrap(Expr* attempt) {
    const ir::TypeId type = writer_.program.types[attempt->type].arguments.front();
    const ir::LocalId value = writer_.temporary(type);
    const ir::LocalId error = writer_.temporary(writer_.program.stringType());
    Expr* failure = writer_.construct(writer_.result, ir::kErrVariant, {writer_.read(error)});
    return writer_.match(
        attempt,
        {{.pattern = writer_.variant(attempt->type, ir::kOkVariant, {writer_.binding(value)}),
          .body = writer_.read(value)},
         {.pattern = writer_.variant(attempt->type, ir::kErrVariant, {writer_.binding(error)}),
          .body = writer_.make(type, ir::Break{done_, failure})}});
  }

  DerivedWriter& writer_;
  const DerivedCase& case_;
  JsonForm form_;
  ir::LocalId source_;
  ir::LabelId done_;
  std::vector<Expr*> statements_;
};

// An arm for the (name, whether it has a payload, payload) that SplitVariant gives.
ir::Arm variantFromJson(DerivedWriter& writer, const DerivedCase& which, ir::TypeId split) {
  const ir::TypeList types = writer.program.types[split].arguments;
  const ir::LocalId payload = writer.temporary(types[2]);
  ir::Pattern* hasPayload = which.style == ir::FieldStyle::None
                                ? writer.wildcard(ir::kBool)
                                : writer.pattern(ir::kBool, ir::RangePattern{1, 1});
  ir::Pattern* name = writer.pattern(types[0], ir::TextPattern{which.name});
  Expr* attempt = JsonCaseReader(writer, which, payload).read();
  return {.pattern = writer.variant(split, 0, {name, hasPayload, writer.binding(payload)}),
          .body = writer.call(KnownFunction::WithinField, {writer.self},
                              {attempt, writer.text(which.name)})};
}

}  // namespace

Expr* deriveToJson(DerivedWriter& writer) {
  return writer.forCaseOfSelf([&](const DerivedCase& which, const DerivedWriter::Parts& parts) {
    if (!writer.isEnum()) return partsToJson(writer, which, parts);
    Expr* name = writer.text(which.name);
    if (which.style == ir::FieldStyle::None) {
      return writer.construct(writer.result, kJsonStrVariant, {name});
    }
    return jsonObjectOf(writer, {writer.tuple({name, partsToJson(writer, which, parts)})});
  });
}

Expr* deriveWriteJson(DerivedWriter& writer) {
  return writer.forCaseOfSelf([&](const DerivedCase& which, const DerivedWriter::Parts& parts) {
    DerivedText text(writer);
    if (!writer.isEnum()) {
      writePartsAsJson(writer, which, parts, text);
    } else if (which.style == ir::FieldStyle::None) {
      text.add(fmt::format("\"{}\"", which.name));
    } else {
      text.add(fmt::format("{{\"{}\":", which.name));
      writePartsAsJson(writer, which, parts, text);
      text.add("}");
    }
    return text.finish();
  });
}

Expr* deriveFromJson(DerivedWriter& writer) {
  return readJsonAs(writer, writer.self, writer.parameter(0));
}

Expr* deriveReadJson(DerivedWriter& writer) {
  Expr* value = writer.parameter(0);
  if (!writer.isEnum()) {
    return JsonCaseReader(writer, writer.cases().front(), value->as<ir::Read>()->local).read();
  }
  Expr* split = writer.call(KnownFunction::SplitVariant, {value->type}, {value});
  std::vector<ir::Arm> arms;
  for (const DerivedCase& which : writer.cases()) {
    arms.push_back(variantFromJson(writer, which, split->type));
  }
  const Symbol name = writer.program.data[writer.program.types[writer.self].data()].name;
  Expr* message =
      writer.text(fmt::format("expected a variant of {}", writer.program.symbols.text(name)));
  arms.push_back({.pattern = writer.wildcard(split->type),
                  .body = writer.construct(writer.result, ir::kErrVariant, {message})});
  return writer.match(split, arms);
}

}  // namespace sprout::sema
