#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lowdim/bank.h"
#include "lowdim/image.h"
#include "lowdim/machine.h"

namespace lowdim {

struct CovarianceMap;

enum class Statistic { kCovariance, kVariance };
inline constexpr std::string_view kStatisticNames[] = {"covariance", "variance"};

struct MapOptions {
  ReadOptions reading{};
  std::optional<BankSource> bank{};
  std::optional<BankSource> second_bank{};
  std::optional<int> layers{};
  int window = 16;
  std::optional<int> stride{};
  Statistic statistic = Statistic::kCovariance;
  std::optional<bool> log_intensity{};
  std::optional<int> scales{};

  // With a scaling, windows grow with their distance from the fixation, and there is no grid.
  std::optional<double> scaling{};
  std::optional<Point> fixation{};
  std::optional<double> fovea{};

  Fields fields();
};

// Changes to the eigenvalues of every window (paper, section 4.2), made in this order.
struct EditOptions {
  std::optional<double> threshold{};
  std::optional<double> adaptive{};
  std::optional<double> power{};
  std::optional<int> rank{};
  std::optional<double> quantize{};

  Fields fields();
  bool any() const { return threshold || adaptive || power || rank || quantize; }
};

struct MapReport {
  double seconds = 0;
  int rows = 0;
  int columns = 0;
  int responses = 0;
  int scales = 0;
  std::int64_t measurements = 0;
  std::optional<std::int64_t> compressed_bytes{};
  std::optional<double> bits_per_pixel{};
  std::vector<std::string> notices{};

  Fields fields();
};

// One of a map's arrays, as its file names it and NumPy sees it: rows × columns × M × M for
// covariances, and rows × columns × M for variances. Foveated windows are one list, in place of the
// rows and columns.
struct MapArray {
  std::string name;
  std::vector<std::int64_t> shape;

  std::size_t size() const;
};

// An image's local covariances (paper, section 4), with the bank and the windows that they were
// measured with. It never changes, and copies share it.
class Map {
 public:
  struct State;
  explicit Map(State state);
  Map(const Map&) = default;
  Map& operator=(const Map&) = default;

  // Of the image.
  Size size() const;
  int channels() const;

  const FilterBank& bank() const;

  // Of the analysis or the edit that made it.
  const MapReport& report() const;

  // One for each scale, from the finest on.
  std::vector<MapArray> arrays() const;
  std::vector<float> values(std::size_t array = 0) const;

  // The same map with other numbers. Matrices that no image could have are refused.
  Map with_values(std::span<const float> values, std::size_t array = 0) const;

  const State& state() const { return *state_; }
  const CovarianceMap& model() const;

 private:
  std::shared_ptr<const State> state_;
};

Map analyze(ImageSource image, MapOptions options = {}, const Machine& machine = {});
Map edit(const Map& map, EditOptions options, const Machine& machine = {});

// How far an image of the map's size is from having the map, in the map's own local scale.
double map_mismatch(const Image& image, const Map& map, const Machine& machine = {});

// As a .npz file.
Map read_map(const File& file, const Machine& machine = {});
Bytes write_map(const Map& map);

// The map φ as a function of the pixels, for use in another optimizer. Pixels are laid out as an
// Image's values, and are taken as they are, with no offset or logarithm. A map is its arrays, one
// after another. Calls may come in any order, and share one set of plans and buffers.
class MapOperator {
 public:
  MapOperator(Size size, int channels, MapOptions options = {}, const Machine& machine = {});
  MapOperator(MapOperator&& other) noexcept;
  MapOperator& operator=(MapOperator&& other) noexcept;
  ~MapOperator();

  std::vector<MapArray> arrays() const;

  // φ(x)
  std::vector<float> apply(std::span<const float> pixels);

  // The gradient of ⟨cotangent, φ(x)⟩ with respect to x.
  std::vector<float> vector_jacobian_product(std::span<const float> pixels,
                                             std::span<const float> cotangent);

 private:
  struct State;
  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace lowdim
