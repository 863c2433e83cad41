#pragma once

#include <span>

#include <nlohmann/json_fwd.hpp>

#include "frontend/sema/library/libraries.h"
#include "frontend/sema/library/schema.h"

namespace sprout::sema {

// What is left to do once a library's definitions stand in the program's tables.
struct ReadMetadata {
  DefinitionLists definitions;
  std::span<const schema::Export> exports;
  std::span<const schema::StoredBody> bodies;
};

// Throws some std::exception at anything that is not of the schema, or refers to nothing.
ReadMetadata readMetadata(Items& items, const nlohmann::json& metadata,
                          std::span<const Library* const> dependencies);

// A stored text as the bytes that it stands for.
std::string bytesOf(const nlohmann::json& text);

}  // namespace sprout::sema
