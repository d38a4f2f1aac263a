#include "parsers.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "io/codecs.h"
#include "io/exif.h"
#include "io/metadata.h"
#include "io/npy.h"
#include "io/zip.h"
#include "lowdim/texture.h"
#include "model/model_files.h"
#include "optimize/checkpoint.h"
#include "protocol/task_kinds.h"

namespace lowdim::fuzz {
namespace {

constexpr double kMemory = 1e6;

void require(bool holds) {
  if (!holds) std::abort();
}

// The signature keeps the fuzzer to one format. Whatever is read can be written again.
void parse_image(ByteView bytes, std::string_view signature) {
  if (!as_text(bytes).starts_with(signature)) return;
  const Image image = decode_image(bytes, "", {.memory_limit = kMemory, .whole_stack = true});
  require(image.values.size() == image.pixels() * image.channels && !image.values.empty());
  require(std::ranges::all_of(image.values, [&](float value) {
    return image.depth > Depth::k16 ? std::isfinite(value) : value >= 0 && value <= 1.000001F;
  }));
  const Image small = decode_image(bytes, "", {.grey = true, .max_size = 3});
  require(small.channels == 1 && small.pixels() <= 9);
  for (const ImageFormat format : {ImageFormat::kPng, ImageFormat::kTiff})
    encode_image(image, format);
}

}  // namespace

void parse_bmp(ByteView bytes) { parse_image(bytes, "BM"); }
void parse_jpeg(ByteView bytes) { parse_image(bytes, "\xff\xd8"); }
void parse_png(ByteView bytes) { parse_image(bytes, "\x89PNG"); }
void parse_pnm(ByteView bytes) { parse_image(bytes, "P"); }
void parse_tiff(ByteView bytes) {
  parse_image(bytes, as_text(bytes).starts_with('M') ? "MM" : "II");
}
void parse_webp(ByteView bytes) { parse_image(bytes, "RIFF"); }

void parse_npy(ByteView bytes) {
  const NpyArray array(bytes);
  if (array.header().is_text()) {
    array.text();
  } else {
    array.numbers();
    parse_image(bytes, kNpySignature);
  }
}

void parse_exif(ByteView bytes) {
  const Exif exif(bytes);
  require(exif.orientation >= 1 && exif.orientation <= 8);
  require(Exif(exif.block()).block() == exif.block());
  profile_suits(bytes, 3);
}

void parse_model(ByteView bytes) {
  decode_bank(bytes);
  const CovarianceMap map = decode_map(bytes, kMemory);
  require(decode_map(encode_map(map, decode_settings(bytes))).measurements() == map.measurements());
}

// An archive's checksums would stop every change to its JSON, so the archive is made here.
void parse_map_meta(ByteView bytes) {
  const std::vector<float> ones(16, 1);
  parse_model(encode_zip({{"filters.npy", encode_npy({2, 1, 1}, std::span(ones).first(2))},
                          {"covariance.npy", encode_npy({2, 2, 2, 2}, ones)},
                          {"meta.npy", encode_npy_text(as_text(bytes))}}));
}

void parse_checkpoint(ByteView bytes) {
  const Json settings = {{"seed", 0}};
  decode_checkpoint(
      is_zip(bytes) ? bytes : ByteView(encode_zip({{"meta.npy", encode_npy_text(as_text(bytes))}})),
      settings);
}

// The first byte picks the option.
void parse_options(ByteView bytes) {
  if (bytes.empty()) return;
  const Fields fields = protocol::defaults_of<protocol::SynthesizeOptions>() +
                        protocol::defaults_of<TextureOptions>();
  const Field& field = fields[bytes[0] % fields.size()];
  const Field::Value value = protocol::parse(field, as_text(bytes.subspan(1)));
  require(protocol::parse(field, to_text(field, value)) == value);
}

}  // namespace lowdim::fuzz
