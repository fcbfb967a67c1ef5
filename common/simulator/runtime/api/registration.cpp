// What nvcc's start-up code calls to announce each file's kernels and variables.
#include <bit>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/host_heap.hpp"

using namespace cudalab;
using namespace cudalab::runtime;

namespace {

struct FatBinaryWrapper {
  int magic;
  int version;
  const std::byte* data;
};

Binary& binary_of(void** handle) { return *reinterpret_cast<Binary*>(handle); }

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  const InsideSimulator inside;
  return reinterpret_cast<void**>(
      &Simulator::instance().modules.add_binary(static_cast<FatBinaryWrapper*>(wrapper)->data));
}

void __cudaRegisterFatBinaryEnd(void**) {}

void __cudaUnregisterFatBinary(void**) {}

char __cudaInitModule(void**) { return 1; }

void __cudaRegisterFunction(void** handle, const char* stub, char*, const char* name, int, uint3*, uint3*, dim3*, dim3*,
                            int*) {
  const InsideSimulator inside;
  Simulator::instance().modules.add_symbol(stub, binary_of(handle), name);
}

void __cudaRegisterVar(void** handle, char* shadow, char*, const char* name, int, size_t, int, int) {
  const InsideSimulator inside;
  Simulator::instance().modules.add_symbol(shadow, binary_of(handle), name);
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char*, const char* name, int, size_t, int, int) {
  api(
      __func__,
      [&](Call& call) {
        Binary& binary = binary_of(handle);
        machine::Region* region = call.simulator.modules.program(binary, 0).variable(name);
        if (region == nullptr) call.unsupported("a __managed__ variable from another file");
        binary.managed[name] = region;
        *host_pointer = std::bit_cast<void*>(region->base);
      },
      Needs::nothing);
}
}
// NOLINTEND(bugprone-reserved-identifier)
