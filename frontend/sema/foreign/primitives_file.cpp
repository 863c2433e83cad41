#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "frontend/sema/foreign/primitive_extension.h"

namespace sprout {
namespace {

using Json = nlohmann::json;

PrimitiveExtension parseEntry(const Json& entry, std::size_t position) {
  const bool isNamed = entry.is_object() && entry.contains("name") && entry["name"].is_string();
  if (!isNamed)
    throw BadPrimitive(
        fmt::format("entry {}: it must be an object with a string `name`", position + 1));
  PrimitiveExtension primitive{.name = entry["name"]};
  const auto require = [&](bool holds, std::string_view key, std::string_view complaint) {
    if (!holds) throw BadPrimitive(fmt::format("`{}`: `{}` {}", primitive.name, key, complaint));
  };
  for (const auto& item : entry.items()) {
    const std::string& key = item.key();
    const Json& value = item.value();
    if (key == "size" || key == "align") {
      require(value.is_number_unsigned() || value.is_null(), key,
              "must be a whole number from 0 up, or null");
      if (!value.is_null())
        (key == "size" ? primitive.size : primitive.align) = value.get<std::uint64_t>();
    } else if (key == "is_copy" || key == "allow_zst") {
      require(value.is_boolean(), key, "must be true or false");
      (key == "is_copy" ? primitive.isCopy : primitive.allowZst) = value;
    } else if (key == "on_drop") {
      require(value.is_null() || (value.is_string() && !value.get<std::string>().empty()), key,
              "must be the name of a C function");
      if (value.is_string()) primitive.onDrop = value;
    } else {
      require(key == "name", key,
              "is unknown; the keys are name, size, align, is_copy, allow_zst and on_drop");
    }
  }
  for (const char* key : {"size", "is_copy"}) require(entry.contains(key), key, "is missing");
  return primitive;
}

}  // namespace

std::vector<PrimitiveExtension> parsePrimitives(std::string_view json) {
  Json document;
  try {
    document = Json::parse(json);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw BadPrimitive(fmt::format("not valid JSON: {}", message.substr(message.find("] ") + 2)));
  }
  if (!document.is_object() || !document.contains("primitives") ||
      !document["primitives"].is_array()) {
    throw BadPrimitive("it must be an object whose `primitives` is an array");
  }
  for (const auto& item : document.items()) {
    if (item.key() != "primitives")
      throw BadPrimitive(fmt::format("`{}` is unknown; the only key is `primitives`", item.key()));
  }
  std::vector<PrimitiveExtension> primitives;
  for (const Json& entry : document["primitives"])
    primitives.push_back(parseEntry(entry, primitives.size()));
  return primitives;
}

}  // namespace sprout
