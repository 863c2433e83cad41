#include "runtime/process/copy_report.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <span>
#include <string_view>
#include <utility>

#include "runtime/process/engine.h"
#include "runtime/process/output.h"
#include "runtime/process/report.h"
#include "runtime/process/turns.h"

namespace sprout::runtime {
namespace {

constexpr std::size_t kReportedPositions = 10;

struct CopyTotal {
  Position position;
  std::uint64_t bytes;
  std::uint64_t copies;
};

Site copySite = 0;
std::span<CopyTotal> copyTotals;

// The instances of a generic function may each have their own site for one position.
CopyTotal& totalAt(const Position& position) {
  const auto found = std::ranges::find_if(copyTotals, [&](const CopyTotal& total) {
    return total.position.line == position.line && total.position.column == position.column &&
           std::strcmp(total.position.file, position.file) == 0;
  });
  if (found != copyTotals.end()) return *found;
  const std::size_t count = copyTotals.size() + 1;
  void* grown = reallocarray(copyTotals.data(), count, sizeof(CopyTotal));
  if (grown == nullptr) sprout_out_of_memory();
  copyTotals = {static_cast<CopyTotal*>(grown), count};
  return copyTotals.back() = {position, 0, 0};
}

void addCopy(std::size_t bytes) {
  if (bytes == 0) return;
  CopyTotal& total = totalAt(runningEngine->locate(runningEngine->context, copySite));
  total.bytes += bytes;
  ++total.copies;
}

void writeColumn(std::string_view text) {
  constexpr std::string_view kPadding = "              ";
  writeError(kPadding.substr(std::min(text.size(), kPadding.size() - 1)));
  writeError(text);
}

void writeCopyReport() {
  if (copyTotals.empty()) return writeError("no write had to copy\n");
  writeColumn("bytes copied");
  writeColumn("copies");
  writeError("  at\n");
  const std::span largest = copyTotals.first(std::min(copyTotals.size(), kReportedPositions));
  std::ranges::partial_sort(copyTotals, largest.end(), std::ranges::greater(), &CopyTotal::bytes);
  for (const auto& [position, bytes, copies] : largest) {
    writeColumn(Decimal(bytes));
    writeColumn(Decimal(copies));
    const Decimal line(position.line);
    const Decimal column(position.column);
    for (const std::string_view piece : Pieces{"  ", position.file, ":", line, ":", column, "\n"})
      writeError(piece);
  }
}

}  // namespace

Site sprout_swap_copy_site(Site site) {
  awaitTurn();
  countCopy = addCopy;
  reportCopies = writeCopyReport;
  return std::exchange(copySite, site);
}

}  // namespace sprout::runtime
