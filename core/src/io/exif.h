#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "lowdim/image.h"

// TIFF's directories of tagged values, which an EXIF block is made of too (TIFF 6.0, section 2).
// libtiff has no call that copies a tag without knowing it, so they are read and written here.
namespace lowdim {

struct TiffEntry {
  std::uint16_t type;
  std::uint32_t count;
  Bytes value;  // little-endian

  static TiffEntry shorts(std::span<const std::uint16_t> values);
  static TiffEntry longs(std::span<const std::uint32_t> values);
  static TiffEntry text(std::string_view text);
  static TiffEntry rational(double value);
};
using TiffDirectory = std::map<std::uint16_t, TiffEntry>;

struct Exif {
  // From a block with or without its "Exif" prefix, or from a TIFF file. What is damaged is left
  // out, and so is what would not be true of a copy that is turned, cropped or scaled: sizes,
  // places, the thumbnail, and the maker's note, which holds more of those.
  explicit Exif(ByteView block);

  int orientation = 1;  // 1 to 8, of which 1 is upright
  std::optional<Metadata::Resolution> resolution;
  TiffDirectory main;
  TiffDirectory photo;
  TiffDirectory location;

  // Without the first two, or empty if there is nothing else.
  Bytes block() const;

  // Appends the other directories to a TIFF file, and returns the main one, which points to them.
  TiffDirectory append_to(Bytes& file) const;
};

// The start of a little-endian file. Its first directory's offset goes at kFirstDirectoryLink.
Bytes tiff_header();
inline constexpr std::size_t kFirstDirectoryLink = 4;

// Appends a directory, stores its offset at `link`, and returns where the next one's goes.
std::size_t append_directory(const TiffDirectory& directory, std::size_t link, Bytes& file);

}  // namespace lowdim
