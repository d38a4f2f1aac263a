#pragma once

#include "lowdim/embedded.h"

namespace lowdim {

// assets/photos, under names such as "astronaut.png".
std::span<const EmbeddedFile> embedded_photos();

}  // namespace lowdim
