#pragma once

#include <string>
#include <vector>

#include "lowdim/map.h"
#include "views/drawing.h"

// The paper's eight figures, computed afresh.
namespace lowdim {

struct Figure {
  // One of our numbers beside the paper's.
  struct Finding {
    std::string quantity;
    std::string ours;
    std::string papers = "not given";
  };

  Drawing picture;
  std::vector<Finding> findings{};
};

// `photo` is grey, from 0 to 1.
Figure global_responses_figure(const Image& photo);
Figure local_responses_figure(const Machine& machine, const Image& photo);
Figure local_correlation_figure(const Machine& machine, const Image& photo);

Figure gradient_scaling_figure(const Machine& machine, const std::vector<Image>& images);
Figure banks_figure(const Machine& machine, const std::vector<Image>& images);

// Figure 6 of covariances, and Figure 7 of variances.
Figure synthesis_figure(const Machine& machine, const Image& photo, Statistic statistic);
Figure edits_figure(const Machine& machine, const Image& photo);

}  // namespace lowdim
