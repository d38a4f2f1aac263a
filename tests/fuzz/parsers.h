#pragma once

#include "lowdim/file.h"

// Each takes any bytes. It may throw Error, and must do nothing worse.
namespace lowdim::fuzz {

void parse_bmp(ByteView bytes);
void parse_checkpoint(ByteView bytes);
void parse_exif(ByteView bytes);
void parse_jpeg(ByteView bytes);
void parse_map_meta(ByteView bytes);
void parse_model(ByteView bytes);
void parse_npy(ByteView bytes);
void parse_options(ByteView bytes);
void parse_png(ByteView bytes);
void parse_pnm(ByteView bytes);
void parse_tiff(ByteView bytes);
void parse_webp(ByteView bytes);

}  // namespace lowdim::fuzz
