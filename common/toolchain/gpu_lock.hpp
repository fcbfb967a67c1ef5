#pragma once

namespace cudalab::toolchain {

/// Waits until no other thread, command or user of this machine holds the GPU, and then holds it.
class GpuLock {
 public:
  GpuLock();
  ~GpuLock();
  GpuLock(const GpuLock&) = delete;
  GpuLock& operator=(const GpuLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace cudalab::toolchain
