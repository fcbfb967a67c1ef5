// expect: bad-api-call
// A host function must not call CUDA.
void tidy_up(void*) { cudaDeviceSynchronize(); }  // <- here

int main() {
  cudaLaunchHostFunc(nullptr, tidy_up, nullptr);
  cudaDeviceSynchronize();
}
