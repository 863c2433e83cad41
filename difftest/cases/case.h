#pragma once

// A case is a program with its input and what is expected of it. docs/difftest.md gives the form.

#include <optional>
#include <string>
#include <vector>

#include "difftest/support/text.h"

namespace sprout::difftest {

struct Language {
  std::string extension = ".spr";
  std::string comment = "//";
  Words generate;  // The command that prints the program for `{seed}`; empty for Sprout.
  // Its programs need not end, so one that outlasts the time limit on the reference is no finding.
  bool discardTimeouts = false;

  bool isSprout() const { return extension == ".spr"; }
};

enum class DiagnosticLevel { Error, Warning };

// A diagnostic on one line: one that a `//~` comment asks for, or one that a compiler gave.
struct LineDiagnostic {
  DiagnosticLevel kind = DiagnosticLevel::Error;
  std::string file;  // From the case's folder.
  unsigned line = 0;
  std::string text;

  bool operator==(const LineDiagnostic&) const = default;
};

struct Case {
  std::string name;    // The path that selects it: its file, or the folder of its main file.
  std::string folder;  // Where it runs.
  std::string file;    // The bare name of its root file.

  Words arguments;
  Words flags;
  Words libraries;   // Root files of Sprout libraries, each after those that it uses.
  Words cLibraries;  // C files, each of which becomes a shared library.
  Words environment;
  double seconds = 10;
  bool checkLeaks = true;
  std::vector<int> statuses = {0};  // Any one of them is right.
  std::optional<std::string> knownFailure;
  std::vector<LineDiagnostic> markers;

  // Paths of the files beside it; empty where there is none.
  std::string stdinFile;
  std::string stdoutFile;
  std::string stderrFile;

  std::string sourcePath() const;
  // Where its file with this extension is, or would be.
  std::string companionPath(std::string_view extension) const;
  bool hasLibraries() const { return !libraries.empty() || !cLibraries.empty(); }
  bool allowsStatus(int status) const;
  bool hasMarker(DiagnosticLevel kind) const;
};

// Reads the case at `path`: a source file, or a folder with a main file.
Case loadCase(const std::string& path, const Language& language = {});

// The paths of all cases at or below `roots`, sorted, each once.
Words findCases(const Words& roots, const Language& language);

// Whether the glob matches the case's path or its last parts, with or without the extension.
bool matchesFilter(const std::string& name, const std::string& glob);

}  // namespace sprout::difftest
