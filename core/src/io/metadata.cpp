#include "io/metadata.h"

namespace lowdim {

std::uint32_t number_at(ByteView bytes, std::uint64_t offset, int size, bool big_endian) {
  if (offset + size > bytes.size()) return 0;
  std::uint32_t number = 0;
  for (int i = 0; i < size; ++i) {
    number = 256 * number + bytes[offset + (big_endian ? i : size - 1 - i)];
  }
  return number;
}

std::string_view imagej_value(std::string_view description, std::string_view key) {
  const std::size_t line = description.find("\n" + std::string(key) + "=");
  if (line == std::string_view::npos) return "";
  description.remove_prefix(line + key.size() + 2);
  return description.substr(0, description.find('\n'));
}

std::optional<Point> pixels_in_metre(const Metadata& metadata) {
  if (!metadata.resolution) return std::nullopt;
  const auto [across, down, unit] = *metadata.resolution;
  constexpr std::pair<std::string_view, double> kMetres[] = {
      {"inch", 0.0254}, {"m", 1},           {"cm", 1e-2},      {"mm", 1e-3}, {"um", 1e-6},
      {"micron", 1e-6}, {"\\u00B5m", 1e-6}, {"microns", 1e-6}, {"nm", 1e-9}};
  const std::string_view name = unit == 2   ? "inch"
                                : unit == 3 ? "cm"
                                            : imagej_value(metadata.imagej, "unit");
  for (const auto& [known, metres] : kMetres) {
    if (name == known) return Point{across / metres, down / metres};
  }
  return std::nullopt;
}

bool profile_suits(ByteView profile, int channels) {
  constexpr std::size_t kHeader = 132;
  if (profile.size() < kHeader || number_at(profile, 0, 4, true) != profile.size()) return false;
  const bool padded = profile[8] < 4 || profile.size() % 4 == 0;  // as version 4 requires
  return padded && as_text(profile).substr(16, 4) == (channels == 1 ? "GRAY" : "RGB ");
}

}  // namespace lowdim
