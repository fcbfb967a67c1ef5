#include "toolchain/compile_advice.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace cudalab::toolchain {
namespace {

struct Rule {
  std::string_view compiler_says;
  std::string_view line_holds;
  std::string_view meaning;
};

/// The first that fits is used.
constexpr Rule rules[] = {
    {"expected a \";\"", "", "A missing semicolon or brace is noticed late: look at the end of the line before."},
    {"expected a \"}\"", "", "A { somewhere above is never closed."},
    {"expected a \")\"", "", "A ( on this line or the one before is never closed."},
    {"must have a void return type", "", "A kernel returns nothing. Have it write its result through a pointer."},
    {"return value type does not match", "",
     "This returns a value from a void function. A kernel writes its result through a pointer."},
    {"function call must be configured", "",
     "A kernel is launched, not called: kernel<<<blocks, threads>>>(arguments)."},
    {"function call cannot be configured", "", "Only a function marked __global__ can be launched with <<< >>>."},
    {"kernel launch from __device__", "",
     "Launch kernels from host code. To share code between kernels, call a __device__ function."},
    {"calling a constexpr __host__ function",
     "std::", "The std:: functions are for the host. In a kernel, use min, max, fminf, fabsf and their like."},
    {"calling a __device__ function", "",
     "That runs only on the GPU. Is __global__ or __device__ missing from the function that calls it?"},
    {"calling a __host__ function", "",
     "The GPU can call only functions marked __device__, or __host__ __device__ for both sides."},
    {"is undefined in device code", "cout", "A kernel has no std::cout. Use printf."},
    {"is undefined in device code", "",
     "That lives on the host. Pass a variable as an argument; mark a function __device__."},
    {"variable length array", "",
     "A __shared__ array needs a constant size, or else `extern __shared__` and a size in the launch."},
    {"initializer not allowed for __shared__", "",
     "Shared memory starts with no value. Have one thread write it, then call __syncthreads()."},
    {"not allowed inside a host function", "__shared__",
     "Shared memory belongs to a block. Declare it inside the kernel."},
    {"no operator", "Idx", "threadIdx, blockIdx, blockDim and gridDim have three parts. Name one: .x, .y or .z."},
    {"no operator", "Dim", "threadIdx, blockIdx, blockDim and gridDim have three parts. Name one: .x, .y or .z."},
    {"no suitable conversion function from \"const uint3\"", "",
     "threadIdx and blockIdx have three parts. Name one: .x, .y or .z."},
    {"must be a modifiable lvalue", "",
     "This cannot be assigned to. Is it an input marked const, or did you mean == ?"},
    {"pointer-to-object type", "][", "A matrix here is one flat array. Write matrix[row * width + column]."},
    {"pointer-to-object type", "", "Only a pointer or an array takes [ ]. Is a * missing from its declaration?"},
    {"integral or unscoped enum type", "<<",
     "A launch takes three brackets on each side, <<< >>>. A shift needs whole numbers."},
    {"integral or unscoped enum type", "",
     "An index, and both sides of %, must be whole numbers, not floats or pointers."},
    {"overloaded function \"cudaMalloc", "",
     "It fills in your pointer, so it needs its address: cudaMalloc(&pointer, bytes)."},
    {"overloaded function \"atomic", "",
     "An atomic takes an address, and a value of the same type: atomicAdd(&sum[0], 1.0f)."},
    {"too few arguments", "cudaMemcpy(", "It takes four: cudaMemcpy(destination, source, bytes, direction)."},
    {"too few arguments", "<<<",
     "A launch needs both <<<blocks, threads>>>, and an argument for each of the kernel's parameters."},
    {"arguments in function call", "", "Count the parameters where the function is declared."},
    {"argument of type \"const ", "", "This passes an input where the function may write. Are two arguments swapped?"},
    {"is incompatible with parameter", "",
     "Compare the order and the types of the arguments with the declaration. Is a & or * missing?"},
    {"a value of type \"void *\" cannot", "", "Unlike C, C++ needs a cast here: static_cast<float*>(malloc(bytes))."},
    {"has already been declared", "", "This name is taken. To change the variable, leave out the type."},
    {"No such file or directory", "",
     "There is no such header. Check its spelling; Windows' own, such as conio.h, are not here."},
    {"extended character", "", "This is a typographic quote or dash, as pasted from a document. Type it again."},
    {"__device_builtin_variable_", "",
     "threadIdx and its kin exist only on the GPU. Is __global__ or __device__ missing from a function?"},
    {"uses too much shared data", "", "A block's __shared__ arrays may hold 48 KiB in all."},
    {"too much global constant data", "", "All __constant__ variables together may hold 64 KiB."},
    {"undefined reference to `main'", "", "A program needs a main function."},
    {"undefined reference", "", "Something is declared but defined nowhere. Compare the spelling and the parameters."},
};

std::string about_unknown_name(const std::string& name) {
  const std::vector<std::string> cuda_names = {"threadIdx",
                                               "blockIdx",
                                               "blockDim",
                                               "gridDim",
                                               "warpSize",
                                               "__syncthreads",
                                               "__syncwarp",
                                               "__shared__",
                                               "__global__",
                                               "__device__",
                                               "__constant__",
                                               "atomicAdd",
                                               "cudaMalloc",
                                               "cudaMallocManaged",
                                               "cudaFree",
                                               "cudaMemcpy",
                                               "cudaMemset",
                                               "cudaMemcpyHostToDevice",
                                               "cudaMemcpyDeviceToHost",
                                               "cudaMemcpyDeviceToDevice",
                                               "cudaDeviceSynchronize",
                                               "cudaGetLastError",
                                               "cudaError_t"};
  constexpr std::size_t shortest_misspelling = 7;  // `block` is the student's own name, not a slip for blockIdx
  const std::optional<std::string> meant = nearest(name, cuda_names);
  if (meant && name.size() >= shortest_misspelling && name.find('_', 2) >= name.find_last_not_of('_')) {
    return fmt::format("Did you mean {}? Capitals and underscores count.", *meant);
  }
  return "Nothing of this name is declared above, within these braces. Check its spelling, and the #include lines.";
}

}  // namespace

std::string compile_advice(const Location& error) {
  for (const Rule& rule : rules) {
    if (contains(error.note, rule.compiler_says) && contains(error.source, rule.line_holds))
      return std::string(rule.meaning);
  }
  constexpr std::string_view before = "identifier \"";
  const std::size_t name_end = error.note.find("\" is undefined");
  if (!error.note.starts_with(before) || name_end == std::string::npos || name_end < before.size()) return "";
  return about_unknown_name(error.note.substr(before.size(), name_end - before.size()));
}

}  // namespace cudalab::toolchain
