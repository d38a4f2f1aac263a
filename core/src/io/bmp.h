#pragma once

#include "image/reading.h"

namespace lowdim {

Image decode_bmp(ByteView bytes, const Reading& reading);

}  // namespace lowdim
