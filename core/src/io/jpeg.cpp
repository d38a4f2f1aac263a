#include "io/jpeg.h"

#include "image/image_builder.h"
#include "io/jpeg_reader.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

// Collects what libjpeg writes. Its own jpeg_mem_dest() loses the buffer if an error is thrown.
struct Destination : jpeg_destination_mgr {
  Bytes file;

  Destination() : jpeg_destination_mgr{nullptr, 0, start, grow, finish} {}

  static void start(j_compress_ptr info) { grow(info); }

  static boolean grow(j_compress_ptr info) {
    auto& self = *static_cast<Destination*>(info->dest);
    const std::size_t used = self.file.size();
    self.file.resize(2 * used + 4096);
    self.next_output_byte = &self.file[used];
    self.free_in_buffer = self.file.size() - used;
    return TRUE;
  }

  static void finish(j_compress_ptr info) {
    auto& self = *static_cast<Destination*>(info->dest);
    self.file.resize(self.file.size() - self.free_in_buffer);
  }
};

}  // namespace

Image decode_jpeg(ByteView bytes, const Reading& reading) {
  JpegReader reader(bytes);
  jpeg_decompress_struct& info = *reader.info();
  const int colours = info.num_components;
  if (info.out_color_space == JCS_UNKNOWN) {
    throw Error("unreadable kind of JPEG: it has {} components", colours);
  }
  // CMYK is stored as Photoshop has it, with one for no ink.
  ImageBuilder builder({.width = info.image_width,
                        .height = info.image_height,
                        .colours = colours,
                        .orientation = reader.orientation(),
                        .metadata = reader.metadata()},
                       reading);
  jpeg_start_decompress(&info);
  Bytes samples(std::size_t{info.output_width} * colours);
  while (info.output_scanline < info.output_height) {
    JSAMPROW row = samples.data();
    jpeg_read_scanlines(&info, &row, 1);
    builder.add_row(row, SampleType(), colours);
  }
  jpeg_finish_decompress(&info);
  if (reader.skipped_bytes()) builder.notice("the JPEG has stray bytes, and may be damaged");
  return builder.finish();
}

Bytes encode_jpeg(const Image& image, int quality) {
  jpeg_error_mgr errors{};
  Destination destination;
  jpeg_compress_struct info{};
  const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> cleanup(
      &info, jpeg_destroy_compress);
  info.err = throwing_errors(errors);
  jpeg_create_compress(&info);
  info.dest = &destination;
  info.image_width = image.width;
  info.image_height = image.height;
  info.input_components = image.channels;
  info.in_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&info);
  jpeg_set_quality(&info, quality, TRUE);
  info.optimize_coding = TRUE;
  jpeg_start_compress(&info, TRUE);
  if (const Bytes& profile = image.metadata.profile; !profile.empty()) {
    jpeg_write_icc_profile(&info, profile.data(), static_cast<unsigned>(profile.size()));
  }
  Bytes samples;
  for (int index = 0; index < image.height; ++index) {
    pack_row(image, index, Depth::k8, false, samples);
    JSAMPROW row = samples.data();
    jpeg_write_scanlines(&info, &row, 1);
  }
  jpeg_finish_compress(&info);
  return std::move(destination.file);
}

}  // namespace lowdim
