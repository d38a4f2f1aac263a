#include "optimize/state.h"

#include <algorithm>
#include <array>

#include "lowdim/error.h"

namespace lowdim {
namespace {

template <class T>
void load(const std::string& name, const std::vector<T>& stored, std::span<T> values) {
  if (stored.size() != values.size()) {
    throw Error("the checkpoint has {} values for '{}', not {}", stored.size(), name,
                values.size());
  }
  std::ranges::copy(stored, values.begin());
}

void check_range(const std::string& name, double value, double least, double greatest) {
  if (!(value >= least && value <= greatest)) {
    throw Error("the checkpoint gives '{}' as {}, outside {} to {}", name, value, least, greatest);
  }
}

}  // namespace

void State::within(const std::string& part, const std::function<void()>& serialize_part) {
  prefix += part;
  serialize_part();
  prefix.resize(prefix.size() - part.size());
}

void State::serialize(const std::string& name, std::span<double> values) {
  loading ? load(name, numbers[prefix + name], values)
          : numbers[prefix + name].assign_range(values);
}

void State::serialize(const std::string& name, std::span<float> values) {
  if (loading) return load(name, load_array(prefix + name), values);
  arrays[prefix + name] = values;
}

void State::serialize(const std::string& name, double& value) {
  serialize(name, std::span(&value, 1));
}

void State::serialize(const std::string& name, int& value, int least, int greatest) {
  double number = value;
  serialize(name, number);
  check_range(name, number, least, greatest);
  value = static_cast<int>(number);
}

void State::serialize(const std::string& name, bool& value) {
  int number = value ? 1 : 0;
  serialize(name, number, 0, 1);
  value = number == 1;
}

void State::serialize(const std::string& name, std::uint64_t& value) {
  std::array halves{static_cast<double>(value >> 32U), static_cast<double>(value & 0xffffffffU)};
  serialize(name, halves);
  for (const double half : halves) check_range(name, half, 0, 0xffffffffU);
  value = static_cast<std::uint64_t>(halves[0]) << 32U | static_cast<std::uint64_t>(halves[1]);
}

}  // namespace lowdim
