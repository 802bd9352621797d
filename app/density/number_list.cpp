#include "density/number_list.hpp"

#include <strings.h>

#include <algorithm>
#include <charconv>

#include "cli/failure.hpp"
#include "io.hpp"

namespace app {
namespace {

constexpr std::size_t name_length = 4;

bool starts_with_name(const std::string& word, const char* name) {
  return strncasecmp(word.c_str(), name, name_length) == 0;
}

bool is_name(const std::string& word) {
  return starts_with_name(word, "homo") || starts_with_name(word, "lumo");
}

}  // namespace

NumberList::NumberList(Kind kind, const std::optional<std::string>& list, std::int64_t count)
    : kind_(kind), list_(list.value_or("1-")), count_(count) {
  std::string rest = list_ + ',';
  for (std::size_t comma = 0; (comma = rest.find(',')) != std::string::npos; rest.erase(0, comma + 1)) {
    read_range(rest.substr(0, comma));
  }
}

void NumberList::refuse(const std::string& cause) const {
  throw Failure(bad_usage, text("{} {}: {}", kind_ == Kind::bands ? "--bands" : "--kpoints", list_, cause));
}

// A number that is too large becomes one that no run reaches.
std::int64_t NumberList::digits(const std::string& word) const {
  std::uint32_t value = UINT32_MAX;
  const char* const last = word.data() + word.size();
  if (word.empty() || std::from_chars(word.data(), last, value).ptr != last) {
    refuse(
        text("give numbers and ranges, such as 3-5,8{}", kind_ == Kind::bands ? " or homo-2..lumo+1" : ""));
  }
  return value;
}

NumberList::End NumberList::read_end(const std::string& word) const {
  if (kind_ == Kind::bands && is_name(word)) {
    const std::int64_t start = starts_with_name(word, "lumo") ? 1 : 0;
    if (word.size() == name_length) return {word, true, start};
    const char sign = word[name_length];
    if (sign == '+' || sign == '-') {
      return {word, true, start + (sign == '+' ? 1 : -1) * digits(word.substr(name_length + 1))};
    }
  }
  const std::int64_t number = digits(word);
  if (number < 1 || number > count_) {
    refuse(text("there is no {0} {1}; the run's {0}s are numbered from 1 to {2}",
                kind_ == Kind::bands ? "band" : "k-point", word, count_));
  }
  return {word, false, number};
}

// After a name, a dash is a minus sign.
void NumberList::read_range(const std::string& item) {
  const std::string mark = is_name(item) || item.find("..") != std::string::npos ? ".." : "-";
  const std::size_t at = item.find(mark);
  const End first = read_end(item.substr(0, at));
  End last = first;
  if (at != std::string::npos) {
    const std::string word = item.substr(at + mark.size());
    last = read_end(word.empty() ? std::to_string(count_) : word);
  }
  if (first.is_named == last.is_named && last.number < first.number) {
    refuse(text("the range {} runs backwards", item));
  }
  ends_.insert(ends_.end(), {first, last});
}

bool NumberList::has_names() const {
  return std::any_of(ends_.begin(), ends_.end(), [](const End& end) { return end.is_named; });
}

std::vector<bool> NumberList::members(std::int64_t homo) {
  const auto place = [&](End& end) {
    const std::int64_t number = end.number + (end.is_named ? homo : 0);
    (number >= 1 && number <= count_ ? end.was_inside : end.was_outside) = true;
    return number;
  };
  std::vector<bool> chosen(count_);
  for (std::size_t i = 0; i < ends_.size(); i += 2) {
    const std::int64_t first = std::max<std::int64_t>(1, place(ends_[i]));
    const std::int64_t last = std::min(count_, place(ends_[i + 1]));
    for (std::int64_t number = first; number <= last; ++number) chosen[number - 1] = true;
  }
  return chosen;
}

std::string NumberList::check_names() const {
  std::string warning;
  for (const End& end : ends_) {
    if (!end.was_outside) continue;
    if (!end.was_inside) {
      refuse(text("there is no band {}; the run's bands are numbered from 1 to {}{}", end.word, count_,
                  end.number > 0 ? ", and pw.x computes more with nbnd" : ""));
    }
    warning = text("--bands {}: for some k-points or spins the run has no band {}", list_, end.word);
  }
  return warning;
}

}  // namespace app
