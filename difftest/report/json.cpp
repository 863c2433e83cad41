#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "difftest/report/formats.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

using ReportJson = nlohmann::ordered_json;

constexpr int kNewestVersion = 2;

// Version 1 counted `xfail` as passed, and had no `skipped`. A report with neither means the same
// in both versions, so it says 1, and programs that read only that version still work.
int versionFor(const Report& report) {
  return report.count(Verdict::Xfail) + report.count(Verdict::Skipped) == 0 ? 1 : kNewestVersion;
}

// The keys of each record are listed once, in `fields`, for both a JsonWriter and a JsonReader.
template <class Record, class Plain>
concept RecordOf = std::same_as<std::remove_const_t<Record>, Plain>;

void fields(auto& field, RecordOf<Difference::Side> auto& side) {
  field("name", side.name);
  field("byte", side.byte);
  field("excerpt", side.excerpt);
}

void fields(auto& field, RecordOf<Difference> auto& difference) {
  field("stream", difference.stream);
  field("offset", difference.offset);
  field("line", difference.line);
  field("column", difference.column);
  field("first_line", difference.firstLine);
  field("left", difference.left);
  field("right", difference.right);
}

void fields(auto& field, RecordOf<ResultGroup> auto& group) {
  field("engines", group.engines);
  field("ending", group.ending);
  field("as_expected", group.isAsExpected);
  field("difference", group.difference);
}

void fields(auto& field, RecordOf<EngineReport> auto& engine) {
  field("ending", engine.ending);
  field("status", engine.status);
  field("seconds", engine.seconds);
  field("unsupported", engine.isUnsupported);
  field("unsupported_reason", engine.unsupportedReason);
  field("stdout", engine.out);
  field("stderr", engine.err);
  field("command", engine.command);
}

void fields(auto& field, RecordOf<Discovery> auto& discovery) {
  field("seed", discovery.seed);
  field("seconds", discovery.seconds);
  field("hits", discovery.hits);
  field("features", discovery.features);
}

void fields(auto& field, RecordOf<CaseReport> auto& result) {
  field("signature", result.judgement.signature);
  field("reason", result.judgement.reason);
  field("detail", result.judgement.detail);
  field("difference", result.judgement.difference);
  field("groups", result.judgement.groups);
  field("note", result.judgement.note);
  field("compare", result.comparedParts);
  field("normalized", result.wasNormalized);
  field("no_expected_output", result.lacksExpectedOutput);
  field("command", result.command);
  field("source", result.source);
  field("discovery", result.discovery);
}

void fields(auto& field, RecordOf<Shard> auto& shard) {
  field("index", shard.index);
  field("count", shard.count);
}

void fields(auto& field, RecordOf<CampaignTotals> auto& totals) {
  field("programs", totals.programs);
  field("lines", totals.lines);
  field("discarded", totals.discarded);
  field("unsupported", totals.unsupported);
  field("loosened_by", totals.loosenedBy);
}

void fields(auto& field, RecordOf<Report> auto& report) {
  field("seconds", report.seconds);
  field("interrupted", report.interrupted);
  field("not_run", report.notRun);
  field("shard", report.shard);
  field("selection", report.selection);
}

// Leaves out what is empty, absent or false.
struct JsonWriter {
  ReportJson& object;

  void operator()(const char* key, const std::string& text) const {
    if (!text.empty()) object[key] = visible(text);
  }
  void operator()(const char* key, bool flag) const {
    if (flag) object[key] = true;
  }
  void operator()(const char* key, const Words& words) const {
    for (const std::string& word : words) object[key].push_back(visible(word));
  }
  void operator()(const char* key, const std::vector<ResultGroup>& groups) const {
    for (const ResultGroup& group : groups) {
      const JsonWriter inner{object[key].emplace_back()};
      fields(inner, group);
    }
  }
  void operator()(const char* key, double seconds) const {
    object[key] = std::round(seconds * 1e4) / 1e4;
  }
  template <class Value>
  void operator()(const char* key, const std::optional<Value>& value) const {
    if (value) (*this)(key, *value);
  }
  template <class Value>
  void operator()(const char* key, const Value& value) const {
    if constexpr (std::is_integral_v<Value>) {
      object[key] = value;
    } else {
      const JsonWriter inner{object[key]};
      fields(inner, value);
    }
  }
};

// Leaves a field as it is when its key is absent.
struct JsonReader {
  const ReportJson& object;

  void operator()(const char* key, std::vector<ResultGroup>& groups) const {
    for (const ReportJson& group : object.value(key, ReportJson::array())) {
      const JsonReader inner{group};
      fields(inner, groups.emplace_back());
    }
  }
  template <class Value>
  void operator()(const char* key, std::optional<Value>& value) const {
    if (object.contains(key)) (*this)(key, value.emplace());
  }
  template <class Value>
  void operator()(const char* key, Value& value) const {
    if (!object.contains(key)) return;
    if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string> ||
                  std::is_same_v<Value, Words>) {
      object[key].get_to(value);
    } else {
      const JsonReader inner{object[key]};
      fields(inner, value);
    }
  }
};

void writeFields(ReportJson& object, const auto& record) {
  const JsonWriter writer{object};
  fields(writer, record);
}

void readFields(const ReportJson& object, auto& record) {
  const JsonReader reader{object};
  fields(reader, record);
}

ReportJson caseToJson(const CaseReport& result) {
  ReportJson object = {{"name", visible(result.name)},
                       {"verdict", nameOf(result.judgement.verdict)},
                       {"engines", ReportJson::object()}};
  for (const EngineReport& engine : result.engines)
    writeFields(object["engines"][visible(engine.name)], engine);
  writeFields(object, result);
  return object;
}

CaseReport caseFromJson(const ReportJson& object, const std::string& path) {
  CaseReport result{.name = object.at("name")};
  const std::string verdict = object.at("verdict");
  const auto* known = std::ranges::find(kVerdictNames, verdict);
  if (known == kVerdictNames.end())
    refuse("{}: {} has the unknown verdict `{}`", path, result.name, verdict);
  result.judgement.verdict = static_cast<Verdict>(known - kVerdictNames.begin());
  for (const auto& engine : object.at("engines").items()) {
    readFields(engine.value(), result.engines.emplace_back(EngineReport{.name = engine.key()}));
  }
  readFields(object, result);
  return result;
}

Report reportFromJson(const ReportJson& root, const std::string& path) {
  if (root.at("version") != 1 && root.at("version") != kNewestVersion) {
    refuse("{}: the report has version {}, but this difftest reads versions up to {}", path,
           root["version"].dump(), kNewestVersion);
  }
  Report report;
  readFields(root, report);
  if (report.shard.index < 1 || report.shard.index > report.shard.count) {
    refuse("{}: there is no shard {}/{}", path, report.shard.index, report.shard.count);
  }
  if (root.contains("programs")) readFields(root, report.campaign.emplace());
  for (const ReportJson& result : root.at("cases").get_ref<const ReportJson::array_t&>()) {
    report.cases.push_back(caseFromJson(result, path));
  }
  if (root.at("failed") != report.failed())
    refuse("{}: `failed` does not count the failed cases", path);
  return report;
}

}  // namespace

std::string toJson(const Report& report) {
  ReportJson root = {{"version", versionFor(report)},
                     {"passed", report.passed()},
                     {"failed", report.failed()},
                     {"xfail", report.count(Verdict::Xfail)},
                     {"skipped", report.count(Verdict::Skipped)},
                     {"interrupted", report.interrupted}};
  if (report.campaign) writeFields(root, *report.campaign);
  writeFields(root, report);
  ReportJson& cases = root["cases"] = ReportJson::array();
  for (const CaseReport& result : report.cases) cases.push_back(caseToJson(result));
  return root.dump(2) + "\n";
}

Report loadReport(const std::string& path) {
  try {
    return reportFromJson(ReportJson::parse(readFile(path)), path);
  } catch (const ReportJson::exception& error) {
    refuse("{} is not a difftest report: {}", path, error.what());
  }
}

}  // namespace sprout::difftest
