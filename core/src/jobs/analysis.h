#pragma once

#include <nlohmann/json.hpp>

#include "io/json.h"
#include "jobs/inputs.h"
#include "lowdim/error.h"
#include "lowdim/map.h"
#include "model/covariance_map.h"

namespace lowdim {

struct Map::State {
  CovarianceMap map;
  Json settings;  // how it was made
  MapReport report{};
};

// These two check the options.
Banks banks_for(MapOptions& options);
void check_windows(MapOptions& options);

// For an option that was given together with a scaling, and means nothing there.
Error grid_option_error(std::string_view option);

// With the defaults that follow from the window and the image's size.
MapLayout layout_for(const MapOptions& options, const Banks& banks, Size size, int channels);

// Of a picture that open_picture() gave for the same options.
Map analyze_picture(const Image& picture, const Banks& banks, MapOptions& options,
                    const Machine& machine, Notices notices);

}  // namespace lowdim
