#pragma once

// Programs that were not generated have shapes and syntax that the generator never writes.

#include "difftest/support/text.h"

namespace sprout::difftest {

struct WrittenPrograms {
  Words editable;  // Short and valid, and they depend on nothing but their own text.
  Words donors;    // Those and others, whose expressions and statements may be spliced in.
};

// From cases, and from the `sprout` blocks of Markdown pages.
WrittenPrograms loadWrittenPrograms(const Words& cases, const Words& pages);

}  // namespace sprout::difftest
