#pragma once

#include <optional>

#include "io/reading.h"
#include "jobs/options.h"
#include "model/covariance_map.h"
#include "protocol/message.h"

namespace lowdim::engine {

// {count, size, filters, file} and {rows, columns, responses, values, file}. `file` is the .npz.
Json pack_bank(const FilterBank& bank, const Json& settings);
Json pack_map(const CovarianceMap& map, const Json& settings);

// Turns what a request names into images, banks and maps. An input is a packed image, bank or map;
// a {name, file}; or the {name} of a file that was opened before.
class Inputs {
 public:
  explicit Inputs(double memory_limit) : memory_limit_(memory_limit) {}

  // Keeps a {name, file} if it can be read, and returns "image", "bank" or "map".
  std::string_view open(const Json& input, const Options& options);

  // After the reading options. An opened file is decoded again only when those change.
  DecodedImage image(const Json& input, const Options& options);

  ByteView bytes(const Json& input) const;
  bool is_map(const Json& input) const;
  CovarianceMap map(const Json& input) const;

  // What a map was saved with.
  Json map_settings(const Json& input) const;

  std::optional<FilterBank> bank(const Json& input) const;

 private:
  struct OpenFile {
    Bytes bytes;
    std::string read_with;
    std::optional<DecodedImage> read;
  };

  DecodedImage read_image(ByteView bytes, const std::string& name, const Options& options) const;

  double memory_limit_;
  ByName<OpenFile> files_;
};

}  // namespace lowdim::engine
