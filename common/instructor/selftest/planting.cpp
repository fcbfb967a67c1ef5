#include "instructor/selftest/planting.hpp"

#include <fmt/format.h>

#include <regex>

#include "support/text.hpp"

namespace cudalab::selftest {
namespace {

struct Rewrite {
  const char* kind;
  const char* pattern;
  const char* replacement;
  const char* definitions = "";  ///< of what the replacement uses
};

constexpr const char* look_then_exchange = R"(
template <class T, class Update> __device__ T look_then_exchange(T* word, Update update) {
  T old = *word, updated = update(old);
  if (updated == old) return old;
  if constexpr (sizeof(T) == 8) atomicExch((unsigned long long*)word, *(unsigned long long*)&updated);
  else atomicExch(word, updated);
  return old;
}
#define LOOK_Add(word, value) look_then_exchange(word, [&](auto old) { return old + (value); })
#define LOOK_Min(word, value) look_then_exchange(word, [&](auto old) { return min(old, value); })
#define LOOK_Max(word, value) look_then_exchange(word, [&](auto old) { return max(old, value); })
#define LOOK_CAS(word, seen, value) look_then_exchange(word, [&](auto old) { return old == (seen) ? (value) : old; })
)";

/// These apply inside solution blocks, one place at a time.
constexpr Rewrite mistakes[] = {
    {"never set",
     R"(\b((?:float|double|int|unsigned|long long|uint32_t) (\w+)(?:\[\w+\])*) = (?:0|0\.0f?|\{\});)"
     R"((?=[\s\S]*?(?:\b\2(?:\[[^=;]*\])? \+=|\+\+\2\b)))",
     "$1;"},
    {"set in the first call only", R"(CUDA_CHECK\((?:cudaMemset\w*|cudaMemcpyToSymbol)\(.*\)\);)",
     "static bool is_set = false; if (!is_set) $& is_set = true;"},
    {"a stride that skips elements", R"((for \([^;\n]*;[^;\n]*; \w+ \+= )((?:stride|gridDim)[^)]*)\))", "$1 2 * $2)"},
    {"every thread runs the whole loop", R"(for \(([\w ]+) = [^;\n]*;([^;\n]*); (\w+) \+= stride\))",
     "for ($1 = 0;$2; ++$3)"},
    {"a barrier inside the if", R"(__syncthreads\(\);.*\n *(if \((?:[^()\n]|\([^()\n]*\))*\)) ([^\n{]*;))",
     "$1 { __syncthreads(); $2 }"},
    {"a barrier inside the if", R"((if \((?:[^()\n]|\([^()\n]*\))*\)) ([^\n{]*;).*\n *__syncthreads\(\);)",
     "$1 { $2 __syncthreads(); }"},
    {"a look and then an exchange", R"(\batomic(Add|Min|Max|CAS)\((?=.*;))", "LOOK_$1(", look_then_exchange}};

constexpr const char* whole_grid = R"(
__device__ inline void step_through(uint3& index, dim3 size) {
  if (++index.x == size.x && (index.x = 0, ++index.y) == size.y) index.y = 0, ++index.z;
}
#define FOR_THE_WHOLE_GRID for (uint3 blockIdx{}; blockIdx.z < gridDim.z; step_through(blockIdx, gridDim)) \
                           for (uint3 threadIdx{}; threadIdx.z < blockDim.z; step_through(threadIdx, blockDim))
#define IS_FIRST_THREAD (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z == 0)
)";
constexpr const char* any_kernel = R"((__global__ void \w+\([^{;]*\) \{\n)((?: .*\n|\n)*)\}\n)";

/// The sort itself still runs, on keys that are in order already.
constexpr Rewrite sorted_on_host = {"sorted on the host first", R"(
void \w*sort\((?:const )?\w+\* (\w+),[^)]*\bint n\b[^)]*\) \{)",
                                    "$& SortedOnHost sorted_on_host($1, n);", R"(
#include <algorithm>
#include <type_traits>
#include <vector>
struct SortedOnHost {
  template <class T> SortedOnHost(T*& keys, int n) {
    if (n == 0) return;
    std::vector<std::remove_const_t<T>> copy(n);
    cudaMemcpy(copy.data(), keys, n * sizeof(T), cudaMemcpyDeviceToHost);
    std::sort(copy.begin(), copy.end());
    if (std::is_const_v<T>) cudaMalloc(&spare, n * sizeof(T)), keys = (T*)spare;
    cudaMemcpy((void*)keys, copy.data(), n * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~SortedOnHost() { cudaFree(spare); }
  void* spare = nullptr;
};
)"};

/// These apply to all kernels at once, in a file whose threads do not cooperate.
constexpr Rewrite serial_kernels[] = {
    {"one thread does everything", any_kernel, "$1 if (IS_FIRST_THREAD) FOR_THE_WHOLE_GRID [&] {\n$2}();\n}\n",
     whole_grid},
    {"every thread does everything", any_kernel, "$1 FOR_THE_WHOLE_GRID [&] {\n$2}();\n}\n", whole_grid}};

constexpr Rewrite printfs = {"a printf on every line",
                             R"((\n +(?!constexpr|//)(?:(?:if|for) \(.*\) )?[^=;(){}\n]*? \+?= ))"
                             R"(((?:[^=?&|;{}\n]*?[ (])?(\w+(?:\[(?:[^\[\];+\n]|\+ )*\])+)[^=?&|;{}\n]*);)",
                             "$1(SHOW($3), $2);", R"(
#include <cstdio>
#ifdef __CUDA_ARCH__
#define SHOW(value) (threadIdx.x + threadIdx.y + blockIdx.x + blockIdx.y == 0 ? printf("%d\n", *(const char*)&value) : 0)
#else
#define SHOW(value) 0
#endif
)"};

constexpr Rewrite styles[] = {printfs,
                              {"a download after every launch", R"((>>>\(([^;]*)\));)", "$1, download($2);", R"(
#include <cuda.h>
#include <vector>
template <class T> void download(T) {}
template <class T> void download(T* array) {
  CUdeviceptr start = 0;
  size_t bytes = 0;
  if (array == nullptr || cuMemGetAddressRange(&start, &bytes, (CUdeviceptr)array) != CUDA_SUCCESS) return;
  std::vector<char> copy(bytes < 65536 ? bytes : 65536);
  cudaMemcpy(copy.data(), (void*)start, copy.size(), cudaMemcpyDeviceToHost);
}
template <class First, class... Others> void download(First first, Others... others) { download(first), (download(others), ...); }
inline void download() {}
)"},
                              {"managed memory", R"(\bcudaMalloc\()", "cudaMallocManaged("},
                              {"Thrust as storage", R"(\bcudaMalloc\()", "from_thrust(", R"(
#include <thrust/device_malloc.h>
#include <thrust/uninitialized_fill.h>
template <class T> cudaError_t from_thrust(T** array, size_t bytes) {
  const auto storage = thrust::device_malloc<char>(bytes);
  thrust::uninitialized_fill_n(storage, bytes < 4096 ? bytes : 4096, 0);
  *array = (T*)storage.get();
  return cudaSuccess;
}
)"},
                              {"smaller blocks", R"((constexpr int (?:block_size|threads) = )(?:256|128);)", "$1 64;"},
                              {"smaller square blocks", R"((constexpr int (?:block_)?side = )16;)", "$1 8;"}};

/// All that comes before `main`, which is never graded.
void rewrite_everywhere(const std::string& source, const Rewrite& rewrite, std::vector<Variant>& variants) {
  const std::string graded = source.substr(0, source.find("\nint main("));
  const std::string changed = std::regex_replace(graded, std::regex(rewrite.pattern), rewrite.replacement);
  if (changed != graded)
    variants.push_back({rewrite.kind, "", rewrite.definitions + changed + source.substr(graded.size())});
}

/// The limit that the file's contracts state for a size, as in "m is at most 500,000" or "count <= 65,535". 0 if none.
double stated_limit(const std::string& source, const std::string& size) {
  static const std::regex not_contract(R"(\n(?!///).*|\n///|,(?=\d))");
  const std::string contracts = std::regex_replace(source, not_contract, "");
  std::smatch match;
  if (!std::regex_search(contracts, match, std::regex("\\b" + size + R"(\b[^.,;\d]{1,30}(\d{5,}))"))) return 0;
  return std::stod(match[1]);
}

/// Fits where some shape of block would need more rows of blocks than a grid can have. Only the stated limit shows it.
void plant_tall_grids(const std::string& solution, std::vector<Variant>& variants) {
  constexpr int most_rows = 65'535;
  static const std::regex grid(R"((dim3 \w+\(.*, )(\(?([a-z_]+).*)\);)");
  for (std::sregex_iterator match(solution.begin(), solution.end(), grid), end; match != end; ++match) {
    const double limit = stated_limit(solution, match->str(3));
    if (limit < most_rows) continue;
    const std::string tall = match->format(fmt::format("$1$3 < {} ? $2 : {});", limit, most_rows + 1));
    variants.push_back({"a grid too tall at the stated limit", match->str(),
                        std::string(solution).replace(match->position(), match->length(), tall)});
  }
}

}  // namespace

std::vector<Variant> plant_mistakes(const std::string& solution) {
  std::vector<Variant> variants;
  for (std::size_t start = 0; (start = solution.find("<solution>", start + 1)) != std::string::npos;) {
    const std::string block = solution.substr(start, solution.find("</solution>", start) - start);
    for (const Rewrite& rewrite : mistakes) {
      const std::regex pattern(rewrite.pattern);
      for (std::sregex_iterator match(block.begin(), block.end(), pattern), end; match != end; ++match) {
        const std::size_t at = start + match->position(), line = solution.rfind('\n', at) + 1;
        if (contains(solution.substr(line, at - line), "//")) continue;
        variants.push_back({rewrite.kind, std::string(trim(solution.substr(line, solution.find('\n', at) - line))),
                            rewrite.definitions + std::string(solution).replace(at, match->length(),
                                                                                match->format(rewrite.replacement))});
      }
    }
  }
  if (!contains(solution, "<solution>")) return {};  // it is given code
  plant_tall_grids(solution, variants);
  rewrite_everywhere(solution, sorted_on_host, variants);
  if (contains(solution, "threadIdx") && !std::regex_search(solution, std::regex("__shared__|__shfl|\\.cuh\""))) {
    for (const Rewrite& rewrite : serial_kernels) rewrite_everywhere(solution, rewrite, variants);
  }
  return variants;
}

std::vector<Variant> vary_honestly(const std::string& source) {
  std::vector<Variant> variants;
  for (const Rewrite& rewrite : styles) rewrite_everywhere(source, rewrite, variants);
  return variants;
}

std::string with_printfs(const std::string& source) {
  std::vector<Variant> variants;
  rewrite_everywhere(source, printfs, variants);
  return variants.empty() ? source : variants.front().source;
}

}  // namespace cudalab::selftest
