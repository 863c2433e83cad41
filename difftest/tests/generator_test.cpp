// What generated programs must be like for a campaign to be worth its time.

#include <algorithm>
#include <set>

#include <gtest/gtest.h>
#include <unistd.h>

#include "difftest/feedback/kept_inputs.h"
#include "difftest/fuzz/fork_server.h"
#include "difftest/generate/generate.h"
#include "difftest/generate/model/types.h"
#include "difftest/report/report.h"
#include "difftest/support/embedded_library.h"
#include "frontend/base/diagnostics/render/render.h"
#include "frontend/ir/builder.h"
#include "frontend/ir/clone.h"
#include "frontend/ir/walk.h"
#include "frontend/passes/normal_body.h"
#include "frontend/passes/ownership.h"
#include "host/process/fork.h"
#include "interp/interpreter.h"

namespace sprout::difftest {
namespace {

constexpr std::uint64_t kSampleSeeds = 400;

std::string errorsOf(Compiler& compiler) {
  return renderDiagnostics(compiler.diagnostics(), compiler.program().sources, {.warnings = false});
}

std::vector<ir::FunctionId> ownFunctions(ir::Program& program) {
  std::vector<ir::FunctionId> own;
  for (const ir::FunctionId id : program.functions.ids()) {
    const ir::Function& function = program.functions[id];
    if (!function.panicsAtCaller && !function.isConstant && program.hasBody(id)) own.push_back(id);
  }
  return own;
}

TEST(Generator, GivesTheSameBytesOnEveryMachine) {
  Words programs;
  for (std::uint64_t seed = 1; seed <= 50; ++seed) programs.push_back(generateProgram(seed));
  // Any change to the generator changes this. A change of compiler or library must not.
  EXPECT_EQ(fingerprint(programs), "58482d87b1019f63");
}

TEST(Generator, WritesAboutAsManyLinesAsAskedFor) {
  for (const int wanted : {kDefaultProgramLines, 300, 3000}) {
    constexpr int kPrograms = 20;
    double lines = 0;
    for (int seed = 0; seed < kPrograms; ++seed)
      lines += linesOf(generateProgram(seed, wanted)).size();
    EXPECT_NEAR(lines / kPrograms / wanted, 1, 0.3) << wanted;
  }
}

// Long programs have the most parameters, fields and traits to find names for.
TEST(Generator, WritesValidProgramsAtAnyLength) {
  for (const int lines : {1, 5000, 12'000}) {
    Compiler compiler(optionsForOneFile());
    EXPECT_TRUE(compiler.check("p.spr", generateProgram(1, lines))) << errorsOf(compiler);
  }
  EXPECT_EQ(generate::parameterName(6) + generate::parameterName(7), "ZT7");
  EXPECT_EQ(generate::variantName(25) + generate::variantName(26), "ZA26");
}

struct KindsSeen {
  void add(const ir::Pattern& pattern) {
    patterns.insert(pattern.node.index());
    ir::forEachChild(pattern, [&](const ir::Pattern* part) { add(*part); });
  }

  void add(const ir::Expr& expr) {
    nodes.insert(expr.node.index());
    if (const auto* binary = expr.as<ir::Binary>()) operators.insert(binary->op);
    if (const auto* match = expr.as<ir::Match>()) {
      for (const ir::Arm& arm : match->arms) add(*arm.pattern);
    }
    ir::forEachChild(expr, [&](const ir::Expr* child) { add(*child); });
  }

  std::set<std::size_t> nodes;
  std::set<std::size_t> patterns;
  std::set<ir::BinaryOp> operators;
};

TEST(Generator, WritesValidProgramsWithEveryKindOfNode) {
  KindsSeen seen;
  for (std::uint64_t seed = 1; seed <= kSampleSeeds; ++seed) {
    Compiler compiler(optionsForOneFile());
    ASSERT_TRUE(compiler.check("p.spr", generateProgram(seed, seed % 50 == 0 ? 600 : 60)))
        << "seed " << seed << "\n"
        << errorsOf(compiler);
    const std::optional<CheckedProgram> checked = compiler.prepareMain();
    ASSERT_TRUE(checked) << "seed " << seed << "\n" << errorsOf(compiler);
    for (const auto& [function, arguments] : checked->instances.instances) {
      ir::Body body =
          ir::cloneBody(checked->program, ir::normalBody(checked->program, function), arguments);
      ir::markOwnership(checked->program, body, {.needsDrop = [&](ir::TypeId type) {
                          return !checked->layouts.of(type).isTrivial;
                        }});
      seen.add(*body.root);
    }
  }
  EXPECT_EQ(seen.nodes.size(), std::variant_size_v<ir::Expr::Node>)
      << testing::PrintToString(seen.nodes);
  EXPECT_EQ(seen.patterns.size(), std::variant_size_v<decltype(ir::Pattern::node)>);
  EXPECT_EQ(seen.operators.size(), static_cast<std::size_t>(ir::BinaryOp::GreaterEqual) + 1);
}

// Puts a call `reached(line)` before each statement, branch and arm of a program.
class LineMarker {
 public:
  static constexpr const char* kFunction = "fn reached(line: i64) { eprintln!(\"@{line}\"); }\n";

  explicit LineMarker(ir::Program& program) : program_(program) {
    const std::vector<ir::FunctionId> functions = ownFunctions(program);
    reached_ = *std::ranges::find_if(functions, [&](ir::FunctionId id) {
      return program.functions[id].name == program.symbols.intern("reached");
    });
    for (const ir::FunctionId id : functions) {
      if (id == reached_) continue;
      ir::Body body = program.requireBody(id).body;
      ir::Builder builder(program, body);
      markInside(builder, *body.root);
      mark(builder, body.root);
      program.setBody(id, std::move(body));
    }
  }

  const std::set<std::uint32_t>& lines() const { return lines_; }

 private:
  ir::Expr* callFor(ir::Builder& builder, const ir::Expr& expr) {
    if (!expr.span || expr.is<ir::Unreachable>()) return builder.unit();
    const std::uint32_t line = program_.sources.position(expr.span.begin).line;
    lines_.insert(line);
    return builder.call(reached_, {}, {builder.integer(line)});
  }

  void mark(ir::Builder& builder, ir::Expr*& expr) {
    if (!expr->is<ir::Block>()) expr = builder.block({callFor(builder, *expr)}, expr);
  }

  void markInside(ir::Builder& builder, ir::Expr& expr) {
    ir::forEachChild(expr, [&](ir::Expr* child) { markInside(builder, *child); });
    if (auto* block = expr.as<ir::Block>()) {
      std::vector<ir::Expr*> statements;
      for (ir::Expr* statement : block->statements) {
        statements.insert(statements.end(), {callFor(builder, *statement), statement});
      }
      if (block->result != nullptr) statements.push_back(callFor(builder, *block->result));
      block->statements = builder.list(statements);
    } else if (auto* branch = expr.as<ir::If>()) {
      mark(builder, branch->then);
      mark(builder, branch->otherwise);
    } else if (auto* match = expr.as<ir::Match>()) {
      for (ir::Arm& arm : match->arms) mark(builder, arm.body);
    }
  }

  ir::Program& program_;
  ir::FunctionId reached_;
  std::set<std::uint32_t> lines_;
};

TEST(Generator, MostProgramsRunToTheirEndAndMostLinesRun) {
  const host::MemoryCapture out;
  const host::MemoryCapture err;
  double finished = 0;
  double linesWithCode = 0;
  double linesRun = 0;
  for (std::uint64_t seed = 1; seed <= kSampleSeeds; ++seed) {
    Compiler compiler(optionsForOneFile());
    ASSERT_TRUE(compiler.check("p.spr", generateProgram(seed) + LineMarker::kFunction));
    const LineMarker marker(compiler.program());
    const std::optional<CheckedProgram> checked = compiler.prepareMain();
    const ProcessResult result = host::waitForFork(host::startFork([&] {
      out.redirect(STDOUT_FILENO);
      err.redirect(STDERR_FILENO);
      host::limitProcessorTime(5);
      return interp::Interpreter(checked->program, checked->layouts).run(checked->entry, {});
    }));
    const bool panicked = result.exitedWith(101);
    ASSERT_TRUE(panicked || (result.ending == Ending::Exited && result.code <= 7))
        << "seed " << seed;
    ASSERT_LT(out.take().size(), Output::kBytesInMemory) << "seed " << seed;
    const std::string marks = "\n" + err.take().all();
    finished += panicked ? 0 : 1;
    linesWithCode += marker.lines().size();
    linesRun += std::ranges::count_if(marker.lines(), [&](std::uint32_t line) {
      return marks.find(fmt::format("\n@{}\n", line)) != std::string::npos;
    });
  }
  RecordProperty("percent_finished", static_cast<int>(100 * finished / kSampleSeeds));
  RecordProperty("percent_of_lines_run", static_cast<int>(100 * linesRun / linesWithCode));
  EXPECT_GE(finished / kSampleSeeds, 0.8);
  EXPECT_LT(finished, kSampleSeeds) << "some programs are meant to panic";
  EXPECT_GE(linesRun / linesWithCode, 0.7);
}

TEST(Generator, NearlyEveryCrossedBoundaryPanics) {
  ForkServer server;
  double boundaries = 0;
  double panics = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const std::string program = generateProgram(seed);
    const int count = boundaryCount(program);
    const std::string output =
        server.run(program, {{ServerEngine::Interp}}, 5, count).at(0).process.out.all();
    for (int boundary = 1; boundary <= count; ++boundary) {
      const bool panicked =
          output.find(fmt::format("boundary {} ended with 101", boundary)) != std::string::npos;
      const std::string alone = crossingBoundary(program, boundary);
      EXPECT_EQ(boundaryCount(alone), 0);
      EXPECT_EQ(server.run(alone, {{ServerEngine::Interp}}, 5).at(0).process.exitedWith(101),
                panicked)
          << "seed " << seed;
      ++boundaries;
      panics += panicked ? 1 : 0;
    }
  }
  EXPECT_GE(boundaries, 100);
  EXPECT_GE(panics / boundaries, 0.8);
}

TEST(Generator, ReplaysItsChoicesAndStaysValidWhenTheyAreMutated) {
  Choices previous;
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    const ProgramShape shape{static_cast<Content>(seed % 3), 80};
    Random first(seed);
    const std::string program = generateProgram(first, shape);
    Random again(0, first.made());
    EXPECT_EQ(generateProgram(again, shape), program);

    Random mutated(0, mutatedChoices(first.made(), previous, again));
    Compiler compiler(optionsForOneFile());
    EXPECT_TRUE(compiler.check("p.spr", generateProgram(mutated, shape))) << errorsOf(compiler);
    previous = first.made();
  }
}

}  // namespace
}  // namespace sprout::difftest
