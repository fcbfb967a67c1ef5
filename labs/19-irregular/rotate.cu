// Task 19/rotate (extra): rotate a picture, by reading it through a texture.
//   Read:   handouts/19-irregular.md#textures
//   Check:  ./cudalab check 19/rotate
//   Build:  nvcc -std=c++17 -I common labs/19-irregular/rotate.cu -o rotate -lpng -ldl

#include <cmath>
#include <labkit/check.hpp>
#include <labkit/picture_program.hpp>

#include "demo.hpp"

using labkit::Pixel;  // four bytes: r, g, b, a. It has the same layout as uchar4

// TODO: write the kernel. It takes the texture object as a parameter.

/// Rotates the picture anticlockwise by `angle` radians, around its centre (width / 2.0, height / 2.0).
/// The centre of pixel (x, y) is at (x + 0.5, y + 0.5). If that is (dx, dy) from the picture's centre, the output pixel
/// is the input at (dx cos - dy sin, dx sin + dy cos) from the centre, by bilinear interpolation of all four channels,
/// to within 3. Outside the input, all four channels are 0.
/// Both pictures are in device memory, in row-major order. The input must not change. 0 <= width, height <= 8192.
/// Each output pixel takes one read of a texture object, which is destroyed before the function returns.
void rotate_picture(const Pixel* device_in, Pixel* device_out, int width, int height, float angle) {
  // TODO: copy the picture to a CUDA array, create a texture object, launch the kernel, and free both.
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  const labkit::PictureProgram program(argc, argv, "rotated.png", "labs/09-graphics/balloons.png");
  labkit::Image image = program.load();
  const labkit::DeviceArray<Pixel> device_in(image.pixels), device_out(image.pixels.size());

  rotate_picture(device_in.data(), device_out.data(), image.width, image.height, /*angle=*/0.5f);

  image.pixels = device_out.to_host();
  program.present(image);
}
