#pragma once

#include <optional>

#include "io/json.h"
#include "io/npy.h"
#include "lowdim/error.h"

namespace lowdim {

// Unpacks an array only once its header has been judged, since a small archive can hold huge ones.
class NpzReader {
 public:
  explicit NpzReader(ByteView bytes) : bytes_(bytes) {}

  bool has(std::string_view name) const { return unpack(name, 0).has_value(); }

  // Returns use(array), after check(header) has passed.
  template <class Check, class Use>
  auto read(std::string_view name, const Check& check, const Use& use) const {
    constexpr std::size_t kLongestHeader = 1U << 14U;
    const std::optional start = unpack(name, kLongestHeader);
    if (!start) throw Error("the archive has no array '{}'", name);
    try {
      const NpyHeader header(*start);
      check(header);
      // Asking for a byte more reaches the checksum.
      const Bytes whole =
          *unpack(name, header.size + static_cast<std::size_t>(header.data_bytes()) + 1);
      return use(NpyArray(whole));
    } catch (const Error& error) {
      throw Error("in '{}': {}", name, error.what());
    }
  }

  // The JSON object in 'meta'. Refuses a format_version past `newest`.
  Json meta(int newest) const;

  // A check for text, profiles and banks.
  static void check_small(const NpyHeader& header);

 private:
  std::optional<Bytes> unpack(std::string_view name, std::size_t most) const;

  ByteView bytes_;
};

}  // namespace lowdim
