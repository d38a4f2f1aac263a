#pragma once

#include "lowdim/file.h"

// What image files say about their pixels.
namespace lowdim {

// An unsigned number of up to four bytes, or zero if it lies outside them.
std::uint32_t number_at(ByteView bytes, std::uint64_t offset, int size, bool big_endian);

// 1 to 8, from an EXIF block with or without its "Exif" prefix. 1 is upright, and the default.
int exif_orientation(ByteView exif);

// Whether this is a whole ICC profile, of the colour space of an image with so many channels.
bool profile_suits(ByteView profile, int channels);

}  // namespace lowdim
