// expect: out-of-bounds
// says: `total`
// A helper copies an array into one variable, which belongs to a lambda.
void fetch(int* host, const int* device, int n) {
  cudaMemcpy(host, device, n * sizeof(int), cudaMemcpyDeviceToHost);  // <- here
}

int main() {
  int* device = nullptr;
  cudaMalloc(&device, 2 * sizeof(int));
  cudaMemset(device, 0, 2 * sizeof(int));
  const auto first = [&] {
    int total = 0;
    fetch(&total, device, 2);
    return total;
  };
  const int result = first();
  cudaFree(device);
  return result;
}
