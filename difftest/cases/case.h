#pragma once

// A case is a program with its input and what is expected of it. It is one source file, or a folder
// with a main file or a manifest. Comments at the top of the source (directives) and files beside
// it say the rest. docs/difftest.md gives the form.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "difftest/support/text.h"

namespace sprout::difftest {

// The parts of a run's result that must be the same on every engine.
struct ComparedParts {
  bool out = true;
  bool err = true;
  bool status = true;
  bool files = true;

  static constexpr std::string_view kChoices = "some of stdout, stderr, status and files";

  // Nothing if the list is empty or holds an unknown name.
  static std::optional<ComparedParts> named(const Words& names);
  Words names() const;
  bool operator==(const ComparedParts&) const = default;
};

// What a --config file says about all its cases. The defaults are Sprout's.
struct Language {
  std::string extension = ".spr";
  std::string comment = "//";
  std::string stdoutSuffix = ".stdout";
  std::string stderrSuffix = ".stderr";
  ComparedParts compared;
  Words engineNames;  // Those that a directive may name. If it is empty, any name is accepted.

  Words generate;  // The command that prints the program for `{seed}`. Empty for our generator.
  Words valid;     // The command that accepts only programs whose behaviour is defined.
  Words reduce;    // The command of a reducer. Empty for the default one.
  // Its programs need not end, so one that outlasts the time limit on the reference is no finding.
  bool discardTimeouts = false;

  bool isSprout() const { return extension == ".spr"; }
  std::string mainFile() const { return "main" + extension; }
  // Whether the path has the suffix of a case's input or expected output.
  bool isCompanionFile(const std::string& path) const;
};

inline constexpr std::string_view kStdinSuffix = ".stdin";

enum class DiagnosticLevel { Error, Warning };

// A diagnostic on one line: one that a `//~` marker asks for, or one that a compiler gave.
struct LineDiagnostic {
  DiagnosticLevel kind = DiagnosticLevel::Error;
  std::string file;  // From the case's folder.
  unsigned line = 0;
  std::string text;

  bool operator==(const LineDiagnostic&) const = default;
};

struct Case {
  std::string name;    // The path that selects it: its file, or the folder of its main file.
  std::string folder;  // Where its files are.
  std::string file;    // Its root file, from there.
  bool ownsFolder = false;
  bool isProject = false;
  bool isSprout = true;  // Sprout's exit statuses have their meanings.

  Words arguments;
  Words flags;
  Words libraries;   // Root files of Sprout libraries, each after those that it uses.
  Words cLibraries;  // C files, each of which becomes a shared library.
  Words environment;
  double seconds = 10;
  bool checkLeaks = true;
  std::vector<int> statuses = {0};  // Any one of them is right.
  ComparedParts compared;
  std::vector<LineDiagnostic> markers;

  // The reasons that `xfail`, `xfail(ENGINE)` and `skip(ENGINE)` give.
  std::optional<std::string> knownFailure;
  std::map<std::string, std::string> knownEngineFailures;
  std::map<std::string, std::string> skippedEngines;

  // Paths of the files beside it. Each is empty if there is no such file.
  std::string stdinFile;
  std::string stdoutFile;
  std::string stderrFile;

  std::string sourcePath() const;
  // Where its file with this suffix is, or would be.
  std::string companionPath(std::string_view suffix) const;
  bool hasLibraries() const { return !libraries.empty() || !cLibraries.empty(); }
  bool allowsStatus(int status) const;
  bool hasMarker(DiagnosticLevel kind) const;
  // Whether a file or an error marker says what an engine must print.
  bool hasExpectedOutput() const;
  // Whether `stderrFile` holds all that `sprout check` prints as it rejects the program.
  bool expectsErrorText() const;
  void dropExpectedFiles() { stdoutFile = stderrFile = ""; }
};

// Reads the case at `path`: a source file, or a folder with a main file or a manifest.
Case loadCase(const std::string& path, const Language& language = {});

// The paths of all cases at or below `roots`, sorted, each once. Refuses a file of expected output
// in those folders that no case would be checked against.
Words findCases(const Words& roots, const Language& language);

// Whether the glob matches the end of the case's path, with or without the extension, or a folder
// on that path.
bool matchesFilter(const std::string& name, const std::string& glob);

// The files that the case is known to read: its sources, the files that its directives name and
// those beside it. A file that the sources mention counts too, if its name is `suspect`.
Words inputsOf(const Case& subject, const Language& language, const std::string& suspect);

}  // namespace sprout::difftest
