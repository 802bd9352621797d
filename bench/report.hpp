// Results, and their table and JSON forms.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bench {

struct Timing {
  std::string name;
  double seconds;
};

// The note that gives a row's time over its baseline's, where a target is stated so.
constexpr const char* share_note = "share";

// The note that gives the speed-up over the baseline that transforms whole boxes.
constexpr const char* dense_note = "over dense";

struct Row {
  std::string suite;
  std::string group;
  std::string name;
  double seconds = 0;
  std::vector<Timing> baselines;
  std::optional<double> percent_of_copy;
  double error = 0;
  bool correct = false;
  std::map<std::string, double> notes;

  // Against the fastest baseline.
  std::optional<double> speedup() const;
};

// Where a run's figures come from.
struct Origin {
  std::string hardware, commit, clock;
  std::vector<std::string> libraries;
};

void print_heading();
void print_row(const Row& row);
// For each group: the geometric mean and worst speed-up, and the median and worst share of copy speed.
void print_summary(const std::vector<Row>& rows);
void write_json(const std::string& path, const Origin& origin, const std::vector<Row>& rows);

}  // namespace bench
