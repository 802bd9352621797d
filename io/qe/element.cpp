#include "qe/element.hpp"

#include <sstream>

#include "common/file_error.hpp"
#include "common/fortran_real.hpp"
#include "common/text.hpp"
#include "qe/input_file.hpp"

namespace io::qe {
namespace {

// The file is held in memory. This is room for 40 million bands, over all k-points.
constexpr std::int64_t most_bytes = std::int64_t{1} << 31;

constexpr unsigned parse_options = pugi::parse_default | pugi::parse_ws_pcdata;

}  // namespace

void Value::refuse(const std::string& cause) const { throw std::runtime_error(origin_ + " " + cause); }

std::string Value::trimmed() const {
  const char* const space = " \t\r\n";
  const std::size_t first = text_.find_first_not_of(space);
  return first == std::string::npos ? "" : text_.substr(first, text_.find_last_not_of(space) + 1 - first);
}

bool Value::flag() const {
  const std::string word = trimmed();
  if (word == "true" || word == "1") return true;
  if (word != "false" && word != "0") refuse(text("is {:?}, not true or false", word.substr(0, 40)));
  return false;
}

std::vector<double> Value::reals() const {
  std::vector<double> numbers;
  std::istringstream words(text_);
  for (std::string word; words >> word;) {
    const std::optional<double> number = fortran_real(word);
    if (!number) refuse(text("holds {:?}, which is not a finite number", word.substr(0, 40)));
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<double> Value::reals(std::int64_t count) const {
  std::vector<double> numbers = reals();
  if (static_cast<std::int64_t>(numbers.size()) != count) {
    refuse(text("holds {} numbers instead of {}", numbers.size(), count));
  }
  return numbers;
}

double Value::positive() const {
  const double number = real();
  if (number <= 0) refuse(text("is {}, but must be positive", number));
  return number;
}

Vector Value::vector() const {
  const std::vector<double> numbers = reals(3);
  return {numbers[0], numbers[1], numbers[2]};
}

std::int64_t Value::integer(std::int64_t lowest, std::int64_t highest) const {
  return integers(1, lowest, highest)[0];
}

// Read as reals, which is how the integers of a rotation are printed.
std::vector<std::int64_t> Value::integers(std::int64_t count, std::int64_t lowest,
                                          std::int64_t highest) const {
  std::vector<std::int64_t> numbers;
  for (const double number : reals(count)) {
    if (number != std::round(number) || number < static_cast<double>(lowest) ||
        number > static_cast<double>(highest)) {
      refuse(text("holds {}, which is not an integer from {} to {}", number, lowest, highest));
    }
    numbers.push_back(static_cast<std::int64_t>(number));
  }
  return numbers;
}

Element::Element(const std::filesystem::path& file, pugi::xml_document& document) {
  const std::int64_t size = readable_size(file);
  if (size > most_bytes) throw FileError(file, text("has {} bytes, and the limit is {}", size, most_bytes));
  take_root(file, document, document.load_file(file.c_str(), parse_options));
}

Element::Element(const std::filesystem::path& file, std::string_view content, pugi::xml_document& document) {
  take_root(file, document, document.load_buffer(content.data(), content.size(), parse_options));
}

void Element::take_root(const std::filesystem::path& file, const pugi::xml_document& document,
                        const pugi::xml_parse_result& parsed) {
  if (!parsed) {
    throw FileError(file,
                    text("is truncated or is not XML: {} at byte {}", parsed.description(), parsed.offset));
  }
  node_ = document.document_element();
  origin_ = text("{}: {}", file.string(), node_.name());
  if (node_.next_sibling().type() == pugi::node_element)
    throw FileError(file, "holds more than one document");
}

void Element::refuse(const std::string& cause) const { Value("", origin_).refuse(cause); }

Element Element::child(const char* name) const {
  const pugi::xml_node found = node_.child(name);
  if (found.empty()) refuse(text("has no <{}>", name));
  if (!found.next_sibling(name).empty()) refuse(text("has more than one <{}>", name));
  return {found, origin_ + "/" + name};
}

std::vector<Element> Element::children(const char* name) const {
  std::vector<Element> found;
  for (const pugi::xml_node node : node_.children(name)) {
    found.push_back({node, text("{}/{}[{}]", origin_, name, found.size() + 1)});
  }
  return found;
}

std::optional<Element> Element::find(std::initializer_list<const char*> path) const {
  Element element = *this;
  for (const char* name : path) {
    if (!element.has(name)) return std::nullopt;
    element = element.child(name);
  }
  return element;
}

Value Element::value() const {
  std::string whole;  // a comment or a CDATA section splits the text
  for (const pugi::xml_node piece : node_.children()) whole += piece.value();
  return {whole, origin_};
}

Value Element::attribute(const char* name) const {
  if (!has_attribute(name)) refuse(text("has no attribute {}", name));
  return {node_.attribute(name).value(), origin_ + "/@" + name};
}

}  // namespace io::qe
