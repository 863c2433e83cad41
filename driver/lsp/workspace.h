#pragma once

// The files that the editor has open, and the programs that they belong to. An open file's text
// comes from the editor, and any other's from the disk.
//
// A program is a root file, the modules that it brings in, and the libraries of its project.
// Several roots may share a module, so
// a file may belong to several programs, and mean something else in each.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/lsp/query/mentions.h"
#include "driver/project/project.h"

namespace sprout::driver::lsp {

// What is known about one program, until a file changes.
class Program {
 public:
  explicit Program(query::Project project) : analysis(std::move(project)) {}

  const query::Mentions& mentions() { return mentions_ ? *mentions_ : mentions_.emplace(analysis); }

  query::Analysis analysis;

 private:
  std::optional<query::Mentions> mentions_;
};

struct ProgramMention {
  Program* program;
  const query::Mention* mention;
};

class Workspace {
 public:
  explicit Workspace(Invocation settings) : settings_(std::move(settings)) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  void setFolder(std::string folder) { folder_ = std::move(folder); }
  void open(const std::string& uri, std::string text);
  void close(const std::string& path);
  // For the caller to change. Null if the file is not open.
  std::string* edit(const std::string& path);
  // A file on the disk may have changed, and with it the root of any file.
  void forgetDisk();

  // The programs that bring this file in through `mod`, or else the one whose root it is. Those
  // with an open root come first.
  std::vector<Program*> programsWith(const std::string& path);
  // Those of all open files, each once.
  std::vector<Program*> openPrograms();
  // With those of the project in the editor's folder.
  std::vector<Program*> allPrograms();
  // A name in a shared module has a meaning in each program, and they can only change together.
  // Returns one mention of each meaning that is tied to `start` in this way, `start` first.
  std::vector<ProgramMention> linkedMentions(ProgramMention start);

  // Whether it belongs to a git dependency, and so is not the user's to change.
  bool isFetched(const std::string& path) const;
  bool isOpen(const std::string& path) const { return documents_.contains(path); }
  // As the editor spells it, if the file is open.
  std::string uriOf(const std::string& path) const;

 private:
  struct Document {
    std::string uri;
    std::string text;
  };

  FileContents read(const std::string& path) const;
  void forgetProgramsWith(const std::string& path);
  const Project& projectIn(const std::string& folder);
  Program& programAt(const std::string& root);
  std::vector<std::string> findRoots(const std::string& path);
  std::vector<std::string> sourcesIn(const std::string& folder) const;

  Invocation settings_;
  std::string folder_;
  std::map<std::string, Project> projects_;  // By folder.
  std::map<std::string, Document> documents_;
  std::map<std::string, std::vector<std::string>> roots_;
  std::map<std::string, std::unique_ptr<Program>> programs_;  // By root.
};

}  // namespace sprout::driver::lsp
