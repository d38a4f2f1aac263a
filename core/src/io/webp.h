#pragma once

#include "io/reading.h"

namespace lowdim {

DecodedImage decode_webp(ByteView bytes, const Reading& reading);

}  // namespace lowdim
