// Strict reading of XML values: whatever is missing, repeated or malformed is an error, never a default.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "common/crystal.hpp"

namespace io::qe {

// The text of an element or attribute, and where it came from.
class Value {
 public:
  Value(std::string text, std::string origin) : text_(std::move(text)), origin_(std::move(origin)) {}

  std::string trimmed() const;
  bool flag() const;
  std::vector<double> reals() const;
  std::vector<double> reals(std::int64_t count) const;
  double real() const { return reals(1)[0]; }
  double positive() const;
  Vector vector() const;
  std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;
  std::vector<std::int64_t> integers(std::int64_t count, std::int64_t lowest, std::int64_t highest) const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  std::string text_;
  std::string origin_;
};

// Valid while its document lives.
class Element {
 public:
  // Parses `file` into `document`, and stands for its root.
  Element(const std::filesystem::path& file, pugi::xml_document& document);
  // The same for a file that has been read.
  Element(const std::filesystem::path& file, std::string_view content, pugi::xml_document& document);

  bool has(const char* name) const { return !node_.child(name).empty(); }
  bool has_attribute(const char* name) const { return !node_.attribute(name).empty(); }

  // The only child of this name.
  Element child(const char* name) const;
  std::vector<Element> children(const char* name) const;
  // The element at the end of a path of names, if there is one.
  std::optional<Element> find(std::initializer_list<const char*> path) const;

  Value value() const;
  Value value(const char* child_name) const { return child(child_name).value(); }
  Value attribute(const char* name) const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  Element(pugi::xml_node node, std::string origin) : node_(node), origin_(std::move(origin)) {}
  void take_root(const std::filesystem::path& file, const pugi::xml_document& document,
                 const pugi::xml_parse_result& parsed);

  pugi::xml_node node_;
  std::string origin_;  // "FILE: /output/band_structure/ks_energies[2]"
};

}  // namespace io::qe
