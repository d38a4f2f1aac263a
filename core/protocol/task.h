#pragma once

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "jobs/job.h"
#include "jobs/preparation.h"
#include "protocol/inputs.h"

namespace lowdim::engine {

// A request to start, unpacked. It lasts only while the task is being made.
struct Order {
  Compute& compute;
  Inputs& files;
  const Json& request;
  Options options;

  const Json& input(std::size_t index = 0) const { return request.at("inputs").at(index); }
  DecodedImage image(std::size_t index = 0) const { return files.image(input(index), options); }
  BankFiles bank_files() const {
    return {files.bank(request.value("bank", Json())),
            files.bank(request.value("secondBank", Json()))};
  }
  Banks banks() const { return choose_banks(options, bank_files()); }

  // Whether a page will draw it. Otherwise the task works out nothing but its result.
  bool live() const { return request.contains("view"); }

  // A setting of that page's own.
  std::string view(const char* name) const { return live() ? request["view"].value(name, "") : ""; }

  // The options that decide the result, to be saved with it.
  Json settings(unsigned groups) const;
};

// One use of the library: a function of the JavaScript interface, or what is behind a page.
class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  // What steps, or nothing if the task was done as soon as it was made.
  virtual const Job* job() const { return nullptr; }
  virtual void step() {}

  // Adds what has changed since the last call.
  virtual void show(Snapshot& /*snapshot*/) {}

  // Adds what there is to say of one place, given as shares of the width and height.
  virtual void probe(double /*x*/, double /*y*/, Snapshot& /*snapshot*/) {}

  // What the JavaScript function returns.
  virtual Json result();

  // A file of the "image", "bank" or "map" so far: {extension, file, notices}.
  virtual Json save(std::string_view what);
};

// Picks the steps at which a curve gets a point: evenly on a logarithmic axis, and the last.
class Milestones {
 public:
  bool reached(const Job& job) {
    if (job.steps() < next_ && !job.done()) return false;
    next_ = std::max(job.steps() + 1, job.steps() + job.steps() / 10);
    return true;
  }

 private:
  int next_ = 1;
};

// The options, as they were saved, in the text of an image file of this extension.
Json save_image(Image image, std::string_view extension, std::optional<Depth> depth,
                const Json& settings);

// As a PNG if that can hold it, and else as .npy.
Json save_image(const Image& image, const Json& settings);

// Rounds the image if there is a depth, and packs it with any notice of that.
Json pack_rounded(Image& image, std::optional<Depth> depth);

// Adds the sizes of an image and of its file.
void show_sizes(const DecodedImage& read, Snapshot& snapshot);

std::unique_ptr<Task> start_reading(const Order& order);
std::unique_ptr<Task> start_writing(const Order& order);
std::unique_ptr<Task> start_analysis(const Order& order);
std::unique_ptr<Task> start_editing(const Order& order);
std::unique_ptr<Task> start_exploration(const Order& order);
std::unique_ptr<Task> start_training(const Order& order);
std::unique_ptr<Task> start_synthesis(const Order& order);
std::unique_ptr<Task> start_denoising(const Order& order);
std::unique_ptr<Task> start_restoration(const Order& order);
std::unique_ptr<Task> start_compression(const Order& order);
std::unique_ptr<Task> start_texture(const Order& order);

}  // namespace lowdim::engine
