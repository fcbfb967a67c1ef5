#include "toolchain/removed_api.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace cudalab::toolchain {
namespace {

struct Replacement {
  std::string_view old_name;
  std::string_view instead;
};

constexpr Replacement removed_functions[] = {
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"},
    {"cudaLaunchCooperativeKernelMultiDevice", "cudaLaunchCooperativeKernel on each device"}};

constexpr Replacement removed_fields[] = {
    {"clockRate", "cudaDeviceGetAttribute(&value, cudaDevAttrClockRate, device)"},
    {"memoryClockRate", "cudaDeviceGetAttribute(&value, cudaDevAttrMemoryClockRate, device)"},
    {"computeMode", "cudaDeviceGetAttribute(&value, cudaDevAttrComputeMode, device)"},
    {"kernelExecTimeoutEnabled", "cudaDeviceGetAttribute(&value, cudaDevAttrKernelExecTimeout, device)"},
    {"singleToDoublePrecisionPerfRatio",
     "cudaDeviceGetAttribute(&value, cudaDevAttrSingleToDoublePrecisionPerfRatio, device)"},
    {"deviceOverlap", "asyncEngineCount > 0"},
    {"maxTexture1DLinear", "cudaDeviceGetTexture1DLinearMaxWidth"},
    {"cooperativeMultiDeviceLaunch", "cooperativeLaunch, and launch on each device"}};

constexpr Replacement changed_calls[] = {
    {"cudaMemPrefetchAsync",
     "cudaMemPrefetchAsync(pointer, bytes, cudaMemLocation{cudaMemLocationTypeDevice, device}, 0, stream)"},
    {"cudaMemAdvise", "cudaMemAdvise(pointer, bytes, advice, cudaMemLocation{cudaMemLocationTypeDevice, device})"},
    {"cuCtxCreate", "cuCtxCreate(&context, nullptr, flags, device)"},
    {"cudaGraphAddDependencies", "cudaGraphAddDependencies(graph, from, to, nullptr, count)"},
    {"cudaGraphRemoveDependencies", "cudaGraphRemoveDependencies(graph, from, to, nullptr, count)"},
    {"cudaGraphGetEdges", "cudaGraphGetEdges(graph, from, to, nullptr, &count)"},
    {"cudaGraphAddNode", "cudaGraphAddNode(&node, graph, dependencies, nullptr, count, &parameters)"}};

}  // namespace

std::string advice_on_removed_api(const Location& error) {
  const auto says = [&](std::string_view words) { return contains(error.note, words); };
  const auto is_undefined = [&](std::string_view name) { return says(fmt::format("\"{}\" is undefined", name)); };
  for (const auto& [name, instead] : removed_functions) {
    if (is_undefined(name)) return fmt::format("CUDA 13 removed {}. Use {}.", name, instead);
  }
  for (const auto& [name, instead] : removed_fields) {
    if (says(fmt::format(R"("cudaDeviceProp" has no member "{}")", name)))
      return fmt::format("CUDA 13 removed this field. Use {}.", instead);
  }
  const bool old_arguments = says("too few arguments") || says("to \"cudaMemLocation\"") ||
                             says("type \"CUctxCreateParams *") || says("cudaGraphEdgeData *\"");
  for (const auto& [name, instead] : changed_calls) {
    if (CUDALAB_TOOLKIT_MAJOR >= 13 && old_arguments && contains(error.source, name))
      return fmt::format("CUDA 13 changed this function's parameters. Write {}.", instead);
  }
  for (const std::string_view name : {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor"}) {
    if (is_undefined(name))
      return fmt::format(
          "Current GPUs have only {}_sync. Its first argument is a mask of the lanes that take part: "
          "0xffffffff for all 32.",
          name);
  }
  if (says("without '.sync' is not supported")) {
    return "Current GPUs have only the warp functions that end in _sync, such as __ballot_sync. Their first argument "
           "is a mask of the lanes that take part: 0xffffffff for all 32.";
  }
  if (says("texture is not a template") || says("identifier \"cudaBindTexture") || is_undefined("cudaUnbindTexture"))
    return "CUDA 12 removed texture references. Use a texture object, from cudaCreateTextureObject.";
  if (says("surface is not a template") || is_undefined("cudaBindSurfaceToArray"))
    return "CUDA 12 removed surface references. Use a surface object, from cudaCreateSurfaceObject.";
  return "";
}

}  // namespace cudalab::toolchain
