#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "difftest/report/diff_view.h"
#include "difftest/report/formats.h"
#include "difftest/report/page_style.h"
#include "host/markup/element.h"

namespace sprout::difftest {
namespace {

using host::Element;

std::string_view toneOf(Verdict verdict) { return passes(verdict) ? "good" : "bad"; }

std::string anchorOf(const Report& report, const CaseReport& result) {
  return fmt::format("case-{}", &result - report.cases.data());
}

void addHead(Element head, const std::string& title) {
  head.add("meta").set("charset", "utf-8");
  head.add("meta").set("name", "viewport").set("content", "width=device-width, initial-scale=1");
  head.add("meta")
      .set("http-equiv", "Content-Security-Policy")
      .set("content", "default-src 'none'; style-src 'unsafe-inline'");
  head.add("title").text("difftest: " + title);
  head.add("style").text(kPageStyle);
}

void addFolderTable(Element body, const Report& report) {
  std::set<Verdict> columns;
  std::map<std::string, std::map<Verdict, std::vector<const CaseReport*>>> folders;
  for (const CaseReport& result : report.cases) {
    columns.insert(result.judgement.verdict);
    folders[folderOf(result.name)][result.judgement.verdict].push_back(&result);
  }
  body.add("h2").text("Verdicts by folder");
  const Element table = body.add("table", "tally");
  const Element heading = table.add("tr");
  heading.add("th").text("Folder");
  for (const Verdict verdict : columns) heading.add("th", "count").text(nameOf(verdict));
  for (auto& [folder, cases] : folders) {
    const Element row = table.add("tr");
    row.add("td").text(folder);
    for (const Verdict verdict : columns) {
      Element cell = row.add("td", fmt::format("count {}", toneOf(verdict)));
      if (cases[verdict].empty()) continue;
      if (verdict != Verdict::Pass)
        cell = cell.add("a").set("href", "#" + anchorOf(report, *cases[verdict].front()));
      cell.text(cases[verdict].size());
    }
  }
}

// A step chart of the number of distinct findings. A line that has gone flat says "stop".
void addTimeline(Element body, const Report& report) {
  constexpr double kLeft = 40;
  constexpr double kRight = 690;
  constexpr double kTop = 15;
  constexpr double kBottom = 175;
  constexpr int kTimeSteps = 4;
  std::multimap<double, const CaseReport*> findings;
  for (const CaseReport& finding : report.cases)
    findings.emplace(finding.discovery.value_or(Discovery()).seconds, &finding);
  const double span = std::max({report.seconds, findings.rbegin()->first, 0.001});
  const auto xOf = [&](double seconds) {
    return std::lround(kLeft + (kRight - kLeft) * seconds / span);
  };
  const auto yOf = [&](double count) {
    return std::lround(kBottom - (kBottom - kTop) * count / findings.size());
  };

  body.add("h2").text("Findings over time");
  const Element chart = body.add("svg")
                            .set("viewBox", "0 0 720 200")
                            .set("role", "img")
                            .set("aria-label", "Findings over time");
  for (const std::size_t count : std::set<std::size_t>{0, findings.size() / 2, findings.size()}) {
    chart.add("line")
        .set("x1", kLeft)
        .set("x2", kRight)
        .set("y1", yOf(count))
        .set("y2", yOf(count));
    chart.add("text")
        .set("x", kLeft - 8)
        .set("y", yOf(count) + 4)
        .set("text-anchor", "end")
        .text(count);
  }
  for (int step = 0; step <= kTimeSteps; ++step) {
    const double seconds = span * step / kTimeSteps;
    chart.add("text")
        .set("x", xOf(seconds))
        .set("y", kBottom + 20)
        .set("text-anchor", "middle")
        .text(fmt::format("{:.{}f} s", seconds, span < 40 ? 1 : 0));
  }
  const Element curve = chart.add("path");
  std::string path = fmt::format("M{} {}", kLeft, kBottom);
  std::size_t count = 0;
  for (const auto& [seconds, finding] : findings) {
    path += fmt::format("H{}V{}", xOf(seconds), yOf(++count));
    const Element link = chart.add("a").set("href", "#" + anchorOf(report, *finding));
    link.add("circle")
        .set("cx", xOf(seconds))
        .set("cy", yOf(count))
        .set("r", 4)
        .add("title")
        .text(finding->name);
  }
  curve.set("d", fmt::format("{}H{}", path, kRight));
}

// One half of a row of a side-by-side table. The line may be null.
void addHalfRow(Element row, const NumberedLine* line, bool isRight) {
  const Element number = row.add("td", "number");
  const bool isChanged = line != nullptr && line->side != DiffLine::In::Both;
  const char* side = isRight ? "right" : "left";
  const Element cell = row.add("td", isChanged ? side : "");
  if (line == nullptr) return;
  number.text(isRight ? line->rightNumber : line->leftNumber);
  cell.text(linesOf(line->text).front());
  if (lacksLineEnd(line->text)) cell.add("i").text("(no line end)");
}

void addHunkRows(Element table, const Hunk& hunk) {
  std::vector<const NumberedLine*> left;
  std::vector<const NumberedLine*> right;
  const auto levelSides = [&] {
    left.resize(std::max(left.size(), right.size()));
    right.resize(left.size());
  };
  for (const NumberedLine& line : hunk) {
    if (line.side == DiffLine::In::Both) levelSides();
    if (line.side != DiffLine::In::Right) left.push_back(&line);
    if (line.side != DiffLine::In::Left) right.push_back(&line);
  }
  levelSides();
  for (std::size_t i = 0; i < left.size(); ++i) {
    const Element row = table.add("tr");
    addHalfRow(row, left[i], false);
    addHalfRow(row, right[i], true);
  }
}

void addSideBySide(Element section, const Difference& difference) {
  const Element table = section.add("table", "lines");
  const Element heading = table.add("tr");
  for (const Difference::Side* side : {&difference.left, &difference.right}) {
    heading.add("th", "number");
    heading.add("th").text(fmt::format("{}: {}", side->name, difference.stream));
  }
  const std::vector<Hunk> hunks = hunksOf(difference);
  for (const Hunk& hunk : hunks) {
    if (&hunk != hunks.data()) table.add("tr").add("td", "number").text("…");
    addHunkRows(table, hunk);
  }
}

Element addFold(Element parent, std::string_view summary) {
  const Element fold = parent.add("details");
  fold.add("summary").text(summary);
  return fold;
}

void addTextIfAny(Element parent, std::string_view heading, const std::string& text,
                  std::string_view cssClass = "text") {
  if (text.empty()) return;
  if (!heading.empty()) parent.add("h3").text(heading);
  parent.add("div", cssClass).text(text);
}

void addSource(Element section, const std::string& source) {
  constexpr std::size_t kLinesShownAtOnce = 30;
  const std::vector<std::string_view> lines = linesOf(source);
  const Element fold = addFold(section, fmt::format("Source, {}", counted(lines.size(), "line")));
  if (lines.size() <= kLinesShownAtOnce) fold.set("open", "");
  const Element table = fold.add("table", "lines");
  std::size_t number = 0;
  for (const std::string_view line : lines) {
    const Element row = table.add("tr");
    row.add("td", "number").text(++number);
    row.add("td").text(line.substr(0, line.size() - line.ends_with('\r')));
  }
}

void addCase(Element body, const Report& report, const CaseReport& result) {
  const Judgement& judgement = result.judgement;
  const Element section = body.add("details", "case").set("id", anchorOf(report, result));
  if (!result.passed()) section.set("open", "");
  const Element summary = section.add("summary");
  summary.add("span", fmt::format("verdict {}", toneOf(judgement.verdict)))
      .text(nameOf(judgement.verdict));
  summary.text(result.name);
  section.add("p").text(judgement.reason);
  if (const auto& found = result.discovery) {
    section.add("p", "note")
        .text(fmt::format("Found after {:.1f} s with seed {}; {} failed in this way.",
                          found->seconds, found->seed, counted(found->hits, "program")));
  }
  for (const std::string& note : result.notes()) section.add("p", "note").text(note);
  for (const ResultGroup& group : judgement.groups) section.add("p").text(describe(group));
  for (const Difference* difference : result.differences()) addSideBySide(section, *difference);
  addTextIfAny(section, "", judgement.detail);
  addTextIfAny(section, "Repeat with", result.command, "text command");
  for (const EngineReport& engine : result.engines) {
    const Element fold = addFold(section, fmt::format("{}: {}", engine.name, engine.ending));
    addTextIfAny(fold, "", engine.command, "text command");
    addTextIfAny(fold, "stdout", engine.out);
    addTextIfAny(fold, "stderr", engine.err);
  }
  if (!result.source.empty()) addSource(section, result.source);
}

void addCases(Element body, const Report& report) {
  const auto addAll = [&](std::string_view heading, const auto& belongs) {
    if (std::ranges::any_of(report.cases, belongs)) body.add("h2").text(heading);
    for (const CaseReport& result : report.cases) {
      if (belongs(result)) addCase(body, report, result);
    }
  };
  addAll(report.campaign ? "Findings" : "Failures",
         [](const CaseReport& result) { return !result.passed(); });
  addAll("Known failures",
         [](const CaseReport& result) { return result.judgement.verdict == Verdict::Xfail; });
  addAll("Skipped",
         [](const CaseReport& result) { return result.judgement.verdict == Verdict::Skipped; });
  if (report.campaign) return;

  body.add("h2").text("All cases");
  const Element table = addFold(body, counted(report.cases.size(), "case")).add("table", "tally");
  for (const CaseReport& result : report.cases) {
    const Element row = table.add("tr");
    row.add("td", toneOf(result.judgement.verdict)).text(nameOf(result.judgement.verdict));
    row.add("td").text(result.name);
    row.add("td", "count").text(fmt::format("{:.3f} s", result.seconds()));
    row.add("td", "note").text(joined(result.notes(), "; "));
  }
}

std::string describeRun(const Report& report) {
  std::string text = report.campaign
                         ? fmt::format("{}, {}", counted(report.campaign->programs, "program"),
                                       counted(report.campaign->lines, "line"))
                         : counted(report.cases.size(), "case");
  text += fmt::format(" in {:.1f} s", report.seconds);
  if (report.shard.count > 1)
    text += fmt::format(", shard {}/{}", report.shard.index, report.shard.count);
  return text;
}

}  // namespace

std::string toHtml(const Report& report) {
  pugi::xml_document document;
  const Element page = Element(document).add("html").set("lang", "en");
  addHead(page.add("head"), report.tally());
  const Element body = page.add("body");
  body.add("h1", report.succeeded() ? "good" : "bad").text(report.tally());
  body.add("p", "note").text(describeRun(report));
  for (const std::string& note : report.notes()) body.add("p", "note").text(note);
  if (!report.cases.empty()) {
    if (report.campaign) addTimeline(body, report);
    addFolderTable(body, report);
    addCases(body, report);
  }
  return host::htmlText(document);
}

}  // namespace sprout::difftest
