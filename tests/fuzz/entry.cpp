#include "lowdim/error.h"
#include "parsers.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    lowdim::fuzz::LOWDIM_PARSER({data, size});
  } catch (const lowdim::Error&) {
    // A refusal is a right answer.
  }
  return 0;
}
