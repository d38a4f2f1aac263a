// synthesize PHOTO OUT.png: makes an image from nothing but a photograph's covariance map.
#include <lowdim/image/codecs.h>
#include <lowdim/jobs/preparation.h>
#include <lowdim/jobs/synthesis.h>

#include <fstream>
#include <iostream>

int main(int count, char** arguments) {
  if (count != 3) return 2;
  std::ifstream input(arguments[1], std::ios::binary);
  const lowdim::Bytes bytes(std::istreambuf_iterator<char>(input), {});
  const lowdim::Image photo = lowdim::decode_image(bytes, "", {.max_size = 256}).image;

  lowdim::Compute compute;
  lowdim::Options options;
  options.steps = 200;
  const auto map = lowdim::analyze(compute, photo, lowdim::choose_banks(options), options);
  lowdim::Synthesis synthesis(compute, map, options);
  synthesis.run();

  const lowdim::Bytes png = lowdim::encode_image(synthesis.image(), lowdim::ImageFormat::kPng);
  std::ofstream(arguments[2], std::ios::binary) << lowdim::as_text(png);
  std::cout << "map mismatch " << synthesis.mismatch() << '\n';
}
