#pragma once

#include <cstdint>
#include <span>

#include "protocol/message.h"

namespace lowdim::app {

struct Picture {
  Image image;
  std::uint64_t id = 0;  // no other content has had it
};

// The snapshots of a task, laid over each other. What is not there yet reads as empty.
class Shown {
 public:
  void clear() {
    pictures_.clear();
    series_.clear();
    numbers_.clear();
  }

  void add(protocol::Snapshot snapshot) {
    for (auto& [name, image] : snapshot.pictures) pictures_[name] = {std::move(image), ++last_id_};
    for (auto& [name, values] : snapshot.series) series_[name] = std::move(values);
    for (const auto& [name, value] : snapshot.numbers) numbers_[name] = value;
  }

  bool empty() const { return pictures_.empty(); }
  const protocol::ByName<double>& numbers() const { return numbers_; }

  const Picture* picture(std::string_view name) const {
    const auto found = pictures_.find(name);
    return found == pictures_.end() ? nullptr : &found->second;
  }

  std::span<const float> series(std::string_view name) const {
    const auto found = series_.find(name);
    return found == series_.end() ? std::span<const float>() : found->second;
  }

  double number(std::string_view name, double otherwise = 0) const {
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? otherwise : found->second;
  }

 private:
  protocol::ByName<Picture> pictures_;
  protocol::ByName<std::vector<float>> series_;
  protocol::ByName<double> numbers_;
  std::uint64_t last_id_ = 0;
};

}  // namespace lowdim::app
