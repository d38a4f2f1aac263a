#include "io/tiff_file.h"

#include <algorithm>
#include <array>

#include "lowdim/error.h"

namespace lowdim {
namespace {

MemoryFile& file_of(thandle_t handle) { return *static_cast<MemoryFile*>(handle); }

tmsize_t read(thandle_t file, void* to, tmsize_t count) {
  return static_cast<tmsize_t>(file_of(file).read(to, count));
}

tmsize_t write(thandle_t /*file*/, void* /*from*/, tmsize_t /*count*/) { return -1; }

toff_t seek(thandle_t file, toff_t offset, int origin) {
  return file_of(file).seek(offset, origin);
}
toff_t size(thandle_t file) { return file_of(file).content().size(); }
int close(thandle_t /*file*/) { return 0; }

// libtiff maps only files that it reads, and never writes to the mapping.
int map(thandle_t file, void** start, toff_t* length) {
  *start = const_cast<std::uint8_t*>(file_of(file).content().data());
  *length = size(file);
  return 1;
}

}  // namespace

TiffFile::TiffFile(ByteView bytes) : file_(bytes) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  tiff_.reset(TIFFClientOpenExt("file", "r", &file_, read, write, seek, close, size, map, nullptr,
                                options.get()));
  check(tiff_ != nullptr);
}

int TiffFile::on_error(TIFF* /*tiff*/, void* self, const char* module, const char* format,
                       va_list values) {
  auto& file = *static_cast<TiffFile*>(self);
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  std::ranges::replace(text, '\n', ' ');
  if (file.complaint_.empty()) file.complaint_ = text.data();
  file.data_missing_ |= module && std::string_view(module).starts_with("Fax");
  return 1;
}

// Most warnings are about tags that we do not use. The JPEG and fax codecs warn of lost pixels.
int TiffFile::on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                         va_list values) {
  const std::string_view source = module ? module : "";
  if (source != "JPEGLib" && !source.starts_with("Fax")) return 1;
  static_cast<TiffFile*>(self)->data_missing_ = true;
  return on_error(tiff, self, module, format, values);
}

void TiffFile::check(bool succeeded) {
  if (!succeeded || data_missing_) {
    throw Error("truncated or damaged TIFF: {}",
                complaint_.empty() ? "it cannot be decoded" : complaint_);
  }
  complaint_.clear();
}

}  // namespace lowdim
