#pragma once

#include "image/reading.h"

namespace lowdim {

Image decode_webp(ByteView bytes, const Reading& reading);

}  // namespace lowdim
