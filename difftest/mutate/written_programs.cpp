#include "difftest/mutate/written_programs.h"

#include "difftest/cases/case.h"
#include "difftest/mutate/token_edits.h"
#include "difftest/support/files.h"

namespace sprout::difftest {
namespace {

constexpr std::size_t kLongestToEdit = 4000;
constexpr std::size_t kLongestDonor = 20'000;

// A finding gets directives of its own, which must come first.
std::string withoutHeader(std::string source) {
  while (source.starts_with("//"))
    source.erase(0, std::min(source.find('\n'), source.size() - 1) + 1);
  return source;
}

void add(WrittenPrograms& programs, const std::string& source, bool needsNothing) {
  if (source.size() > kLongestDonor || source.find("//~") != std::string::npos) return;
  programs.donors.push_back(withoutHeader(source));
  if (needsNothing && source.size() <= kLongestToEdit && !reachesOutside(source))
    programs.editable.push_back(programs.donors.back());
}

void addCase(WrittenPrograms& programs, const std::string& path) {
  const Case subject = loadCase(path);
  add(programs, readFile(subject.sourcePath()),
      subject.name.ends_with(".spr") && subject.flags.empty() && subject.arguments.empty() &&
          subject.environment.empty() && subject.checkLeaks && !subject.knownFailure);
}

void addExamples(WrittenPrograms& programs, const std::string& page) {
  const std::string text = readFile(page);
  for (const std::string_view block : split(text, "```")) {
    if (block.starts_with("sprout\n") || block.starts_with("sprout\r\n"))
      add(programs, std::string(block.substr(block.find('\n') + 1)), true);
  }
}

}  // namespace

WrittenPrograms loadWrittenPrograms(const Words& cases, const Words& pages) {
  WrittenPrograms programs;
  for (const std::string& path : cases) addCase(programs, path);
  for (const std::string& page : pages) addExamples(programs, page);
  return programs;
}

}  // namespace sprout::difftest
