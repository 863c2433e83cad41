#pragma once

#include <vector>

#include "difftest/cases/case.h"
#include "difftest/support/process.h"

namespace sprout::difftest {

// The lines of the form `FILE:LINE:COLUMN: error: TEXT` (or `warning`) in a compiler's output.
std::vector<LineDiagnostic> diagnosticsIn(const Output& output, DiagnosticLevel kind);

// One sentence for each marker that no diagnostic meets, and each diagnostic on a line without a
// marker.
Words compareWithMarkers(const std::vector<LineDiagnostic>& diagnostics, const Case& subject,
                         DiagnosticLevel kind);

}  // namespace sprout::difftest
