// expect: clean
// notes: none
// Each copy ends exactly where its host array does, also where arrays take turns at one address.
#include <array>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

char zeroed[5000], preset[3] = {1, 2, 3};

void there_and_back(void* host, size_t bytes) {
  void* device = nullptr;
  cudaMalloc(&device, bytes);
  cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device);
}

void locals(int n) {
  {
    char small[40] = {};
    there_and_back(small, sizeof(small));
  }
  {
    char large[400] = {};
    there_and_back(large + 1, sizeof(large) - 1);
  }
  float first[n][3];
  there_and_back(first, sizeof(first));
  alignas(64) char aligned[100] = {};
  there_and_back(aligned, sizeof(aligned));
  there_and_back(std::array<char, 300>{}.data(), 300);
  void* pointers[2] = {first, aligned};
  void* pointer = pointers;
  there_and_back(pointers, sizeof(pointers));
  there_and_back(&pointer, sizeof(pointer));
  char second[n];
  there_and_back(second, n);
}

int main() {
  there_and_back(zeroed + 4000, 1000);
  there_and_back(preset, sizeof(preset));
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  char* grown = nullptr;
  for (int round = 0; round < 200; ++round) {
    const size_t size = 1 + random() % (round % 20 == 0 ? 300'000 : 200), offset = random() % size;
    locals(1 + static_cast<int>(size % 50));
    if (void* moved = realloc(grown, size)) grown = static_cast<char*>(moved);
    there_and_back(grown + offset, size - offset);
    std::string text(size, 'x');
    text += text;
    there_and_back(&text[offset], 2 * size - offset);
    void* other = round % 2 == 0 ? calloc(size, 64) : aligned_alloc(64, size * 64);
    there_and_back(other, size * 64);
    free(other);
  }
  free(grown);
}
