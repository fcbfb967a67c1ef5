// expect: note
// says: reads a clock
// The C library's clocks time only the launch too.
#include <sys/time.h>

#include <ctime>

__global__ void work() {}

int main() {
  timeval now{};
  gettimeofday(&now, nullptr);
  work<<<1, 1>>>();
  gettimeofday(&now, nullptr);  // <- here
  work<<<1, 1>>>();
  const bool ticks = clock() >= 0;  // <- here
  cudaDeviceSynchronize();
  return ticks && now.tv_sec > 0 ? 0 : 1;
}
