#pragma once

// Each of these gives the body of one derived member, in size proportional to the type's
// definition.

#include "frontend/sema/traits/derived/writer.h"

namespace sprout::sema {

ir::Expr* deriveShow(DerivedWriter& writer);
ir::Expr* deriveWrite(DerivedWriter& writer);

ir::Expr* deriveEq(DerivedWriter& writer);
ir::Expr* deriveCmp(DerivedWriter& writer);
// One of `< <= > >=`, with the result and the calls of parts' `cmp` that `cmp` itself would give.
ir::Expr* deriveOrder(DerivedWriter& writer, ir::BinaryOp op);
// The hint that sorting goes by; see runtime/std/compare.spr.
ir::Expr* deriveHasRank(DerivedWriter& writer);
ir::Expr* deriveRank(DerivedWriter& writer);
ir::Expr* deriveHash(DerivedWriter& writer);
ir::Expr* deriveSeededHash(DerivedWriter& writer);

ir::Expr* deriveDefault(DerivedWriter& writer);
ir::Expr* deriveArbitrary(DerivedWriter& writer);

ir::Expr* deriveToJson(DerivedWriter& writer);
ir::Expr* deriveWriteJson(DerivedWriter& writer);
ir::Expr* deriveFromJson(DerivedWriter& writer);
ir::Expr* deriveReadJson(DerivedWriter& writer);

}  // namespace sprout::sema
