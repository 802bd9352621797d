#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "median.hpp"

namespace bench {
namespace {

constexpr double microseconds = 1e6;

nlohmann::ordered_json to_json(const Row& row) {
  nlohmann::ordered_json json = {{"suite", row.suite},     {"group", row.group}, {"name", row.name},
                                 {"seconds", row.seconds}, {"error", row.error}, {"correct", row.correct}};
  for (const Timing& baseline : row.baselines) json["baseline_seconds"][baseline.name] = baseline.seconds;
  if (const auto speedup = row.speedup()) json["speedup"] = *speedup;
  if (row.percent_of_copy) json["percent_of_copy"] = *row.percent_of_copy;
  for (const auto& [name, value] : row.notes) json["notes"][name] = value;
  return json;
}

double lowest(const std::vector<double>& values) { return *std::min_element(values.begin(), values.end()); }

double geometric_mean(const std::vector<double>& values) {
  double logarithms = 0;
  for (const double value : values) logarithms += std::log(value);
  return std::exp(logarithms / static_cast<double>(values.size()));
}

}  // namespace

std::optional<double> Row::speedup() const {
  std::optional<double> least;
  for (const Timing& baseline : baselines)
    least = std::min(baseline.seconds / seconds, least.value_or(HUGE_VAL));
  return least;
}

void print_heading() {
  fmt::print("{:<48} {:>11} {:>6} {:>8} {:>8}  {}\n", "case", "us", "% copy", "speed-up", "error",
             "baselines (us)");
}

void print_row(const Row& row) {
  std::string rest;
  for (const Timing& baseline : row.baselines) {
    rest += fmt::format("  {} {:.2f}", baseline.name, baseline.seconds * microseconds);
  }
  for (const auto& [name, value] : row.notes) rest += fmt::format("  [{} {:.3g}]", name, value);
  const auto speedup = row.speedup();
  fmt::print("{:<48} {:>11.2f} {:>6} {:>8} {:>8.0e}{}{}\n", row.group + " " + row.name,
             row.seconds * microseconds,
             row.percent_of_copy ? fmt::format("{:.0f}", *row.percent_of_copy) : "",
             speedup ? fmt::format("{:.2f}", *speedup) : "", row.error, rest, row.correct ? "" : "  WRONG");
  (void)std::fflush(stdout);
}

void print_summary(const std::vector<Row>& rows) {
  struct Figures {
    std::vector<double> speedups, percents, shares, over_dense;
  };
  std::map<std::string, Figures> groups;
  for (const Row& row : rows) {
    Figures& figures = groups[row.suite + " " + row.group];
    if (const auto speedup = row.speedup()) figures.speedups.push_back(*speedup);
    if (const auto share = row.notes.find(share_note); share != row.notes.end())
      figures.shares.push_back(share->second);
    if (const auto gain = row.notes.find(dense_note); gain != row.notes.end())
      figures.over_dense.push_back(gain->second);
    if (row.percent_of_copy) figures.percents.push_back(*row.percent_of_copy);
  }
  fmt::print("\n{:<48} {:>30} {:>26}\n", "group", "speed-up: geom. mean (worst)", "% copy: median (worst)");
  for (const auto& [name, figures] : groups) {
    const auto& [speedups, percents, shares, over_dense] = figures;
    fmt::print(
        "{:<48} {:>30} {:>26}{}{}\n", name,
        speedups.empty() ? "" : fmt::format("{:.2f} ({:.2f})", geometric_mean(speedups), lowest(speedups)),
        percents.empty() ? "" : fmt::format("{:.0f} ({:.0f})", median(percents), lowest(percents)),
        shares.empty() ? ""
                       : fmt::format("  [{} {:.2f} ({:.2f})]", share_note, geometric_mean(shares),
                                     *std::max_element(shares.begin(), shares.end())),
        over_dense.empty() ? ""
                           : fmt::format("  [{} {:.2f} ({:.2f})]", dense_note, geometric_mean(over_dense),
                                         lowest(over_dense)));
  }
}

void write_json(const std::string& path, const Origin& origin, const std::vector<Row>& rows) {
  nlohmann::ordered_json json = {{"hardware", origin.hardware},
                                 {"commit", origin.commit},
                                 {"clock", origin.clock},
                                 {"libraries", origin.libraries},
                                 {"rows", nlohmann::ordered_json::array()}};
  for (const Row& row : rows) json["rows"].push_back(to_json(row));
  const std::string partial = path + ".partial";
  std::ofstream file(partial);
  file << json.dump(1) << "\n";
  file.close();
  if (!file) {
    (void)std::remove(partial.c_str());
    throw std::runtime_error("cannot write " + path);
  }
  std::filesystem::rename(partial, path);
}

}  // namespace bench
