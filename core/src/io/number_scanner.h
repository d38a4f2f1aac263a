#pragma once

#include <charconv>
#include <string_view>

namespace lowdim {

// Reads whole numbers between signs, as in "256x256+40+0". Each call says whether it found its
// part.
class NumberScanner {
 public:
  explicit NumberScanner(std::string_view text) : rest_(text) {}

  bool number(int& value) {
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_.remove_prefix(end - rest_.data());
    return error == std::errc() && value >= 0;
  }

  bool sign(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool end() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

}  // namespace lowdim
