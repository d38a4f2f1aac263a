#pragma once

#include <tiffio.h>

#include <memory>
#include <string>

#include "io/memory_file.h"

namespace lowdim {

// libtiff on bytes in memory, with its complaints kept for an Error.
class TiffFile {
 public:
  explicit TiffFile(ByteView bytes);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return tiff_.get(); }

  // The tag's value, else the format's default for it, else `otherwise`.
  template <class Value>
  Value field(ttag_t tag, Value otherwise = {}) const {
    TIFFGetFieldDefaulted(get(), tag, &otherwise);
    return otherwise;
  }

  // Throws if a call failed, or if a codec has made up data that was missing.
  void check(bool succeeded);

 private:
  static int on_error(TIFF* tiff, void* self, const char* module, const char* format,
                      va_list values);
  static int on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                        va_list values);

  MemoryFile file_;
  std::string complaint_;
  bool data_missing_ = false;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace lowdim
