#include <tiff.h>

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>

#include "image/samples.h"
#include "io/exif.h"
#include "io/metadata.h"
#include "io/tiff.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

constexpr std::size_t kStripBytes = 1U << 16U;

TiffEntry one_short(int value) {
  return TiffEntry::shorts(std::array{static_cast<std::uint16_t>(value)});
}

TiffEntry one_long(std::size_t value) {
  return TiffEntry::longs(std::array{static_cast<std::uint32_t>(value)});
}

// The colours, alpha, and the other channels.
PlaneList planes_of(const Image& frame) {
  PlaneList planes = colour_planes(frame);
  if (!frame.alpha.empty()) planes.emplace_back(frame.alpha);
  for (const Image& channel : frame.more_channels) planes.append_range(colour_planes(channel));
  return planes;
}

// Appends a frame's samples, and returns the tags that describe them.
TiffDirectory append_samples(const Image& frame, Bytes& file) {
  const PlaneList planes = planes_of(frame);
  const SampleType type = SampleType::of(frame.depth);
  const std::size_t row_bytes = planes.size() * frame.width * type.bits / 8;
  const std::size_t rows_in_strip = std::max<std::size_t>(1, kStripBytes / row_bytes);
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> sizes;
  Bytes samples;
  for (int row = 0; row < frame.height; ++row) {
    if (row % rows_in_strip == 0) {
      starts.push_back(file.size());
      sizes.push_back(0);
    }
    pack_row(planes, frame.width, row, frame.depth, false, samples);
    file.append_range(samples);
    sizes.back() += row_bytes;
  }
  const auto for_each_plane = [&](int value) {
    return TiffEntry::shorts(std::vector<std::uint16_t>(planes.size(), value));
  };
  constexpr int kFormats[] = {SAMPLEFORMAT_UINT, SAMPLEFORMAT_INT, SAMPLEFORMAT_IEEEFP};
  TiffDirectory tags{{TIFFTAG_IMAGEWIDTH, one_long(frame.width)},
                     {TIFFTAG_IMAGELENGTH, one_long(frame.height)},
                     {TIFFTAG_BITSPERSAMPLE, for_each_plane(type.bits)},
                     {TIFFTAG_COMPRESSION, one_short(COMPRESSION_NONE)},
                     {TIFFTAG_PHOTOMETRIC,
                      one_short(frame.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB)},
                     {TIFFTAG_STRIPOFFSETS, TiffEntry::longs(starts)},
                     {TIFFTAG_SAMPLESPERPIXEL, one_short(static_cast<int>(planes.size()))},
                     {TIFFTAG_ROWSPERSTRIP, one_long(rows_in_strip)},
                     {TIFFTAG_STRIPBYTECOUNTS, TiffEntry::longs(sizes)},
                     {TIFFTAG_PLANARCONFIG, one_short(PLANARCONFIG_CONTIG)},
                     {TIFFTAG_SAMPLEFORMAT, for_each_plane(kFormats[type.kind])}};
  std::vector<std::uint16_t> extras(planes.size() - frame.channels, EXTRASAMPLE_UNSPECIFIED);
  if (!frame.alpha.empty()) extras[0] = EXTRASAMPLE_UNASSALPHA;
  if (!extras.empty()) tags[TIFFTAG_EXTRASAMPLES] = TiffEntry::shorts(extras);

  const Metadata& metadata = frame.metadata;
  if (const auto& resolution = metadata.resolution) {
    tags[TIFFTAG_XRESOLUTION] = TiffEntry::rational(resolution->across);
    tags[TIFFTAG_YRESOLUTION] = TiffEntry::rational(resolution->down);
    tags[TIFFTAG_RESOLUTIONUNIT] = one_short(resolution->unit);
  }
  if (profile_suits(metadata.profile, frame.channels)) {
    tags[TIFFTAG_ICCPROFILE] = {TIFF_UNDEFINED, static_cast<std::uint32_t>(metadata.profile.size()),
                                metadata.profile};
  }
  return tags;
}

// ImageJ's lines, less the stack's shape if that is no longer true, and the comment as one more.
std::string description(const std::string& imagej, std::size_t frames, std::string_view comment) {
  if (imagej.empty()) return std::string(comment);
  constexpr std::string_view kShape[] = {"images", "channels", "slices", "frames", "hyperstack"};
  const bool whole = imagej_value(imagej, "images") == std::to_string(frames);
  std::string text;
  for (const auto part : std::views::split(imagej, '\n')) {
    const std::string_view line(part);
    const std::string_view key = line.substr(0, line.find('='));
    if (line.empty() || key == "lowdim" || (!whole && std::ranges::contains(kShape, key))) continue;
    text += formatted("{}\n", line);
  }
  return formatted("{}lowdim={}\n", text, comment);
}

}  // namespace

// ImageJ takes the frames of its stacks to follow each other, so all samples come first.
Bytes encode_tiff(const Image& image, std::string_view comment) {
  std::vector<const Image*> frames{&image};
  for (const Image& frame : image.more_frames) frames.push_back(&frame);
  double bytes = 0;
  for (const Image* frame : frames) {
    const auto samples = static_cast<double>(planes_of(*frame).size() * frame->pixels());
    bytes += samples * SampleType::of(frame->depth).bits / 8 * (1 + 16.0 / kStripBytes) + 1000 +
             static_cast<double>(frame->metadata.profile.size());
  }
  if (bytes > std::numeric_limits<std::uint32_t>::max() - 1e7) {
    throw Error("the stack would take {:.1f} GB, and a TIFF file holds 4.2", bytes / 1e9)
        .with_code(Error::Code::kTooLarge)
        .with_remedies({"crop"});
  }
  Bytes file = tiff_header();
  file.reserve(static_cast<std::size_t>(bytes) + image.metadata.exif.size() + 2 * comment.size());
  std::vector<TiffDirectory> pages;
  pages.reserve(frames.size());
  for (const Image* frame : frames) pages.push_back(append_samples(*frame, file));

  TiffDirectory& first = pages[0];
  first.merge(Exif(image.metadata.exif).append_to(file));
  // The description is for our record, so the user's own moves next door.
  if (auto own = first.extract(TIFFTAG_IMAGEDESCRIPTION))
    first.insert({TIFFTAG_DOCUMENTNAME, own.mapped()});
  first[TIFFTAG_IMAGEDESCRIPTION] =
      TiffEntry::text(description(image.metadata.imagej, frames.size(), comment));
  for (std::size_t link = kFirstDirectoryLink; const TiffDirectory& page : pages) {
    link = append_directory(page, link, file);
  }
  return file;
}

}  // namespace lowdim
