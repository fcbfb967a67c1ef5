#pragma once

#include <labkit/check.hpp>
#include <vector>

namespace labkit {

/// An array in device memory that frees itself.
template <class T>
class DeviceArray {
 public:
  /// The elements are not set.
  explicit DeviceArray(size_t size) : size_(size) { CUDA_CHECK(cudaMalloc(&data_, size * sizeof(T))); }

  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    CUDA_CHECK(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  ~DeviceArray() { cudaFree(data_); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  T* data() const { return data_; }

  /// Waits for the default stream, and returns a copy.
  std::vector<T> to_host() const {
    std::vector<T> values(size_);
    CUDA_CHECK(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

  /// The same for one element.
  T at(size_t index) const {
    T value{};
    CUDA_CHECK(cudaMemcpy(&value, data_ + index, sizeof(T), cudaMemcpyDeviceToHost));
    return value;
  }

 private:
  size_t size_;
  T* data_ = nullptr;
};

}  // namespace labkit
