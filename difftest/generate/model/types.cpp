#include "difftest/generate/model/types.h"

#include <algorithm>
#include <cctype>
#include <deque>

#include "difftest/generate/model/code.h"
#include "frontend/base/support/internal_error.h"

namespace sprout::difftest::generate {
namespace {

constexpr Bounds kGrowing = kStructural & ~kFixedSize;
constexpr Bounds kUnseen = kNoFunction | kNoRecursion;

// Once the letters are used up, the first takes a number.
std::string letterName(char first, char last, std::size_t index) {
  if (std::cmp_greater(index, last - first)) return first + std::to_string(index);
  return {static_cast<char>(first + index)};
}

std::vector<Code> namesOf(const Types& types) {
  std::vector<Code> names;
  for (const Type& type : types) names.push_back(type->name);
  return names;
}

// The bounds that a letter carries in a template.
Bounds boundsOfLetter(char letter) {
  switch (letter) {
    case 'S': return kShow;
    case 'E': return kEq;
    case 'O': return kOrd | kEq;
    case 'K': return kHash | kEq | kShow;
    case 'J': return kJson;
    case 'P': return kPlain | kDerived;
    case 'C': return kFixedSize;
    case 'N':
    case 'M': return kNumber;
    case 'I':
    case 'X': return kInteger;
    case 'Z': return kInteger | kSigned;
    case 'F': return kFloat;
    case 'A': return kAdd;
    case 'B': return kMul;
    case 'G': return kNeg;
    default: return 0;
  }
}

std::deque<Data> describeLibraryTypes() {
  const Type t = parameterType("T", 0);
  const Type u = parameterType("U", 0);
  const auto with = [](const char* name, const Type& field) {
    return Variant{name, name, FieldStyle::Positional, {field}};
  };
  const auto ordering = [](const char* name) { return Variant{cat({"Ordering::", name}), name}; };
  return {
      {"Option", {t}, true, false, {{"None", "None"}, with("Some", t)}},
      {"Result", {t, u}, true, false, {with("Ok", t), with("Err", u)}},
      {"Ordering", {}, true, false, {ordering("Less"), ordering("Equal"), ordering("Greater")}},
      {"Reverse",
       {t},
       false,
       false,
       {with("Reverse", t)},
       kStructural & ~(kPlain | kKnown | kJson)},
      {.path = "Map", .bounds = kUnseen | kShow | kEq},
      {.path = "Set", .bounds = kUnseen | kShow | kEq | kJson},
      {.path = "Deque", .bounds = kUnseen | kShow | kEq},
      {.path = "BinaryHeap", .bounds = kUnseen},
      {.path = "Cell", .bounds = kUnseen},
      {.path = "Range", .bounds = kUnseen},
  };
}

Type simpleType(std::string_view name) {
  const auto simple = [&](Kind kind, Bounds bounds) {
    return Type({.kind = kind, .name = std::string(name), .bounds = bounds});
  };
  if (name.size() == 1) return parameterType(std::string(name), boundsOfLetter(name[0]));
  if (name == "bool") return simple(Kind::Bool, kStructural);
  if (name == "char") return simple(Kind::Char, kStructural);
  if (name == "String") return simple(Kind::String, kGrowing);
  if (name[0] == 'f') {
    return simple(Kind::Float, (kStructural & ~(kHash | kPlain)) | kNumber | kFloat | kOperators);
  }
  // Only i64 has room for arithmetic on values that nobody has looked at.
  return simple(Kind::Integer, kStructural | kNumber | kInteger | (name[0] == 'i' ? kSigned : 0) |
                                   (name == "i64" ? kAdd | kNeg : 0));
}

class TypeParser {
 public:
  explicit TypeParser(std::string_view text) : rest_(text) {}

  Type type() {
    if (accept("&mut ")) return lentType(type());
    if (accept("[")) return arrayType(listUntil("]").front());
    if (accept("(")) return tupleType(listUntil(")"));
    if (accept("fn(")) {
      Types parameters = listUntil(")");
      return functionType(std::move(parameters), accept(" -> ") ? type() : tupleType({}));
    }
    const auto* end = std::ranges::find_if(rest_, [](char c) { return std::isalnum(c) == 0; });
    const std::string_view name(rest_.begin(), end);
    if (!accept(name) || name.empty()) internalError("no type at `{}`", rest_);
    static const std::deque<Data> kLibrary = describeLibraryTypes();
    const auto data = std::ranges::find(kLibrary, name, &Data::path);
    if (data == kLibrary.end()) return simpleType(name);
    return dataType(*data, accept("<") ? listUntil(">") : Types{});
  }

 private:
  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  Types listUntil(std::string_view close) {
    Types types;
    while (!accept(close)) {
      types.push_back(type());
      accept(", ");
    }
    return types;
  }

  std::string_view rest_;
};

}  // namespace

Type::Type(TypeNode node) {
  for (const Type& argument : node.arguments) node.hasParameter |= argument->hasParameter;
  node_ = std::make_shared<const TypeNode>(std::move(node));
}

bool Type::operator==(const Type& other) const {
  return node_ == other.node_ || (node_ && other.node_ && node_->name == other->name);
}

std::string Variant::fieldName(std::size_t index) const {
  if (style != FieldStyle::Named) return std::to_string(index);
  return letterName('a', 'z', index);
}

std::string variantName(std::size_t index) { return letterName('A', 'Z', index); }
std::string parameterName(std::size_t index) { return letterName('T', 'Z', index); }

Code withFields(const Variant& variant, std::string_view path, std::vector<Code> fields) {
  if (variant.style == FieldStyle::None) return Code(path);
  if (path.empty()) return tupleOf(fields);
  if (variant.style == FieldStyle::Positional) return cat({path, "(", commaList(fields), ")"});
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i] = cat({variant.fieldName(i), ": ", fields[i]});
  }
  return cat({path, " { ", commaList(fields), " }"});
}

Type tupleType(Types fields) {
  return Type({Kind::Tuple, tupleOf(namesOf(fields)), std::move(fields), nullptr, kStructural});
}

Type arrayType(Type element) {
  return Type(
      {Kind::Array, cat({"[", element->name, "]"}), {std::move(element)}, nullptr, kGrowing});
}

Type functionType(Types parameters, Type result) {
  Code name = cat({"fn(", commaList(namesOf(parameters)), ")"});
  if (result->name != "()") name += " -> " + result->name;
  parameters.push_back(std::move(result));
  return Type({Kind::Function, std::move(name), std::move(parameters), nullptr, kNoRecursion});
}

Type lentType(Type target) {
  return Type({Kind::Lent, "&mut " + target->name, {std::move(target)}, nullptr, kStructural});
}

Type dataType(const Data& data, Types arguments) {
  Code name = data.path;
  if (!arguments.empty()) name += cat({"<", commaList(namesOf(arguments)), ">"});
  const Kind kind = data.isOwn || !data.variants.empty() ? Kind::Data : Kind::Opaque;
  return Type({kind, std::move(name), std::move(arguments), &data});
}

Type parameterType(std::string name, Bounds bounds) {
  return Type({Kind::Parameter, std::move(name), {}, nullptr, bounds, true});
}

Type withArguments(const Type& type, Types arguments) {
  if (type->data != nullptr) return dataType(*type->data, std::move(arguments));
  if (type->kind == Kind::Tuple) return tupleType(std::move(arguments));
  if (type->kind == Kind::Array) return arrayType(arguments.front());
  if (type->kind == Kind::Lent) return lentType(arguments.front());
  Type result = arguments.back();
  arguments.pop_back();
  return functionType(std::move(arguments), std::move(result));
}

Type parseType(std::string_view text) { return TypeParser(text).type(); }

Bounds boundsOf(const Type& type) {
  if (type->kind == Kind::Parameter) return type->bounds | kUnseen;
  Bounds bounds = type->data != nullptr ? type->data->bounds : type->bounds;
  for (const Type& argument : type->arguments) bounds &= boundsOf(argument);
  return bounds;
}

bool mentions(const Type& type, const Type& part) {
  return type == part || std::ranges::any_of(type->arguments, [&](const Type& argument) {
           return mentions(argument, part);
         });
}

void collectParameters(const Type& type, Types& found) {
  if (type->kind == Kind::Parameter && std::ranges::count(found, type) == 0) found.push_back(type);
  for (const Type& argument : type->arguments) collectParameters(argument, found);
}

Type lookUp(const Bindings& bindings, const Type& type) {
  const auto binding = std::ranges::find(bindings, type, &Bindings::value_type::first);
  return binding == bindings.end() ? Type() : binding->second;
}

Type substitute(const Type& type, const Bindings& bindings) {
  if (Type bound = lookUp(bindings, type)) return bound;
  if (type->arguments.empty()) return type;
  Types arguments;
  for (const Type& argument : type->arguments) arguments.push_back(substitute(argument, bindings));
  return withArguments(type, std::move(arguments));
}

bool matchType(const Type& pattern, const Type& type, Bindings& bindings) {
  if (!pattern->hasParameter) return pattern == type;
  if (pattern->kind == Kind::Parameter) {
    if (const Type bound = lookUp(bindings, pattern)) return bound == type;
    if (type->kind == Kind::Lent || !has(type, pattern->bounds & ~kOwnTraits)) return false;
    bindings.emplace_back(pattern, type);
    return true;
  }
  return pattern->kind == type->kind && pattern->data == type->data &&
         std::ranges::equal(pattern->arguments, type->arguments, [&](const Type& a, const Type& b) {
           return matchType(a, b, bindings);
         });
}

std::vector<Variant> variantsOf(const Type& type) {
  if (type->kind == Kind::Tuple) return {{"", "", FieldStyle::Positional, type->arguments}};
  if (type->kind != Kind::Data) return {};
  std::vector<Variant> variants = type->data->variants;
  if (type->arguments.empty()) return variants;
  Bindings bindings;
  for (std::size_t i = 0; i < type->arguments.size(); ++i) {
    bindings.emplace_back(type->data->generics[i], type->arguments[i]);
  }
  for (Variant& variant : variants) {
    for (Type& field : variant.fields) field = substitute(field, bindings);
  }
  return variants;
}

}  // namespace sprout::difftest::generate
