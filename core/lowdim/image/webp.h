#pragma once

#include "lowdim/image/reading.h"

namespace lowdim {

DecodedImage decode_webp(ByteView bytes, const Reading& reading);

}  // namespace lowdim
