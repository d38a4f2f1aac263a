// Behind the page `texture`: stacked maps, pooled over the whole image.
#include <utility>

#include "jobs/inputs.h"
#include "protocol/pages/page.h"
#include "views/colours.h"

namespace lowdim::protocol {
namespace {

// A page's pictures have one size. The rest of this one is the image's mean.
Image centred_in(const Image& image, Size size) {
  Image result(size.width, size.height, image.channels);
  std::ranges::fill(result.values, static_cast<float>(statistics(image).mean));
  const int left = (size.width - image.width) / 2;
  const int top = (size.height - image.height) / 2;
  for (int c = 0; c < image.channels; ++c) {
    for (int y = std::max(0, top); y < std::min(size.height, top + image.height); ++y) {
      for (int x = std::max(0, left); x < std::min(size.width, left + image.width); ++x) {
        result.at(y, x, c) = image.at(y - top, x - left, c);
      }
    }
  }
  return result;
}

// Two copies each way, at half the size.
Image tiled(const Image& image) {
  Image result = image;
  for (int c = 0; c < image.channels; ++c) {
    const auto at = [&](int y, int x) { return image.at(y % image.height, x % image.width, c); };
    for (int y = 0; y < 2 * image.height; y += 2) {
      for (int x = 0; x < 2 * image.width; x += 2) {
        result.at(y / 2, x / 2, c) =
            (at(y, x) + at(y, x + 1) + at(y + 1, x) + at(y + 1, x + 1)) / 4;
      }
    }
  }
  return result;
}

class TexturePage : public Page {
 public:
  TexturePage(const Order& order, const PageOptions& view)
      : TexturePage(order, view, parse<TextureOptions>(for_saving(order, "texture").options)) {}

  Job* job() override { return &texture_; }

  void follow_step() override {
    if (control_) control_->step();
  }

  Json save(std::string_view what) override {
    return what == "image" ? saved(texture_.result().image) : Page::save(what);
  }

 private:
  TexturePage(const Order& order, const PageOptions& view, TextureOptions options)
      : texture_(order.image(), options, order.machine) {
    const Image source = read_input(order, options.reading);
    range_ = statistics(source);
    const Size size = texture_.size();
    unseen_.numbers["width"] = size.width;
    unseen_.numbers["height"] = size.height;
    unseen_.numbers["measurements"] = static_cast<double>(texture_.measurements());
    unseen_.pictures["original"] = centred_in(displayable(source), size);
    // The second source is shown even while it has no part in the sample.
    if (Notices told; options.mix_with) {
      const Image other = open_picture(*options.mix_with, options.reading, order.machine, told);
      unseen_.pictures["other"] = centred_in(displayable(other), size);
      if (options.mix != 0) range_.greatest = std::max(range_.greatest, statistics(other).greatest);
    }
    if (!view.control) return;
    options.layers = 1;
    options.second_bank.reset();
    control_.emplace(order.image(), options, order.machine);
    unseen_.numbers["rival_measurements"] = static_cast<double>(control_->measurements());
  }

  void show() override {
    const auto shown = [&](const Texture& texture) {
      return displayable(texture.image(), range_.least, range_.greatest);
    };
    unseen_.pictures["result"] = shown(texture_);
    unseen_.pictures["tiled"] = tiled(unseen_.pictures["result"]);
    if (control_) unseen_.pictures["rival"] = shown(*control_);
  }

  Texture texture_;
  std::optional<Texture> control_;  // of the first layer alone
  ImageStatistics range_;
};

}  // namespace

std::unique_ptr<Page> texture_page(const Order& order, const PageOptions& view) {
  return std::make_unique<TexturePage>(order, view);
}

}  // namespace lowdim::protocol
