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
// <solution>
__device__ unsigned char to_byte(float channel) { return lroundf(255.0f * channel); }

__global__ void rotate_kernel(cudaTextureObject_t picture, Pixel* out, int width, int height, float cosine,
                              float sine) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const float dx = x + 0.5f - 0.5f * width, dy = y + 0.5f - 0.5f * height;
  const float u = 0.5f * width + cosine * dx - sine * dy;
  const float v = 0.5f * height + sine * dx + cosine * dy;
  const float4 colour = tex2D<float4>(picture, u, v);
  out[y * width + x] = Pixel{to_byte(colour.x), to_byte(colour.y), to_byte(colour.z), to_byte(colour.w)};
}
// </solution>

/// Rotates the picture anticlockwise by `angle` radians, around its centre (width / 2.0, height / 2.0).
/// The centre of pixel (x, y) is at (x + 0.5, y + 0.5). If that is (dx, dy) from the picture's centre, the output pixel
/// is the input at (dx cos - dy sin, dx sin + dy cos) from the centre, by bilinear interpolation of all four channels,
/// to within 3. Outside the input, all four channels are 0.
/// Both pictures are in device memory, in row-major order. The input must not change. 0 <= width, height <= 8192.
/// Each output pixel takes one read of a texture object, which is destroyed before the function returns.
void rotate_picture(const Pixel* device_in, Pixel* device_out, int width, int height, float angle) {
  // TODO: copy the picture to a CUDA array, create a texture object, launch the kernel, and free both.
  // <solution>
  if (width == 0 || height == 0) return;

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  const size_t row_bytes = width * sizeof(Pixel);
  cudaArray_t array = nullptr;
  CUDA_CHECK(cudaMallocArray(&array, &format, width, height));
  CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, device_in, row_bytes, row_bytes, height, cudaMemcpyDeviceToDevice));

  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureDesc sampling = {};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeBorder;
  sampling.filterMode = cudaFilterModeLinear;
  sampling.readMode = cudaReadModeNormalizedFloat;  // bytes can be interpolated only if they are read as floats
  cudaTextureObject_t picture = 0;
  CUDA_CHECK(cudaCreateTextureObject(&picture, &resource, &sampling, nullptr));

  const dim3 block(16, 16);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  rotate_kernel<<<grid, block>>>(picture, device_out, width, height, std::cos(angle), std::sin(angle));
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());  // the kernel must finish before its texture is destroyed

  CUDA_CHECK(cudaDestroyTextureObject(picture));
  CUDA_CHECK(cudaFreeArray(array));
  // </solution>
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
