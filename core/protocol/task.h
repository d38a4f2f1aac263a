#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json.hpp>

#include "lowdim/lowdim.h"
#include "protocol/json.h"
#include "protocol/task_kinds.h"

// The library by name. The command line, the engine and Python each turn their users' words into
// an Order, and its Result into theirs.
namespace lowdim::protocol {

using Input = std::variant<File, Image, Map>;

struct Order {
  Machine machine;
  Arguments options;
  std::vector<Input> inputs;

  // Adds to a training's inputs, for a caller who has more of them than fit in memory.
  std::function<void(TrainingImages&)> gather{};

  // The input, which must be of this kind.
  ImageSource image() const;
  Map map() const;
  bool has_map() const;
};

struct Result {
  std::variant<Image, FilterBank, Map> product;
  Json report;
  std::vector<std::string> notices;
};

// As a file: an image in the given format, or a .npz.
Bytes encode(Result result, std::optional<ImageFormat> format);

class Task {
 public:
  virtual ~Task() = default;

  // What steps, or nothing if the task was done as soon as it was made.
  virtual Job* job() { return nullptr; }

  virtual Result result() = 0;

  // How far a job is: a bank, or a picture with values from 0 to 1.
  virtual std::variant<Image, FilterBank> preview() { return {}; }

  // A synthesis's target.
  virtual const Map* target() const { return nullptr; }
};

std::unique_ptr<Task> start_task(const TaskKind& kind, const Order& order);

// What decides the result, without running it. For an input that is a map, that map's own settings
// stand as `map` in place of the options that it has no use for.
Json settings_of(const TaskKind& kind, const Order& order);

// Of the filters that would measure an image, so that a changed built-in bank is noticed.
std::optional<std::string> filters_checksum(const TaskKind& kind, const Arguments& options);

// The plainest format that holds the result: a PNG if that does, and else a TIFF.
ImageFormat fitting_format(const TaskKind& kind, const Order& order);

// In 8-bit levels. An image of 8 or 16 bits is clipped and rounded, as its file would be.
void add_noise(Image& image, double deviation);

// Each of these is what start_task() runs, for a page that shows more of it.
Synthesis start_synthesis(const Order& order);
Training start_training(const Order& order);

template <class Kind>
Result result_of(const Kind& job) {
  auto [product, report] = job.result();
  return {std::move(product), to_json(report.fields()), std::move(report.notices)};
}

}  // namespace lowdim::protocol
