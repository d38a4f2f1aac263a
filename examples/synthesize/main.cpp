// synthesize PHOTO OUT.png: makes an image from nothing but a photograph's covariance map.
#include <lowdim/lowdim.h>

#include <fstream>
#include <iostream>

int main(int count, char** arguments) {
  if (count != 3) return 2;
  std::ifstream input(arguments[1], std::ios::binary);
  const lowdim::Bytes bytes(std::istreambuf_iterator<char>(input), {});

  const lowdim::Image photo = lowdim::read_image(bytes, {.max_size = 256});
  const lowdim::Map map = lowdim::analyze(photo, {.window = 16, .stride = 4});
  const auto [image, report] = lowdim::synthesize(map, {.seed = 3});

  std::ofstream(arguments[2], std::ios::binary) << lowdim::as_text(lowdim::write_image(image));
  std::cout << "map mismatch " << report.map_mismatch << '\n';
}
