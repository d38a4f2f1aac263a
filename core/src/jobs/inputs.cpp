// Reading and writing images and banks.
#include "jobs/inputs.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "compute/compute.h"
#include "image/transparency.h"
#include "io/codecs.h"
#include "io/export.h"
#include "io/npz_reader.h"
#include "io/zip.h"
#include "jobs/records.h"
#include "lowdim/error.h"
#include "model/model_files.h"

namespace lowdim {

struct File::Cache {
  ReadOptions options;
  std::optional<Image> image;
};

namespace {

Image decode(const File& file, const Reading& reading) {
  if (is_model(file)) throw Error("a .npz archive, not an image");
  File::Cache& cache = file.cache();
  const ReadOptions options{reading.crop, reading.grey, reading.max_size};
  const bool reusable = reading.max_size && !reading.whole_stack;
  if (reusable && cache.image && cache.options == options) {
    if (reading.check)
      reading.check(cache.image->width, cache.image->height, cache.image->channels);
    return *cache.image;
  }
  Image image = decode_image(file.bytes(), file.name(), reading);
  if (reusable) cache = {options, image};
  return image;
}

FileSummary summarize_image(const File& file) {
  const StoredImage stored = read_header(file.bytes(), file.name());
  return {FileSummary::Kind::kImage, stored.upright_size(), stored.depth, stored.pictures};
}

}  // namespace

File::File(ByteView bytes, std::string name, std::shared_ptr<const void> owner)
    : name_(std::move(name)),
      bytes_(bytes),
      owner_(std::move(owner)),
      cache_(std::make_shared<Cache>()) {}

File::File(Bytes bytes, std::string name) : File(ByteView(), std::move(name)) {
  const auto kept = std::make_shared<const Bytes>(std::move(bytes));
  bytes_ = *kept;
  owner_ = kept;
}

std::string File::checksum() const { return lowdim::checksum(bytes_); }

bool is_model(const File& file) {
  return is_zip(file.bytes()) && !looks_like_image(file.bytes(), file.name());
}

bool looks_like_input(const File& file) {
  constexpr std::string_view kExtensions[] = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp",
                                              ".bmp", ".pgm", ".ppm",  ".pbm", ".npy",  ".npz"};
  return looks_like_image(file.bytes(), file.name()) ||
         std::ranges::contains(kExtensions, extension_of(file.name()));
}

FileSummary summarize(const File& file) {
  return concerning(file.name(), [&]() -> FileSummary {
    if (!is_model(file)) {
      return is_bare_bank(file.bytes()) ? FileSummary{FileSummary::Kind::kBank}
                                        : summarize_image(file);
    }
    const std::optional source = decode_map_source(file.bytes());
    if (source) return {FileSummary::Kind::kMap, {source->width, source->height}, source->depth};
    if (extension_of(file.name()) != ".npz" && !NpzReader(file.bytes()).has("filters")) {
      throw Error("a ZIP archive, not an image, a bank or a map; unpack it first");
    }
    return {FileSummary::Kind::kBank};
  });
}

Fields ReadOptions::fields() {
  return {Field::Group::kReading,
          {{grey, {"grey", "Use the luma of a colour image"}},
           {crop, {"crop", "Read only the rectangle WxH+X+Y", "all"}},
           {max_size, {"max_size", "Scale down until no side is longer", "off", 8, 1e6}}}};
}

Fields OutputOptions::fields() {
  return {Field::Group::kOutput,
          {{depth,
            {"depth", "Bits in each sample of the output", "the source's", 0, 0,
             std::span(kDepthNames).first(3)}},
           {format,
            {"format", "The kind of file that the result is for", "one that holds it", 0, 0,
             kImageFormatNames}}}};
}

std::string_view name_of(const ImageSource& source) {
  const auto* file = std::get_if<File>(&source);
  return file ? std::string_view(file->name()) : "";
}

Image open_image(ImageSource source, const Reading& reading, Notices& notices) {
  const std::string name(name_of(source));
  Image image = concerning(name, [&] {
    if (const auto* file = std::get_if<File>(&source)) return decode(*file, reading);
    auto& given = std::get<Image>(source);
    check_image(given);
    given.notices.clear();
    return apply_reading(std::move(given), reading);
  });
  for (const std::string& notice : image.notices) {
    notices.push_back(name.empty() ? notice : formatted("'{}': {}", name, notice));
  }
  return image;
}

Image open_picture(ImageSource source, const ReadOptions& options, const Machine& machine,
                   Notices& notices, SizeCheck check) {
  Reading reading = Reading::of(options, machine.compute().memory_limit());
  reading.check = std::move(check);
  Image image = open_image(std::move(source), reading, notices);
  fill_hidden_pixels(image);
  return image;
}

Image read_image(ImageSource source, ReadOptions options) {
  options.fields().check();
  Reading reading = Reading::of(options);
  reading.whole_stack = true;
  Notices named;
  return open_image(std::move(source), reading, named);
}

Bytes write_image(Image image, OutputOptions options) {
  options.fields().check();
  check_image(image);
  options.format = options.format.value_or(ImageFormat::kPng);
  Notices notices;
  const auto [least, greatest] = range_of(image);
  fit_for_output(image, options, output_depth(options, image.depth, least, greatest), notices);
  const std::string record =
      image.record.empty() ? image_record(to_json(options.fields()), {}) : image.record;
  return encode_image(image, *options.format, record);
}

FilterBank read_bank(const BankSource& source) {
  if (const auto* filters = std::get_if<int>(&source)) return builtin_bank(*filters);
  if (const auto* file = std::get_if<File>(&source)) {
    return concerning(file->name(), [&] { return decode_bank(file->bytes()); });
  }
  check_bank(std::get<FilterBank>(source));
  return std::get<FilterBank>(source);
}

Bytes write_bank(const FilterBank& bank) {
  check_bank(bank);
  return encode_bank(bank);
}

Banks choose_banks(const std::optional<BankSource>& first, const std::optional<BankSource>& second,
                   int layers, const FilterBank& usual_first) {
  if (layers == 1 && second) throw UsageError("second_bank", "needs layers 2");
  Banks banks(first ? read_bank(*first) : usual_first);
  if (layers == 2) banks.second = second ? read_bank(*second) : texture_banks().second;
  return banks;
}

std::string name_of(const BankSource& bank) {
  if (const auto* filters = std::get_if<int>(&bank)) return formatted("built-in {}", *filters);
  const auto* file = std::get_if<File>(&bank);
  return file && !file->name().empty() ? file->name() : "given in memory";
}

}  // namespace lowdim
