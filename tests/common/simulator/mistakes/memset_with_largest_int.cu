// expect: note
// says: becomes -1, not 2147483647
// Only the lowest byte of the value is used.
#include <climits>

int main() {
  void* smallest = nullptr;
  cudaMalloc(&smallest, sizeof(int));
  cudaMemsetAsync(smallest, INT_MAX, sizeof(int));  // <- here
  cudaFree(smallest);
}
