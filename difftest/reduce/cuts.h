#pragma once

// The ways to shrink a program other than removing its pieces. Each function lists all of its
// cuts; whether one is valid, and keeps the failure, is found out by trying it.

#include <vector>

#include "difftest/reduce/document.h"
#include "difftest/reduce/edits.h"

namespace sprout::difftest {

// expression_cuts.cpp
// Replaces an expression or statement with something inside it.
std::vector<Cut> hoistingCuts(Document& document);
// Replaces a variable that is used once with its value.
std::vector<Cut> variableCuts(Document& document);
// Annotations, guards, `else` branches, `mut`, parts of format strings; `[]` for `[0]`.
std::vector<Cut> trimmingCuts(Document& document);

// item_cuts.cpp
// Puts the text of its file into `mod name;`, so that the result stands alone.
std::vector<Cut> moduleFileCuts(Document& document, const FileReader& readModule);
// Drops an item whose name appears nowhere else.
std::vector<Cut> unusedItemCuts(Document& document);
// Inlines a function that is called once.
std::vector<Cut> inliningCuts(Document& document);
// A parameter or a positional field is dropped, with its argument at every use.
std::vector<Cut> parameterCuts(Document& document);
// A generic function is fixed at the types of one call, and bounds and type parameters are dropped.
std::vector<Cut> genericCuts(Document& document);
// A type becomes `i64` wherever it is written.
std::vector<Cut> typeCuts(Document& document);

}  // namespace sprout::difftest
