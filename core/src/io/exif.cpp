#include "io/exif.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "io/metadata.h"

namespace lowdim {
namespace {

enum Type : std::uint16_t { kText = 2, kShort = 3, kLong = 4, kRational = 5, kSignedRational = 10 };

// The bytes in a value of each type, up to BigTIFF's.
constexpr std::array<std::size_t, 19> kSizes = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4,
                                                8, 4, 8, 4, 0, 0, 8, 8, 8};
constexpr std::uint16_t kLastClassicType = 12;

enum Tag : std::uint16_t {
  kOrientation = 274,
  kResolutionAcross = 282,
  kResolutionDown = 283,
  kResolutionUnit = 296,
  kPhotoDirectory = 34665,
  kLocationDirectory = 34853,
};

// The document's name and description, the camera's make and model, the date, the artist, the
// rating, the copyright, and Windows' five texts. The rest of a main directory is about the file.
constexpr std::uint16_t kKeptOfMain[] = {269,   270,   271,   272,   306,   315,  18246,
                                         33432, 40091, 40092, 40093, 40094, 40095};

// Two tags about the compression, the subject's area, the maker's note, the size, the pointer to a
// directory that is not kept, the focal plane's resolution, and the subject's place.
constexpr std::uint16_t kDroppedOfPhoto[] = {37121, 37122, 37396, 37500, 40962, 40963,
                                             40965, 41486, 41487, 41488, 41492};

// Entries may all point at the same bytes, so their sum is bounded.
constexpr std::size_t kMostBytes = 1U << 20U;

class Reader {
 public:
  explicit Reader(ByteView block)
      : block_(block),
        big_endian_(as_text(block).starts_with("MM")),
        word_(at(2, 2) == 43 ? 8 : 4) {}

  std::uint64_t first_directory() const { return at(word_, word_); }

  // Only the wanted entries are copied.
  template <class Wanted>
  TiffDirectory directory(std::uint64_t offset, const Wanted& wanted) const {
    TiffDirectory entries;
    if (offset == 0 || offset >= block_.size()) return entries;
    const int head = word_ == 8 ? 8 : 2;
    std::size_t room = kMostBytes;
    std::uint64_t entry = offset + head;
    for (auto left = at(offset, head); left > 0 && entry < block_.size();
         --left, entry += 4 + 2 * word_) {
      const auto tag = static_cast<std::uint16_t>(at(entry, 2));
      const auto type = static_cast<std::uint16_t>(at(entry + 2, 2));
      const std::uint64_t count = at(entry + 4, word_);
      if (!wanted(tag) || type >= kSizes.size() || count > room) continue;
      const std::size_t size = count * kSizes[type];
      const std::uint64_t field = entry + 4 + word_;
      const std::uint64_t start = size <= word_ ? field : at(field, word_);
      if (size == 0 || size > room || start > block_.size() || size > block_.size() - start)
        continue;
      room -= size;
      Bytes value(std::from_range, block_.subspan(start, size));
      const std::size_t part = type == kRational || type == kSignedRational ? 4 : kSizes[type];
      for (std::size_t first = 0; big_endian_ && first < size; first += part) {
        std::ranges::reverse(std::span(value).subspan(first, part));
      }
      entries.insert({tag, {type, static_cast<std::uint32_t>(count), std::move(value)}});
    }
    return entries;
  }

 private:
  std::uint64_t at(std::uint64_t offset, unsigned size) const {
    if (size < 8) return number_at(block_, offset, static_cast<int>(size), big_endian_);
    return at(offset + (big_endian_ ? 0 : 4), 4) << 32U | at(offset + (big_endian_ ? 4 : 0), 4);
  }

  ByteView block_;
  bool big_endian_;
  unsigned word_;  // the bytes in an offset
};

// The first number of an entry, or zero.
double take_number(TiffDirectory& directory, std::uint16_t tag) {
  const auto node = directory.extract(tag);
  if (!node) return 0;
  const TiffEntry& entry = node.mapped();
  const double number = number_at(entry.value, 0, entry.type == kShort ? 2 : 4, false);
  const double divisor = entry.type == kRational ? number_at(entry.value, 4, 4, false) : 1;
  return divisor > 0 ? number / divisor : 0;
}

template <class Number>
void append(Number number, Bytes& file) {
  file.append_range(bytes_of(std::span(&number, 1)));
}

void store_offset(std::size_t offset, std::size_t link, Bytes& file) {
  const auto number = static_cast<std::uint32_t>(offset);
  std::memcpy(&file[link], &number, sizeof(number));
}

}  // namespace

TiffEntry TiffEntry::shorts(std::span<const std::uint16_t> values) {
  return {kShort, static_cast<std::uint32_t>(values.size()), {std::from_range, bytes_of(values)}};
}

TiffEntry TiffEntry::longs(std::span<const std::uint32_t> values) {
  return {kLong, static_cast<std::uint32_t>(values.size()), {std::from_range, bytes_of(values)}};
}

TiffEntry TiffEntry::text(std::string_view text) {
  TiffEntry entry{
      kText, static_cast<std::uint32_t>(text.size() + 1), {std::from_range, bytes_of(text)}};
  entry.value.push_back(0);
  return entry;
}

// The denominator is the largest power of ten with which both parts fit.
TiffEntry TiffEntry::rational(double value) {
  value = value > 1e-9 ? std::min(value, 4e9) : 1e-9;
  double denominator = 1e9;
  while (value * denominator > 4e9) denominator /= 10;
  TiffEntry entry = longs(std::array{static_cast<std::uint32_t>(std::round(value * denominator)),
                                     static_cast<std::uint32_t>(denominator)});
  return {kRational, 1, std::move(entry.value)};
}

Exif::Exif(ByteView block) {
  constexpr std::string_view kPrefix("Exif\0\0", 6);
  const Reader reader(block.subspan(as_text(block).starts_with(kPrefix) ? kPrefix.size() : 0));
  main = reader.directory(reader.first_directory(), [](std::uint16_t tag) {
    constexpr std::uint16_t kUsed[] = {kOrientation,    kResolutionAcross, kResolutionDown,
                                       kResolutionUnit, kPhotoDirectory,   kLocationDirectory};
    return std::ranges::contains(kKeptOfMain, tag) || std::ranges::contains(kUsed, tag);
  });
  if (const double turn = take_number(main, kOrientation); turn >= 1 && turn <= 8) {
    orientation = static_cast<int>(turn);
  }
  const double across = take_number(main, kResolutionAcross);
  const double down = take_number(main, kResolutionDown);
  const double unit = take_number(main, kResolutionUnit);
  if (across > 0 && down > 0) resolution = {across, down, unit == 1 ? 1 : unit == 3 ? 3 : 2};
  photo = reader.directory(
      static_cast<std::uint64_t>(take_number(main, kPhotoDirectory)),
      [](std::uint16_t tag) { return !std::ranges::contains(kDroppedOfPhoto, tag); });
  location = reader.directory(static_cast<std::uint64_t>(take_number(main, kLocationDirectory)),
                              [](std::uint16_t /*tag*/) { return true; });
  for (TiffDirectory* directory : {&main, &photo, &location}) {
    std::erase_if(*directory,
                  [](const auto& entry) { return entry.second.type > kLastClassicType; });
  }
}

TiffDirectory Exif::append_to(Bytes& file) const {
  TiffDirectory first = main;
  for (const auto& [tag, directory] :
       {std::pair(kPhotoDirectory, &photo), {kLocationDirectory, &location}}) {
    if (directory->empty()) continue;
    // The file's own link holds the offset until the main directory takes its place.
    append_directory(*directory, kFirstDirectoryLink, file);
    first[tag] = TiffEntry::longs(std::array{number_at(file, kFirstDirectoryLink, 4, false)});
  }
  return first;
}

Bytes Exif::block() const {
  Bytes file = tiff_header();
  const TiffDirectory first = append_to(file);
  if (first.empty()) return {};
  append_directory(first, kFirstDirectoryLink, file);
  return file;
}

Bytes tiff_header() { return {'I', 'I', 42, 0, 0, 0, 0, 0}; }

// Values of more than four bytes go before the directory. Everything starts at an even offset.
std::size_t append_directory(const TiffDirectory& directory, std::size_t link, Bytes& file) {
  Bytes entries;
  for (const auto& [tag, entry] : directory) {
    append(tag, entries);
    append(entry.type, entries);
    append(entry.count, entries);
    if (entry.value.size() <= 4) {
      entries.append_range(entry.value);
      entries.resize(entries.size() + 4 - entry.value.size());
      continue;
    }
    file.resize(file.size() + file.size() % 2);
    append(static_cast<std::uint32_t>(file.size()), entries);
    file.append_range(entry.value);
  }
  file.resize(file.size() + file.size() % 2);
  store_offset(file.size(), link, file);
  append(static_cast<std::uint16_t>(directory.size()), file);
  file.append_range(entries);
  append(std::uint32_t{0}, file);
  return file.size() - 4;
}

}  // namespace lowdim
