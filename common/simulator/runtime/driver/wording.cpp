#include "simulator/runtime/driver/wording.hpp"

#include <algorithm>
#include <utility>

#include "simulator/runtime/call.hpp"

namespace cudalab::runtime {
namespace {

struct ErrorName {
  CUresult code;
  const char* name;
};

constexpr ErrorName kErrors[] = {
#include "driver_errors.inc"
};

/// A phrase comes before any that is a part of it.
constexpr std::pair<std::string_view, std::string_view> kPhrases[] = {
    {"The third launch argument, <<<blocks, threads, bytes>>>,", "cuLaunchKernel's sharedMemBytes"},
    {"<<<blocks, threads per block>>>", "the grid's x, y and z, and then the block's"},
    {"but pointer arithmetic is in elements", "and so is what you add to a CUdeviceptr"},
    {"a pointer cast to a wider type", "an index that was not turned into bytes, or a pointer cast to a wider type"},
    {"__launch_bounds__", "__launch_bounds__, or .maxntid,"},
    {"sharedMemPerBlockOptin", "CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN"},
    {"it says cudaMemcpyHostToDevice", "it copies from host to device"},
    {"it says cudaMemcpyDeviceToHost", "it copies from device to host"},
    {"it says cudaMemcpyDeviceToDevice", "it copies within the device"},
    {"it says cudaMemcpyHostToHost", "it copies within the host"},
    {"cudaMemcpyToSymbol", "cuMemcpyHtoD"},
    {"cudaMemcpy", "cuMemcpyHtoD and cuMemcpyDtoH"},
    {"cudaMallocManaged", "cuMemAllocManaged"},
    {"cudaMalloc", "cuMemAlloc"},
    {"cudaFree", "cuMemFree"},
    {"cudaHost", "cuMemHost"},
    {"cudaDeviceSynchronize", "cuCtxSynchronize"},
    {"cudaGetDeviceCount", "cuDeviceGetCount"},
    {"cudaDeviceAttr", "CUdevice_attribute"},
    {"cudaEventDisableTiming", "CU_EVENT_DISABLE_TIMING"},
    {"cudaEvent", "cuEvent"},
    {"cudaStream", "cuStream"},
    {"cudaFunc", "cuFunc"},
};

const char* name_of(CUresult error) {
  const auto* found = std::ranges::find(kErrors, error, &ErrorName::code);
  return found == std::end(kErrors) ? nullptr : found->name;
}

void replace(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

}  // namespace

CUresult as_driver_error(cudaError_t error) {
  const auto* found = std::ranges::find_if(kErrors, [&](const ErrorName& one) { return +one.code == +error; });
  return found == std::end(kErrors) ? CUDA_ERROR_INVALID_VALUE : found->code;
}

void reword_for_driver(checks::Finding& finding) {
  for (const auto& [runtimes, drivers] : kPhrases) {
    replace(finding.message, runtimes, drivers);
    replace(finding.explanation, runtimes, drivers);
  }
  if (!finding.error.starts_with("cudaError")) return;
  const std::string error = std::exchange(finding.error, name_of(as_driver_error(error_named(finding.error))));
  for (Location& location : finding.locations) replace(location.note, error, finding.error);
}

}  // namespace cudalab::runtime

CUresult cuGetErrorName(CUresult error, const char** name) {
  if (name == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *name = cudalab::runtime::name_of(error);
  return *name == nullptr ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

// The runtime describes each error in the driver's own words.
CUresult cuGetErrorString(CUresult error, const char** description) {
  const CUresult status = cuGetErrorName(error, description);
  if (status == CUDA_SUCCESS) *description = cudaGetErrorString(static_cast<cudaError_t>(error));
  return status;
}
