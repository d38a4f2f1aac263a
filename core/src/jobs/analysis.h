#pragma once

#include <nlohmann/json.hpp>

#include "io/json.h"
#include "jobs/inputs.h"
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
MapSettings settings_for(MapOptions& options);

// Of a picture that open_picture() gave for the same options.
Map analyze_picture(const Image& picture, const Banks& banks, MapOptions& options,
                    const Machine& machine, Notices notices);

}  // namespace lowdim
