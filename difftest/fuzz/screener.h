#pragma once

// Judges programs in the fork server, which takes a fraction of the time of the real commands.

#include <string>
#include <vector>

#include "difftest/campaign/program_source.h"
#include "difftest/fuzz/fork_server.h"

namespace sprout::difftest {

using ServerEngines = std::vector<ServerEngine>;

// Generated programs run for a millisecond, and those of properties for up to a tenth of a second.
inline constexpr double kSecondsToRun = 1;
inline constexpr double kSecondsForProperties = 10;
// For a program that need not end.
inline constexpr double kSecondsToTry = 0.1;

// A generated `main` returns 0 to 7, or panics; 99 is a broken property.
void allowAnyEnding(Case& subject);

class Screener {
 public:
  Screener(Dialect dialect, const Coverage* coverage) : server_(dialect, coverage) {}

  ForkServer& server() { return server_; }

  // The program must be refused at its `//~ error` markers, if it has any.
  Judgement screen(const std::string& source, const ServerEngines& engines, double seconds);
  // Also crosses each of its boundaries. If that is what fails, or if a property panics, the
  // program is changed into one that fails in the same way by itself.
  GeneratedProgram screenWhole(std::string source, const ServerEngines& engines, double seconds);

 private:
  struct Screening {
    Judgement judgement;
    bool propertyPanicked = false;
  };

  Screening run(const std::string& source, const ServerEngines& engines, double seconds,
                int boundaries);

  ForkServer server_;
};

// Whether the first line is an `exit` directive.
bool statesItsStatus(std::string_view source);
std::string withStatus(const std::string& source, int status);

}  // namespace sprout::difftest
