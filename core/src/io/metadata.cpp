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

// The block is a TIFF file, whose first directory has entries of a tag, a type, a count and a
// value.
int exif_orientation(ByteView exif) {
  constexpr std::string_view kPrefix("Exif\0\0", 6);
  constexpr std::uint32_t kOrientationTag = 0x112;
  constexpr std::uint32_t kLongType = 4;
  if (as_text(exif).starts_with(kPrefix)) exif = exif.subspan(kPrefix.size());
  const auto number = [&](std::uint64_t offset, int size) {
    return number_at(exif, offset, size, as_text(exif).starts_with("MM"));
  };
  const std::uint64_t directory = number(4, 4);
  const std::uint64_t end = directory + 2 + std::uint64_t{12} * number(directory, 2);
  for (std::uint64_t entry = directory + 2; entry < end && entry < exif.size(); entry += 12) {
    if (number(entry, 2) != kOrientationTag) continue;
    const std::uint32_t value = number(entry + 8, number(entry + 2, 2) == kLongType ? 4 : 2);
    if (value >= 1 && value <= 8) return static_cast<int>(value);
  }
  return 1;
}

bool profile_suits(ByteView profile, int channels) {
  constexpr std::size_t kHeader = 132;
  if (profile.size() < kHeader || number_at(profile, 0, 4, true) != profile.size()) return false;
  const bool padded = profile[8] < 4 || profile.size() % 4 == 0;  // as version 4 requires
  return padded && as_text(profile).substr(16, 4) == (channels == 1 ? "GRAY" : "RGB ");
}

}  // namespace lowdim
