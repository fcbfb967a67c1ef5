// expect: stack-overflow
// says: `image`
// The size comes from the input, and the array is in a helper.
#include <cstring>

float first_pixel(int side) {
  float image[side][side];  // <- here
  memset(image, 0, sizeof(image));
  return image[0][0];
}

int main(int argc, char**) { return static_cast<int>(first_pixel(2000 * argc)); }
