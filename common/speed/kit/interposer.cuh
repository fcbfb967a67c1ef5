#pragma once

#include <cuda_runtime.h>
#include <dlfcn.h>

#include <map>
#include <set>
#include <string>

/// \file
/// Sees which kernels an answer launches and which libraries it loads. Answers are linked with --wrap for each of these
/// functions (speed/builds.cpp lists them), so their calls arrive here first.

namespace timing {

struct Interposer {
  std::map<const void*, std::string> kernel_names;
  std::set<const void*> launched;
  std::set<std::string> loaded;
};

inline Interposer& interposer() {
  static Interposer only;
  return only;
}

/// The runtime's own functions are declared only in nvcc's generated code, and not in every version.
template <class Function>
Function* runtime_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace timing

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names
extern "C" {

void __wrap___cudaRegisterFunction(void** binary, const char* stub, char* device_name, const char* name, int limit,
                                   uint3* thread, uint3* block, dim3* block_size, dim3* grid_size, int* warp_size) {
  timing::interposer().kernel_names[stub] = name;
  timing::runtime_function<decltype(__wrap___cudaRegisterFunction)>("__cudaRegisterFunction")(
      binary, stub, device_name, name, limit, thread, block, block_size, grid_size, warp_size);
}

// From CUDA 13 on, the first <<<>>> of each kernel asks for its handle.
cudaError_t __wrap___cudaGetKernel(void** kernel, const void* stub) {
  timing::interposer().launched.insert(stub);
  return timing::runtime_function<decltype(__wrap___cudaGetKernel)>("__cudaGetKernel")(kernel, stub);
}

cudaError_t __wrap_cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                                    cudaStream_t stream) {
  timing::interposer().launched.insert(stub);
  return cudaLaunchKernel(stub, grid, block, arguments, shared_bytes, stream);
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* stub, void** arguments) {
  timing::interposer().launched.insert(stub);
  return cudaLaunchKernelExC(config, stub, arguments);
}

void* __wrap_dlopen(const char* file, int mode) {
  if (file != nullptr) timing::interposer().loaded.insert(file);
  return dlopen(file, mode);
}
}
// NOLINTEND(bugprone-reserved-identifier)
