#pragma once

#include "image/reading.h"

namespace lowdim {

// PBM, PGM and PPM, as text (P1 to P3) or binary (P4 to P6).
Image decode_pnm(ByteView bytes, const Reading& reading);

}  // namespace lowdim
