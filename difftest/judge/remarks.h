#pragma once

#include <vector>

#include "difftest/cases/case.h"
#include "difftest/process/output.h"

namespace sprout::difftest {

// The lines of the form `FILE:LINE:COLUMN: error: TEXT` (or `warning`) in a compiler's output.
std::vector<Remark> remarksIn(const Output& diagnostics, RemarkKind kind);

// One sentence for each marker that no remark meets, and each remark on a line without a marker.
Words compareWithMarkers(const std::vector<Remark>& remarks, const Case& subject, RemarkKind kind);

}  // namespace sprout::difftest
