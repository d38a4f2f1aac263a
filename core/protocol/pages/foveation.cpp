// Behind the page `foveate`: a metamer and its windows, or the metamers of a test.
#include "model/covariance_map.h"
#include "protocol/pages/page.h"
#include "views/colours.h"

namespace lowdim::protocol {
namespace {

// A test has a synthesis for each of its scalings. The first, which is the slowest, is the job.
std::vector<Synthesis> syntheses_for(const Order& order, bool test) {
  std::vector<Synthesis> syntheses;
  Order each = for_saving(order, "synthesize");
  if (!test) syntheses.push_back(start_synthesis(each));
  for (const double scaling : std::span(kTestScalings).first(test ? std::size(kTestScalings) : 0)) {
    each.options.emplace_back("scaling", formatted("{}", scaling));
    syntheses.push_back(start_synthesis(each));
  }
  return syntheses;
}

class FoveationPage : public Page {
 public:
  FoveationPage(const Order& order, const PageOptions& view)
      : syntheses_(syntheses_for(order, view.test)) {
    const Synthesis& first = syntheses_.front();
    const CovarianceMap& map = first.map().model();
    if (!first.original()) throw Error("a map, and this page needs an image");
    if (!map.settings.foveation) throw UsageError("scaling", "cannot be off on this page");
    describe(*first.original());
    unseen_.pictures["original"] = displayable(*first.original(), first.map());

    const Foveation& foveation = *map.settings.foveation;
    const FoveatedWindows windows = map.layout().foveated_windows();
    unseen_.numbers.insert({{"fixation_x", foveation.x},
                            {"fixation_y", foveation.y},
                            {"fovea", foveation.fovea},
                            {"scaling", foveation.scaling},
                            {"windows", windows.count()},
                            {"measurements", static_cast<double>(map.measurements())}});
    // Each window overlaps its neighbours by more than half, so only every third is drawn each way.
    std::vector<float>& centres = unseen_.series["window_centres"];
    for (const FoveatedWindows::Window window : windows.windows()) {
      if (window.ring % 3 != 1 || window.spoke % 3 != 0 || window.spoke + 3 > windows.spokes())
        continue;
      const auto [x, y] = windows.centre(window);
      centres.insert(centres.end(), {static_cast<float>(x), static_cast<float>(y)});
    }
  }

  Job* job() override { return &syntheses_.front(); }

  void follow_step() override {
    for (Synthesis& other : std::span(syntheses_).subspan(1)) {
      other.step();
      if (job()->done()) other.run();
    }
  }

  std::optional<Image> picture() const override { return syntheses_.front().image(); }

  Json save(std::string_view what) override {
    const Synthesis& first = syntheses_.front();
    return what == "map" ? saved(write_map(first.map()), ".npz") : saved(first.result().image);
  }

 private:
  void show() override {
    for (std::size_t i = 0; i < syntheses_.size(); ++i) {
      const Synthesis& each = syntheses_[i];
      const Image image = each.image();
      unseen_.pictures[syntheses_.size() == 1 ? "result" : formatted("metamer{}", i)] =
          displayable(image, each.map());
      if (i == 0) unseen_.numbers["relative_error"] = relative_error(image, *each.original());
    }
  }

  std::vector<Synthesis> syntheses_;
};

}  // namespace

std::unique_ptr<Page> foveation_page(const Order& order, const PageOptions& view) {
  return std::make_unique<FoveationPage>(order, view);
}

}  // namespace lowdim::protocol
