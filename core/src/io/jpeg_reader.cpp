#include "io/jpeg_reader.h"

#include <jerror.h>

#include <array>
#include <cstdlib>
#include <new>

#include "image/transform.h"
#include "io/exif.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;

[[noreturn]] void throw_error(j_common_ptr info) {
  const int code = info->err->msg_code;
  if (code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (code == JWRN_JPEG_EOF) throw Error("truncated JPEG: the file ends before the image does");
  std::array<char, JMSG_LENGTH_MAX> message{};
  info->err->format_message(info, message.data());
  const bool unsupported = code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED;
  throw Error("{} JPEG: {}", unsupported ? "unreadable kind of" : "damaged", message.data());
}

void judge_warning(j_common_ptr info, int level) {
  if (level >= 0) return;  // a trace
  switch (info->err->msg_code) {
    case JWRN_EXTRANEOUS_DATA:
      ++info->err->num_warnings;
      return;
    case JWRN_ADOBE_XFORM:
    case JWRN_BOGUS_ICC:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
      return;  // these leave the pixels as they were meant
    default:
      throw_error(info);
  }
}

// Each scan of a progressive file costs a pass over the image, however short it is.
void limit_scans(j_common_ptr info) {
  constexpr int kMostScans = 500;
  if (reinterpret_cast<j_decompress_ptr>(info)->input_scan_number > kMostScans) {
    throw Error("damaged JPEG: it has more than {} scans", kMostScans);
  }
}

}  // namespace

jpeg_error_mgr* throwing_errors(jpeg_error_mgr& errors) {
  jpeg_std_error(&errors);
  errors.error_exit = throw_error;
  errors.emit_message = judge_warning;
  return &errors;
}

JpegReader::JpegReader(ByteView bytes) {
  info_.err = throwing_errors(errors_);
  jpeg_create_decompress(&info_);
  progress_.progress_monitor = limit_scans;
  info_.progress = &progress_;
  jpeg_mem_src(&info_, bytes.data(), bytes.size());
  jpeg_save_markers(&info_, kExifMarker, 0xffff);
  jpeg_save_markers(&info_, kProfileMarker, 0xffff);
  jpeg_read_header(&info_, TRUE);
  if (info_.data_precision != 8) {
    throw Error("unreadable kind of JPEG: its samples have {} bits", info_.data_precision);
  }
  check_image_size(info_.image_width, info_.image_height);

  // Huffman coding spends at least a bit on each block.
  const std::size_t blocks = std::size_t{info_.image_width} * info_.image_height / DCTSIZE2;
  if (!info_.arith_code && blocks / 8 > bytes.size()) {
    throw Error("truncated JPEG: its {} bytes end before its {}x{} pixels do", bytes.size(),
                info_.image_width, info_.image_height);
  }

  for (jpeg_saved_marker_ptr marker = info_.marker_list; marker; marker = marker->next) {
    const ByteView data(marker->data, marker->data_length);
    if (marker->marker == kExifMarker && as_text(data).starts_with("Exif")) {
      const Exif exif(data);
      orientation_ = exif.orientation;
      metadata_.exif = exif.block();
      metadata_.resolution = exif.resolution;
      break;
    }
  }
  // JFIF numbers an inch and a centimetre one lower than TIFF does.
  if (info_.saw_JFIF_marker && info_.X_density > 0 && info_.Y_density > 0 &&
      info_.density_unit <= 2 && (info_.density_unit > 0 || info_.X_density != info_.Y_density)) {
    metadata_.resolution = {1.0 * info_.X_density, 1.0 * info_.Y_density, info_.density_unit + 1};
  }
  JOCTET* profile = nullptr;
  if (unsigned size = 0; jpeg_read_icc_profile(&info_, &profile, &size)) {
    const std::unique_ptr<JOCTET, void (*)(void*)> owner(profile, std::free);
    metadata_.profile.assign(profile, profile + size);
  }
}

}  // namespace lowdim
