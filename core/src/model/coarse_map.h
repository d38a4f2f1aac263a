#pragma once

#include "compute/matrix_field.h"
#include "lowdim/file.h"

// The paper's suggestion for compression (section 5): keep only a coarse map. Each entry of √C, for
// a map of scale one, goes through an 8 × 8 DCT over the windows, is rounded to `step`, and
// deflated.
namespace lowdim {

Bytes encode_coarse_map(Compute& compute, const MatrixField& matrices, double step);
MatrixField decode_coarse_map(Compute& compute, ByteView bytes, const MatrixField::Shape& shape);

}  // namespace lowdim
