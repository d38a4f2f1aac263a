#include "protocol/options.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>

#include "io/text.h"
#include "lowdim/error.h"

namespace lowdim::protocol {
namespace {

using enum Field::Kind;

// The numbers in a text such as "256x256+40+0", which has exactly these signs between them.
std::optional<std::vector<double>> numbers_in(std::string_view text, std::string_view signs,
                                              bool whole) {
  std::vector<double> numbers;
  for (std::size_t index = 0; index <= signs.size(); ++index) {
    const std::size_t end = index < signs.size() ? text.find(signs[index]) : text.size();
    if (end == 0 || end == std::string_view::npos) return std::nullopt;
    const std::string part(text.substr(0, end));
    char* rest = nullptr;
    const double number = std::strtod(part.c_str(), &rest);
    if (rest != part.c_str() + part.size() || std::isnan(number)) return std::nullopt;
    if (whole && number != std::floor(number)) return std::nullopt;
    numbers.push_back(number);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return numbers;
}

std::optional<std::vector<int>> lengths_in(std::string_view text, std::string_view signs) {
  const std::optional numbers = numbers_in(text, signs, true);
  const auto fits = [](double each) {
    return each >= 0 && each <= std::numeric_limits<int>::max();
  };
  if (!numbers || !std::ranges::all_of(*numbers, fits)) return std::nullopt;
  return std::vector<int>(numbers->begin(), numbers->end());
}

double parse_number(const Field::About& about, std::string_view text, bool whole) {
  const std::optional numbers = numbers_in(text, "", whole);
  if (!numbers) throw UsageError(about.name, "'{}' is not a {}number", text, whole ? "whole " : "");
  if (numbers->front() < about.least || numbers->front() > about.greatest) {
    throw UsageError(about.name, "'{}' is outside {} to {}", text, about.least, about.greatest);
  }
  return numbers->front();
}

Field::Value parse_form(const Field& field, std::string_view text) {
  const Field::About& about = field.about;
  switch (field.kind) {
    case kSwitch:
      if (text == "true" || text == "on" || text == "1") return 1.0;
      if (text == "false" || text == "off" || text == "0") return 0.0;
      throw UsageError(about.name, "'{}' is not true or false", text);
    case kInteger:
    case kNumber:
      return parse_number(about, text, field.kind == kInteger);
    case kChoice:
      if (const auto found = std::ranges::find(about.choices, text == "tiff" ? "tif" : text);
          found != about.choices.end()) {
        return static_cast<double>(found - about.choices.begin());
      }
      throw UsageError(about.name, "'{}' is not one of {}", text, joined(about.choices));
    case kPoint:
      if (const auto at = numbers_in(text, ",", false)) return Point{(*at)[0], (*at)[1]};
      throw UsageError(about.name, "'{}' is not of the form X,Y, such as 120,80", text);
    case kSize:
      if (const auto sides = lengths_in(text, text.contains('x') ? "x" : "")) {
        return Size{sides->front(), sides->back()};
      }
      throw UsageError(about.name, "'{}' is not of the form WxH, such as 512x256", text);
    case kRectangle:
      if (const auto area = lengths_in(text, "x++"); area && (*area)[0] > 0 && (*area)[1] > 0) {
        return Rectangle{(*area)[2], (*area)[3], (*area)[0], (*area)[1]};
      }
      throw UsageError(about.name, "'{}' is not of the form WxH+X+Y, such as 256x256+40+0", text);
    default:
      return std::string(text);
  }
}

void assign_source(const Field& field, const Argument& argument) {
  const auto* text = std::get_if<std::string>(&argument);
  if (const auto* file = std::get_if<File>(&argument)) {
    field.kind == kImage ? void(field.image() = *file) : void(field.bank() = *file);
  } else if (field.kind == kImage && std::holds_alternative<Image>(argument)) {
    field.image() = std::get<Image>(argument);
  } else if (field.kind == kBank && std::holds_alternative<FilterBank>(argument)) {
    field.bank() = std::get<FilterBank>(argument);
  } else if (field.kind == kBank && text && names_builtin_bank(*text)) {
    field.bank() = std::stoi(*text);
  } else {
    throw UsageError(field.about.name, "{}is not {}", text ? "'" + *text + "' " : "",
                     field.kind == kImage ? "an image" : "a bank");
  }
}

}  // namespace

std::string with_hyphens(std::string_view name) {
  std::string result(name);
  std::ranges::replace(result, '_', '-');
  return result;
}

std::string in_camel_case(std::string_view name) {
  std::string result;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool word_starts = name[at] == '_' && at + 1 < name.size();
    result += word_starts ? static_cast<char>(std::toupper(name[++at] & 0xff)) : name[at];
  }
  return result;
}

std::string with_underscores(std::string_view name) {
  std::string result;
  for (const unsigned char letter : name) {
    if (letter == '-' || std::isupper(letter) != 0) result += '_';
    if (letter != '-') result += static_cast<char>(std::tolower(letter));
  }
  return result;
}

const Field* find_field(const Fields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, with_underscores(name),
                                       [](const Field& field) { return field.about.name; });
  return found == fields.end() ? nullptr : &*found;
}

Field::Value parse(const Field& field, std::string_view text) {
  Field::Value value = parse_form(field, text);
  check_range(field, value);
  return value;
}

bool names_builtin_bank(std::string_view text) {
  return !text.empty() && text.size() < 10 && text.find_first_not_of("0123456789") == text.npos;
}

void assign(const Fields& fields, const Arguments& arguments) {
  for (const auto& [name, argument] : arguments) {
    const Field* field = find_field(fields, name);
    if (!field) throw UsageError("", "there is no option '{}' here", name);
    if (field->is_source()) {
      assign_source(*field, argument);
    } else if (const auto* text = std::get_if<std::string>(&argument)) {
      field->set(parse(*field, *text));
    } else {
      throw UsageError(field->about.name, "takes no image, bank or file");
    }
  }
}

}  // namespace lowdim::protocol
