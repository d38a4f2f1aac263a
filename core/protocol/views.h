#pragma once

#include "protocol/message.h"
#include "views/map_window.h"

// The parts of a snapshot that several pages draw.
namespace lowdim::engine {

// Between 0 and 1, stretched as the map's own image would be.
Image for_display(const Image& image, const MapSource& source);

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

// The share of all eigenvalues in each tenth of a decade from 1e-8 to 10, and the share that is
// less.
void show_eigenvalue_histogram(const std::vector<Image>& eigenvalues, const std::string& name,
                               Snapshot& snapshot);

}  // namespace lowdim::engine
