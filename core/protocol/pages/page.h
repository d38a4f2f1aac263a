#pragma once

#include <algorithm>

#include "protocol/message.h"
#include "protocol/task.h"
#include "views/map_window.h"

// What is behind each of the app's pages: a task, and the pictures and numbers that explain it.
namespace lowdim::protocol {

class Page : public Task {
 public:
  Result result() override { throw Error("a page has no result"); }

  // Follows each step of the job.
  virtual void follow_step() {}

  // What has changed since the last call.
  Snapshot snapshot();

  // Adds what there is to say of one place, given as shares of the width and height.
  virtual void probe(double /*x*/, double /*y*/, Snapshot& /*snapshot*/) {}

  // A file of the "image", "bank" or "map" so far: {extension, file, record}.
  virtual Json save(std::string_view what);

  // The synthesis so far, from which the next can go on.
  virtual std::optional<Image> picture() const { return std::nullopt; }

  // Goes on towards the next frame of a moving picture.
  virtual void follow_frame(const File& frame);

 protected:
  // The input's first picture, after the reading options. It also shows what describe() does.
  Image read_input(const Order& order, const ReadOptions& reading);

  // Shows the picture's sizes, and the values that are drawn as "black" and "white".
  void describe(const Image& read);

  Snapshot unseen_;

 private:
  // Adds what changes as the job runs to `unseen_`.
  virtual void show() {}
};

std::unique_ptr<Page> exploration_page(const Order& order, const PageOptions& view);
std::unique_ptr<Page> training_page(const Order& order, const PageOptions& view);
std::unique_ptr<Page> synthesis_page(const Order& order, const PageOptions& view);
std::unique_ptr<Page> foveation_page(const Order& order, const PageOptions& view);
std::unique_ptr<Page> denoising_page(const Order& order, const PageOptions& view);
std::unique_ptr<Page> compression_page(const Order& order, const PageOptions& view);
std::unique_ptr<Page> restoration_page(const Order& order, const PageOptions& view);
std::unique_ptr<Page> texture_page(const Order& order, const PageOptions& view);

// Shows nothing, and saves what the task makes.
std::unique_ptr<Page> file_page(const TaskKind& kind, const Order& order);

// Picks the steps at which a curve gets a point: evenly on a logarithmic axis, and the last.
class Milestones {
 public:
  bool reached(const Job& job) {
    const int steps = job.progress().steps;
    if (steps < next_ && !job.done()) return false;
    next_ = std::max(steps + 1, steps + steps / 3);
    return true;
  }

 private:
  int next_ = 1;
};

// The order, with the format that the task's result will be saved in.
Order for_saving(Order order, std::string_view task);

// As Page::save() gives them. An image goes to a PNG if its depth is a PNG's, and else to a TIFF.
Json saved(Bytes file, std::string_view extension);
Json saved(Image image);

// In decibels, of images that span 0 to 1, as far as they do.
double peak_signal_to_noise(const Image& image, const Image& original);

// Between −1 and 1.
Image filter_picture(const FilterBank& bank, int index);

// `name` is the grey difference, scaled so that three times its RMS is one.
void show_difference(const Image& image, const Image& other, const std::string& name,
                     Snapshot& snapshot);

// "window", "matrix" and "eigenvalues" at a place given as shares of the width and height.
MapWindow show_window(const CovarianceMap& map, double x, double y, Snapshot& snapshot);

// "ellipses", a picture of xx, xy and yy for each window, with "stride" and "ellipse_trace", which
// is that of a large one.
void show_ellipses(Image covariances, const CovarianceMap& map, Snapshot& snapshot);

}  // namespace lowdim::protocol
