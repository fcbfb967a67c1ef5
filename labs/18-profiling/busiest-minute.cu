// Task 18/busiest-minute: find out why a kernel that fills the GPU is slow, and make it fast.
//   Read:     handouts/18-profiling.md#busiest-minute
//   Profile:  ./cudalab run 18/busiest-minute --profile
//   Check:    ./cudalab check 18/busiest-minute
//   Build:    nvcc -std=c++17 -I common labs/18-profiling/busiest-minute.cu -o busiest-minute

#include <algorithm>
#include <cstdio>
#include <labkit/check.hpp>
#include <numeric>
#include <random>
#include <vector>

#include "demo.hpp"

constexpr int sensors = 32;
constexpr int minutes = 60;

/// What the sensors read in one minute, and the index of the next minute's record. Do not change this structure.
struct Record {
  float readings[sensors];
  int next;
};

constexpr int block_size = 256;

// One warp follows each log, with one thread for each sensor. It cannot load a record until it has the one before.
// TODO: profile the program, name the limit of this kernel, and remove it. Its body need not change.
__global__ void peak_kernel(const Record* records, const int* starts, float* peaks, int logs, int hours) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= logs * sensors) return;
  const int sensor = i % sensors;

  float totals[minutes] = {};
  const Record* record = records + starts[i / sensors];
  for (int hour = 0; hour < hours; ++hour) {
#pragma unroll
    for (float& total : totals) {
      total += record->readings[sensor];
      record = records + record->next;
    }
  }

  float peak = 0.0f;
#pragma unroll
  for (const float total : totals) peak = fmaxf(peak, total);
  peaks[i] = peak;
}

/// A log is a linked list that begins at records[starts[log]]. Every `next` is a valid index, and logs may share
/// records. For each log and sensor, adds up the readings of each minute of the hour over the first `hours` hours, and
/// sets peaks[log * 32 + sensor] to the largest of these 60 totals. No reading is negative.
/// 0 <= logs <= 1,000,000, and 0 <= hours <= 24. All pointers come from cudaMalloc. The inputs must not change.
/// For 512 logs of 2 hours in 4,096 records, the predicted time must be at most 40 microseconds.
void busiest_minute(const Record* device_records, const int* device_starts, float* device_peaks, int logs, int hours) {
  if (logs == 0) return;
  const int blocks = (logs * sensors + block_size - 1) / block_size;
  peak_kernel<<<blocks, block_size>>>(device_records, device_starts, device_peaks, logs, hours);
  CUDA_CHECK(cudaGetLastError());
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  // 32 logs for each SM give the same number of waves on every GPU.
  int multiprocessors = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const int logs = demo::size_argument(argc, argv, 32 * multiprocessors, 1'000'000);

  // The records form one ring, in a random order.
  std::vector<int> order(4096);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(logs));
  std::vector<Record> host_records(order.size());
  for (std::size_t k = 0; k < order.size(); ++k) {
    Record& record = host_records[order[k]];
    for (int sensor = 0; sensor < sensors; ++sensor) record.readings[sensor] = k % minutes == 7 ? 10.0f + sensor : 1.0f;
    record.next = order[(k + 1) % order.size()];
  }
  std::vector<int> host_starts(logs);
  for (int log = 0; log < logs; ++log) host_starts[log] = order[log * 521 % order.size()];
  labkit::DeviceArray<Record> records(host_records);
  labkit::DeviceArray<int> starts(host_starts);
  labkit::DeviceArray<float> peaks(static_cast<std::size_t>(logs) * sensors);

  demo::print_time("busiest_minute", [&] { busiest_minute(records.data(), starts.data(), peaks.data(), logs, 2); });
  printf("peaks of the first log: %.0f %.0f ... %.0f\n", peaks.at(0), peaks.at(1), peaks.at(sensors - 1));
}
