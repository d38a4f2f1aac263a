#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace lowdim {

// The variables of a run, by name. Each part of a run lists its own once, in calls to serialize(),
// which copy them in when saving and out when loading. What is loaded is checked.
struct State {
  bool loading = false;
  int format = 2;          // of the checkpoint
  bool same_input = true;  // whether that is of this run's input
  std::string prefix;      // of each name
  std::map<std::string, std::vector<double>> numbers;

  // A large run has no room for a copy of its arrays. They are saved from where they are, so they
  // must outlive the state, and are loaded one at a time.
  std::map<std::string, std::span<const float>> arrays;
  std::function<std::vector<float>(const std::string& name)> load_array;

  // Keeps apart the names of a run within a run.
  void within(const std::string& part, const std::function<void()>& serialize_part);

  void serialize(const std::string& name, double& value);
  void serialize(const std::string& name, bool& value);
  void serialize(const std::string& name, std::uint64_t& value);
  void serialize(const std::string& name, int& value, int least, int greatest);

  // These keep their length.
  void serialize(const std::string& name, std::span<double> values);
  void serialize(const std::string& name, std::span<float> values);
};

}  // namespace lowdim
