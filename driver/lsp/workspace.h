#pragma once

// The files that the editor has open, and the programs that they belong to. An open file's text
// comes from the editor, and any other's from the disk.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/lsp/query/mentions.h"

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

class Workspace {
 public:
  // Its root and its way of reading files are left for the workspace to fill in.
  explicit Workspace(query::Project settings);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  void open(const std::string& uri, std::string text);
  void close(const std::string& path);
  // For the caller to change. Null if the file is not open.
  std::string* edit(const std::string& path);
  // A file on the disk may have changed, and with it the root of any file.
  void forgetDisk();

  // The program whose root file is this one or, through `mod`, brings it in.
  Program& programOf(const std::string& path);
  // Those of all open files, each once.
  std::vector<Program*> programs();
  // As the editor spells it, if the file is open.
  std::string uriOf(const std::string& path) const;

 private:
  struct Document {
    std::string uri;
    std::string text;
  };

  FileContents read(const std::string& path) const;
  void forgetProgramsWith(const std::string& path);
  Program& programAt(const std::string& root);
  std::string findRoot(const std::string& path);

  query::Project settings_;
  std::map<std::string, Document> documents_;
  std::map<std::string, std::string> roots_;
  std::map<std::string, std::unique_ptr<Program>> programs_;  // By root.
};

}  // namespace sprout::driver::lsp
