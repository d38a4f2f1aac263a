#include "io/tiff.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <utility>

#include "image/image_builder.h"
#include "io/exif.h"
#include "io/metadata.h"
#include "io/tiff_file.h"
#include "lowdim/error.h"
#include "lowdim/format.h"

namespace lowdim {
namespace {

using Short = std::uint16_t;
using Long = std::uint32_t;

// One curve for each of the image's colours, or none if the samples are not indices.
using Palette = std::vector<std::vector<float>>;

Palette read_palette(TiffFile& file, SampleType type) {
  std::array<Short*, 3> curves{};
  file.check(type.kind == SampleType::kUnsigned && type.bits <= 16 &&
             TIFFGetField(file.get(), TIFFTAG_COLORMAP, &curves[0], &curves[1], &curves[2]) == 1);
  Palette palette;
  float greatest = 0;
  bool bytes_on_top = true;
  for (const Short* curve : curves) {
    const std::span levels(curve, std::size_t{1} << type.bits);
    greatest = std::max<float>(greatest, std::ranges::max(levels));
    bytes_on_top &= std::ranges::all_of(levels, [](Short level) { return level % 256 == 0; });
    palette.emplace_back(levels.begin(), levels.end());
  }
  // The format has 16-bit levels. Some programs write 8-bit ones, as they are or times 256.
  const float top = greatest < 256 ? 255 : bytes_on_top ? 255 * 256 : 65535;
  for (std::vector<float>& curve : palette) {
    for (float& level : curve) level /= top;
  }
  if (palette[0] == palette[1] && palette[0] == palette[2]) palette.resize(1);
  return palette;
}

// How a page's samples make up its pixels.
struct Page {
  StoredImage stored;
  SampleType type;
  int samples = 1;         // in a pixel
  int colour_samples = 1;  // the first of them
  int alpha_sample = 0;
  Palette palette{};
  std::vector<int> other_samples{};  // channels beside those
};

SampleType read_sample_type(const TiffFile& file) {
  const auto format = file.field<Short>(TIFFTAG_SAMPLEFORMAT);
  const SampleType type{format == SAMPLEFORMAT_IEEEFP ? SampleType::kFloat
                        : format == SAMPLEFORMAT_INT  ? SampleType::kSigned
                                                      : SampleType::kUnsigned,
                        file.field<Short>(TIFFTAG_BITSPERSAMPLE)};
  if (format > SAMPLEFORMAT_VOID || !type.readable()) {
    throw Error("unreadable kind of TIFF: it has {}-bit samples of format {}", type.bits, format);
  }
  return type;
}

int count_colour_samples(TiffFile& file, Short photometric, Short compression) {
  switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE:
      return 1;
    case PHOTOMETRIC_RGB:
      return 3;
    case PHOTOMETRIC_SEPARATED:
      if (file.field<Short>(TIFFTAG_INKSET) == INKSET_CMYK) return 4;
      break;
    case PHOTOMETRIC_YCBCR:
      if (compression != COMPRESSION_JPEG) break;
      if (file.field<Short>(TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG) break;
      file.check(TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) == 1);
      return 3;
    default:
      break;
  }
  throw Error("unreadable kind of TIFF: its colour space, {}, is not grey, RGB, palette or CMYK",
              photometric);
}

void find_alpha(const TiffFile& file, Page& page) {
  Short count = 0;
  Short* kinds = nullptr;
  TIFFGetFieldDefaulted(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  for (int extra = count - 1; extra >= 0; --extra) {
    const int sample = page.samples - count + extra;
    if (kinds[extra] == EXTRASAMPLE_UNSPECIFIED || sample < page.colour_samples) continue;
    page.alpha_sample = sample;
    page.stored.alpha = kinds[extra] == EXTRASAMPLE_ASSOCALPHA ? StoredImage::Alpha::kPremultiplied
                                                               : StoredImage::Alpha::kStraight;
  }
}

bool is_preview(const TiffFile& file) {
  return (file.field<Long>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
}

Page read_page(TiffFile& file) {
  Page page{.stored = {.width = file.field<Long>(TIFFTAG_IMAGEWIDTH),
                       .height = file.field<Long>(TIFFTAG_IMAGELENGTH),
                       .orientation = file.field<Short>(TIFFTAG_ORIENTATION)},
            .type = read_sample_type(file),
            .samples = file.field<Short>(TIFFTAG_SAMPLESPERPIXEL)};
  check_image_size(page.stored.width, page.stored.height);
  if (is_preview(file)) {
    throw Error("its first page is only a preview, as in a camera's raw file; export it as a TIFF");
  }
  const auto compression = file.field<Short>(TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0) {
    const TIFFCodec* codec = TIFFFindCODEC(compression);
    throw Error("unreadable kind of TIFF: its compression is {}; save it with none, LZW or ZIP",
                codec ? codec->name : std::to_string(compression));
  }
  const auto photometric = file.field<Short>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  page.colour_samples = count_colour_samples(file, photometric, compression);
  if (page.samples < page.colour_samples) {
    throw Error("damaged TIFF: its colours need {} samples, and it has {}", page.colour_samples,
                page.samples);
  }
  if (photometric == PHOTOMETRIC_PALETTE) page.palette = read_palette(file, page.type);
  page.stored.colours =
      page.palette.empty() ? page.colour_samples : static_cast<int>(page.palette.size());
  page.stored.depth = page.type.depth();
  page.stored.inverted =
      photometric == PHOTOMETRIC_MINISWHITE || photometric == PHOTOMETRIC_SEPARATED;
  find_alpha(file, page);
  for (int sample = page.colour_samples; sample < page.samples; ++sample) {
    if (sample != page.alpha_sample) page.other_samples.push_back(sample);
  }
  const auto across = file.field<float>(TIFFTAG_XRESOLUTION);
  const auto down = file.field<float>(TIFFTAG_YRESOLUTION);
  if (across > 0 && down > 0) {
    page.stored.metadata.resolution = {across, down, file.field<Short>(TIFFTAG_RESOLUTIONUNIT)};
  }
  Long size = 0;
  const std::uint8_t* profile = nullptr;
  if (TIFFGetField(file.get(), TIFFTAG_ICCPROFILE, &size, &profile) == 1) {
    page.stored.metadata.profile.assign(profile, profile + size);
  }
  return page;
}

// A row of tiles, or a strip, which is one tile as wide as the image. In a planar file each
// sample has its own.
class Band {
 public:
  Band(TiffFile& file, const Page& page, std::size_t file_size, double memory_limit)
      : file_(file),
        page_(page),
        tiled_(TIFFIsTiled(file.get()) != 0),
        planar_(file.field<Short>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
        width_(tiled_ ? file.field<Long>(TIFFTAG_TILEWIDTH) : page.stored.width),
        height_(std::min<std::int64_t>(
            file.field<Long>(tiled_ ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
            page.stored.height)),
        row_bytes_((width_ * (planar_ ? 1 : page.samples) * page.type.bits + 7) / 8) {
    file.check(width_ > 0 && height_ > 0);
    across_ = (page.stored.width + width_ - 1) / width_;
    layers_ = planar_ ? page.samples : 1;
    // LZW packs at most 1,400 bytes into one. Fax codes spend a bit on a row, however long.
    const double bytes = 1.0 * layers_ * across_ * height_ * row_bytes_;
    const double whole = bytes * static_cast<double>(page.stored.height) / height_;
    const double ratio = page.type.bits == 1 ? 1e5 : 1400;
    if (whole > 65536 + ratio * static_cast<double>(file_size)) {
      throw Error("truncated TIFF: its {} bytes end before its {}x{} pixels do", file_size,
                  page.stored.width, page.stored.height);
    }
    if (bytes > std::min(memory_limit, static_cast<double>(PTRDIFF_MAX))) {
      throw Error("one strip of this TIFF needs {:.2g} GB of memory, which is more than there is",
                  bytes / 1e9);
    }
    samples_.resize(static_cast<std::size_t>(bytes));
  }

  // One sample of each pixel in a row. Rows are asked for in order.
  void read(std::int64_t row, int sample, double divisor, std::span<float> to) {
    if (row >= top_ + height_ || top_ < 0) load(row);
    for (std::int64_t tile = 0; tile < across_; ++tile) {
      const std::span part = to.subspan(tile * width_);
      unpack_samples(start(planar_ ? sample : 0, tile) + (row - top_) * row_bytes_, page_.type,
                     planar_ ? 0 : sample, planar_ ? 1 : page_.samples, divisor,
                     part.first(std::min<std::int64_t>(width_, std::ssize(part))));
    }
  }

 private:
  std::uint8_t* start(int layer, std::int64_t tile) {
    return &samples_[(layer * across_ + tile) * height_ * row_bytes_];
  }

  void load(std::int64_t top) {
    top_ = top;
    TIFF* tiff = file_.get();
    const auto size =
        static_cast<tmsize_t>(std::min(height_, page_.stored.height - top) * row_bytes_);
    for (int layer = 0; layer < layers_; ++layer) {
      for (std::int64_t tile = 0; tile < across_; ++tile) {
        const tmsize_t decoded =
            tiled_ ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, tile * width_, top, 0, layer),
                                         start(layer, tile), size)
                   : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, layer),
                                          start(layer, tile), size);
        file_.check(decoded == size);
      }
    }
  }

  TiffFile& file_;
  const Page& page_;
  bool tiled_;
  bool planar_;
  std::int64_t width_;  // of a tile
  std::int64_t height_;
  std::int64_t row_bytes_;
  std::int64_t across_ = 0;
  int layers_ = 0;
  std::int64_t top_ = -1;
  Bytes samples_;
};

// read(row, sample, divisor, to) gives one sample of each pixel in a row.
template <class Read>
Image read_frame(const Page& page, const Reading& reading, const Read& read) {
  ImageBuilder builder(page.stored, reading);
  std::vector<ImageBuilder> others;
  for (std::size_t i = 0; reading.whole_stack && i < page.other_samples.size(); ++i) {
    const StoredImage& first = page.stored;
    others.emplace_back(StoredImage{.width = first.width,
                                    .height = first.height,
                                    .depth = first.depth,
                                    .orientation = first.orientation},
                        reading);
  }
  builder.notice_wide_integers(page.type);
  const double top = page.type.maximum();
  for (std::int64_t row = 0; row < page.stored.height; ++row) {
    for (int plane = 0; plane < builder.planes(); ++plane) {
      const std::span values = builder.row(plane);
      if (plane == page.stored.colours) {
        read(row, page.alpha_sample, top, values);
      } else if (page.palette.empty()) {
        read(row, plane, top, values);
      } else {
        read(row, 0, 1, values);
        for (float& value : values) value = page.palette[plane][static_cast<std::size_t>(value)];
      }
    }
    builder.add_row();
    for (std::size_t i = 0; i < others.size(); ++i) {
      read(row, page.other_samples[i], top, others[i].row(0));
      others[i].add_row();
    }
  }
  Image image = builder.finish();
  // Programs mark a fourth channel of measurements as alpha, which is then nowhere half opaque.
  if (!image.alpha.empty() && page.stored.alpha == StoredImage::Alpha::kStraight &&
      std::ranges::max(image.alpha) < 0.5F) {
    Image& channel = image.more_channels.emplace_back(image.width, image.height, 1, image.depth);
    channel.values = std::exchange(image.alpha, {});
  }
  for (ImageBuilder& other : others) image.more_channels.push_back(other.finish());
  return image;
}

Image read_current_page(TiffFile& file, const Page& page, ByteView bytes, const Reading& reading) {
  Band band(file, page, bytes.size(), reading.memory_limit);
  return read_frame(page, reading, [&](auto... arguments) { band.read(arguments...); });
}

// Previews do not count. It leaves the file at its first page.
int count_pages(TiffFile& file) {
  int pages = 1;
  while (TIFFLastDirectory(file.get()) == 0 && TIFFReadDirectory(file.get()) == 1) {
    pages += is_preview(file) ? 0 : 1;
  }
  file.check(TIFFSetDirectory(file.get(), 0) == 1);
  return pages;
}

// ImageJ may describe only a stack's first frame, and let the others follow it uncompressed.
Image read_following_frame(TiffFile& file, const Page& page, ByteView bytes, int index,
                           const Reading& reading) {
  const auto row_bytes = static_cast<std::uint64_t>(TIFFScanlineSize64(file.get()));
  const std::uint64_t frame_bytes = row_bytes * page.stored.height;
  const std::uint64_t first = TIFFGetStrileOffset(file.get(), 0);
  if (first > bytes.size() || frame_bytes == 0 ||
      (bytes.size() - first) / frame_bytes <= 1U * index) {
    throw Error("truncated TIFF: it ends before frame {} of its ImageJ stack does", index + 1);
  }
  SampleType type = page.type;
  type.big_endian = TIFFIsBigEndian(file.get()) != 0;
  return read_frame(page, reading,
                    [&](std::int64_t row, int sample, double divisor, std::span<float> to) {
                      unpack_samples(&bytes[first + index * frame_bytes + row * row_bytes], type,
                                     sample, page.samples, divisor, to);
                    });
}

bool is_raw_and_interleaved(const TiffFile& file, const Page& page) {
  return file.field<Short>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
         TIFFIsTiled(file.get()) == 0 &&
         (page.samples == 1 || file.field<Short>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG);
}

void add_metadata(const TiffFile& file, ByteView bytes, Metadata& metadata) {
  const std::string_view description = file.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  if (description.starts_with("ImageJ=")) metadata.imagej = description;
  Exif exif(bytes);
  // A program's description, in ImageJ's lines, JSON or XML, is of this file's layout.
  if (!metadata.imagej.empty() || description.starts_with('{') || description.starts_with('<')) {
    exif.main.erase(TIFFTAG_IMAGEDESCRIPTION);
  }
  metadata.exif = exif.block();
}

}  // namespace

Image decode_tiff(ByteView bytes, const Reading& reading) {
  TiffFile file(bytes);
  const int pages = count_pages(file);
  Page page = read_page(file);
  add_metadata(file, bytes, page.stored.metadata);
  int frames = pages;
  if (pages == 1 && is_raw_and_interleaved(file, page)) {
    const std::string_view count = imagej_value(page.stored.metadata.imagej, "images");
    std::from_chars(count.data(), count.data() + count.size(), frames);
    frames = std::max(frames, 1);
  }
  // Alpha may turn out to be a channel, which only a TIFF can hold.
  const std::int64_t channels = 1 + page.samples - page.colour_samples;
  page.stored.pictures =
      static_cast<int>(std::min<std::int64_t>(frames * channels, std::numeric_limits<int>::max()));
  Image image = read_current_page(file, page, bytes, reading);
  if (!reading.whole_stack) {
    const std::size_t unused =
        page.other_samples.size() + std::exchange(image.more_channels, {}).size();
    notice_first_picture(frames, page.samples - unused, unused, image.notices);
    return image;
  }
  page.stored.metadata.exif.clear();
  page.stored.pictures = 1;
  Reading rest = reading;
  for (int index = 1; index < frames; ++index) {
    const Image& last = index == 1 ? image : image.more_frames.back();
    rest.memory_limit -=
        4.0 * static_cast<double>(last.values.size() + last.more_channels.size() * last.pixels());
    if (pages == 1) {
      image.more_frames.push_back(read_following_frame(file, page, bytes, index, rest));
      continue;
    }
    do {
      file.check(TIFFReadDirectory(file.get()) == 1);
    } while (is_preview(file));
    image.more_frames.push_back(read_current_page(file, read_page(file), bytes, rest));
  }
  return image;
}

}  // namespace lowdim
