#include "io/webp.h"

#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>
#include <memory>

#include "image/image_builder.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

ByteView find_chunk(const WebPDemuxer* file, const char* type) {
  WebPChunkIterator found;
  if (WebPDemuxGetChunk(file, type, 1, &found) == 0) return {};
  return {found.chunk.bytes, found.chunk.size};
}

}  // namespace

Image decode_webp(ByteView bytes, const Reading& reading) {
  const WebPData data{bytes.data(), bytes.size()};
  const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> file(WebPDemux(&data),
                                                                  WebPDemuxDelete);
  WebPIterator frame;
  if (!file || WebPDemuxGetFrame(file.get(), 1, &frame) == 0) {
    throw Error("truncated or damaged WebP: it has no whole image");
  }
  StoredImage stored{.width = WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH),
                     .height = WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT),
                     .colours = 3,
                     .alpha = StoredImage::Alpha::kStraight,
                     .metadata = {Bytes(std::from_range, find_chunk(file.get(), "ICCP"))}};
  stored.add_exif(find_chunk(file.get(), "EXIF"));
  ImageBuilder builder(stored, reading);
  if (frame.num_frames > 1) builder.notice("only the first frame of the animation was read");
  const std::unique_ptr<std::uint8_t, void (*)(void*)> pixels(
      WebPDecodeRGBA(frame.fragment.bytes, frame.fragment.size, nullptr, nullptr), WebPFree);
  if (!pixels)
    throw Error("its {}x{} WebP image is damaged, or too large for the memory", frame.width,
                frame.height);
  // The demuxer has checked that the frame lies on the canvas, the rest of which is transparent.
  const std::size_t frame_row = std::size_t{4} * frame.width;
  Bytes line(4 * stored.width);
  for (int row = -frame.y_offset; row < stored.height - frame.y_offset; ++row) {
    std::ranges::fill(line, 0);
    if (row >= 0 && row < frame.height) {
      std::copy_n(pixels.get() + frame_row * row, frame_row,
                  &line[std::size_t{4} * frame.x_offset]);
    }
    builder.add_row(line.data(), SampleType(), 4);
  }
  return builder.finish();
}

}  // namespace lowdim
