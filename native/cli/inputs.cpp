#include "cli/inputs.h"

#include <utility>

#include "cli/console.h"
#include "lowdim/image/codecs.h"
#include "lowdim/jobs/preparation.h"
#include "lowdim/model/model_files.h"

namespace lowdim::cli {

Image decode_input_image(const Path& path, ByteView bytes, const Options& options) {
  return concerning(path, [&] {
    if (looks_like_model(bytes) && !looks_like_image(bytes, path.string())) {
      throw Error("a .npz archive, not an image");
    }
    DecodedImage decoded = decode_image(bytes, path.string(), reading_of(options));
    for (const std::string& notice : decoded.notices) {
      tell(fmt::format("'{}': {}", path.string(), notice));
    }
    return std::move(decoded.image);
  });
}

Image read_image(const Path& path, const Options& options) {
  return decode_input_image(path, read_file(path), options);
}

FilterBank read_bank(const Options& options) {
  if (std::optional bank = builtin_bank(options)) return *std::move(bank);
  const Path path = options.bank.value_or("");
  const Bytes bytes = read_file(path);
  return concerning(path, [&] { return decode_bank(bytes); });
}

void check_output(const Invocation& call, std::string_view required_extension) {
  if (!required_extension.empty() && extension_of(call.output.string()) != required_extension) {
    throw UsageError("output '{}' must end in {}", call.output.string(), required_extension);
  }
  std::vector<Path> inputs = call.inputs;
  if (call.options.bank) inputs.emplace_back(*call.options.bank);
  lowdim::check_output(call.output, inputs);
}

}  // namespace lowdim::cli
