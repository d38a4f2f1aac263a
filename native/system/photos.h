#pragma once

#include "io/embedded.h"

namespace lowdim {

// assets/photos, under names such as "astronaut.png".
std::span<const EmbeddedFile> embedded_photos();

}  // namespace lowdim
