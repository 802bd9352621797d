// Lists of bands or k-points, such as "3-5,8,11-" or "homo-2..lumo+1".
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace app {

class NumberList {
 public:
  enum class Kind { bands, k_points };

  // Of the numbers from 1 to `count`; all of them if there is no list. Only bands have names.
  NumberList(Kind kind, const std::optional<std::string>& list, std::int64_t count);

  bool has_names() const;

  // For each of the numbers, whether it is listed where the highest occupied band is number `homo`.
  std::vector<bool> members(std::int64_t homo = 0);

  // Refuses a name that fell outside the run in every call of members(). Returns a warning if one did in
  // some.
  std::string check_names() const;

 private:
  struct End {
    std::string word;
    bool is_named;
    std::int64_t number;  // from the highest occupied band, if it is named
    bool was_inside = false;
    bool was_outside = false;
  };

  [[noreturn]] void refuse(const std::string& cause) const;
  std::int64_t digits(const std::string& word) const;
  End read_end(const std::string& word) const;
  void read_range(const std::string& item);

  Kind kind_;
  std::string list_;
  std::int64_t count_;
  std::vector<End> ends_;  // the first and the last of each range
};

}  // namespace app
