#include "io/webp.h"

#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "image/image_builder.h"
#include "io/metadata.h"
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
  ImageBuilder builder({.width = frame.width,
                        .height = frame.height,
                        .colours = 3,
                        .alpha = StoredImage::Alpha::kStraight,
                        .orientation = exif_orientation(find_chunk(file.get(), "EXIF")),
                        .metadata = {Bytes(std::from_range, find_chunk(file.get(), "ICCP"))}},
                       reading);
  if (frame.num_frames > 1) builder.notice("only the first frame of the animation was read");
  const std::unique_ptr<std::uint8_t, void (*)(void*)> pixels(
      WebPDecodeRGBA(frame.fragment.bytes, frame.fragment.size, nullptr, nullptr), WebPFree);
  if (!pixels)
    throw Error("its {}x{} WebP image is damaged, or too large for the memory", frame.width,
                frame.height);
  for (int row = 0; row < frame.height; ++row) {
    builder.add_row(pixels.get() + std::size_t{4} * frame.width * row, SampleType(), 4);
  }
  return builder.finish();
}

}  // namespace lowdim
