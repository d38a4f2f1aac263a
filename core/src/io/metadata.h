#pragma once

#include "lowdim/image.h"

// What image files say about their pixels.
namespace lowdim {

// An unsigned number of up to four bytes, or zero if it lies outside them.
std::uint32_t number_at(ByteView bytes, std::uint64_t offset, int size, bool big_endian);

// The value on a line "key=value" of ImageJ's description, or empty.
std::string_view imagej_value(std::string_view description, std::string_view key);

// Pixels in a metre, across and down, if the unit is a known length.
std::optional<Point> pixels_in_metre(const Metadata& metadata);

// Whether this is a whole ICC profile, of the colour space of an image with so many channels.
bool profile_suits(ByteView profile, int channels);

}  // namespace lowdim
