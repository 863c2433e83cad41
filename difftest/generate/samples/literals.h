#pragma once

// Scalars, and how they are written.

#include "difftest/generate/model/generator.h"

namespace sprout::difftest::generate {

// Whether the context fixes the type. If not, the expression must: `5u8`, `Option::<u8>::None`.
enum class Typing : bool { Own, FromContext };

struct Want {
  Type type;
  Typing typing = Typing::Own;
};
inline Want expected(Type type) { return {std::move(type), Typing::FromContext}; }

__extension__ using Integer = __int128;
int widthOf(const Type& type);
Integer minimumOf(const Type& type);
Integer maximumOf(const Type& type);
Integer chooseInteger(Generator& g, const Type& type);
Integer chooseEdge(Generator& g, const Type& type);
Code decimal(Integer value);
Code integerLiteral(Integer value, const Want& want);
Code scalarLiteral(Generator& g, const Want& want);

Type anyIntegerType(Generator& g);
Type anyFloatType(Generator& g);

}  // namespace sprout::difftest::generate
