#pragma once

// jpeglib.h needs FILE and size_t.
#include <cstdio>
// clang-format off
#include <jpeglib.h>
// clang-format on

#include <memory>

#include "lowdim/image.h"

// libjpeg, for code inside the library that wants more of a file than its pixels.
namespace lowdim {

// Makes libjpeg throw Error, also where it would only warn and make up the missing data.
jpeg_error_mgr* throwing_errors(jpeg_error_mgr& errors);

// A file whose header has been read and checked. Go on with jpeg_start_decompress() or
// jpeg_read_coefficients().
class JpegReader {
 public:
  explicit JpegReader(ByteView bytes);
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  j_decompress_ptr info() { return &info_; }

  int orientation() const { return orientation_; }  // as EXIF numbers them
  const Metadata& metadata() const { return metadata_; }

  // Whether bytes were skipped so far. Some cameras write those, and so does damage.
  bool skipped_bytes() const { return errors_.num_warnings > 0; }

 private:
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  jpeg_decompress_struct info_{};
  std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> cleanup_{
      &info_, jpeg_destroy_decompress};
  int orientation_ = 1;
  Metadata metadata_;
};

}  // namespace lowdim
