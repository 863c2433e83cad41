#pragma once

// Checks a lowered body against the rules for move-only types: using a value moves it, it is not
// used again until it is assigned, and it never goes where it could be copied.
//
// The engines know nothing of this. To them a move-only value is an ordinary one that happens to be
// used only once.

#include <functional>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/program.h"

namespace sprout::sema {

// Whether a trait's default method is right for a `Self` that is move-only.
using DefaultMethodTest = std::function<bool(ir::FunctionId)>;

// A stored body has passed the rules of the release that wrote it, and must go on opening.
enum class BodyOrigin : bool { Source, Library };

// `scope` says which of the body's type parameters may be move-only.
void checkMoves(ir::Program& program, const ir::Body& body, ir::Generics scope, BodyOrigin origin,
                const DefaultMethodTest& suitsMoveOnly, Diagnostics& diagnostics);

// Whether a match takes its subject apart, or only looks at a place that it cannot move out of.
bool consumesSubject(const ir::Body& body, const ir::Expr& subject);

}  // namespace sprout::sema
