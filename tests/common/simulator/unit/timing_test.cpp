#include <cuda_occupancy.h>
#include <gtest/gtest.h>

#include <random>

#include "bench.hpp"
#include "simulator/timing/occupancy.hpp"

namespace simulator_tests {
namespace {

TEST(Occupancy, EqualsThatOfNvidiasCalculator) {
  std::mt19937 random(1);  // NOLINT(*-msc32-c,*-msc51-cpp,*-random-generator-seed)
  for (const char* name : {"t4", "a100", "rtx4090", "h200"}) {
    const Card card = find_card(name);
    cudaOccDeviceProp device;
    device.computeMajor = card.major;
    device.computeMinor = card.minor;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = card.max_threads_per_multiprocessor;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = 32;
    device.sharedMemPerBlock = 48 << 10;
    device.sharedMemPerMultiprocessor = std::size_t{1024} * card.shared_kib_per_multiprocessor;
    device.reservedSharedMemPerBlock = card.major >= 8 ? 1024 : 0;
    device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock;
    device.numSms = card.multiprocessors;
    for (int trial = 0; trial < 2000; ++trial) {
      cudaOccFuncAttributes kernel;
      kernel.maxThreadsPerBlock = 1024;
      kernel.numRegs = static_cast<int>(8 + random() % 248);
      kernel.sharedSizeBytes = random() % 2 == 0 ? 0 : random() % (48 << 10);
      const int threads = static_cast<int>(1 + random() % 1024);
      const cudaOccDeviceState state;
      cudaOccResult expected;
      ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &device, &kernel, &state, threads, 0),
                CUDA_OCC_SUCCESS);
      ASSERT_EQ(timing::find_occupancy(card, threads, kernel.numRegs, kernel.sharedSizeBytes).blocks,
                expected.activeBlocksPerMultiprocessor)
          << name << ": " << threads << " threads, " << kernel.numRegs << " registers, " << kernel.sharedSizeBytes;
    }
  }
}

/// Each thread loads the words at these byte offsets from `stride` times its number.
Counts counts_of_loads(int stride, const std::vector<int>& offsets, const std::string& between = "") {
  std::string body =
      ".shared .align 4 .b8 s[8192]; mov.u32 %r3, s; mad.lo.u32 %r4, %thread, " + std::to_string(stride) + ", %r3;";
  for (const int offset : offsets) body += "ld.shared.u32 %r5, [%r4+" + std::to_string(offset) + "];" + between;
  Bench bench(body);
  std::vector<std::uint32_t> words(32);
  bench.run(1, 32, words);
  return bench.counts;
}

TEST(Merging, MakesOneLoadOfFourAlignedNeighbours) {
  const Counts counts = counts_of_loads(16, {8, 0, 12, 4});
  EXPECT_EQ(counts.shared_load_requests, 1);
  EXPECT_EQ(counts.merged_shared_loads, 3);
  EXPECT_EQ(counts.shared_excess_wavefronts, 0);
}

TEST(Merging, GoesOnlyAsFarAsTheAlignment) {
  EXPECT_EQ(counts_of_loads(8, {0, 4, 8, 12}).shared_load_requests, 2);
  EXPECT_EQ(counts_of_loads(16, {4, 8, 12, 16}).shared_load_requests, 3);
  EXPECT_EQ(counts_of_loads(12, {0, 4, 8, 12}).shared_load_requests, 4);
}

TEST(Merging, KeepsTheConflictsOfAColumn) {
  EXPECT_EQ(counts_of_loads(128, {0, 4, 8, 12}).shared_excess_wavefronts, 28);
}

TEST(Merging, DoesNotCrossAStoreOrABarrier) {
  EXPECT_EQ(counts_of_loads(16, {0, 4}, "st.shared.u32 [%r3+4096], 0;").shared_load_requests, 2);
  EXPECT_EQ(counts_of_loads(16, {0, 4}, "bar.sync 0;").shared_load_requests, 2);
}

Profile profile_of(const std::string& body, unsigned blocks, unsigned threads, unsigned registers = 32) {
  Bench bench(body);
  bench.registers = registers;
  std::vector<std::uint32_t> words(std::size_t{blocks} * threads);
  EXPECT_EQ(bench.run(blocks, threads, words).error, "");
  return bench.profile;
}

double working_cycles(const Profile& profile) {
  return (profile.duration_us - profile.overhead_us) * find_card("h200").clock_mhz;
}

TEST(Model, GivesAChainOfArithmeticItsLatency) {
  const auto chain = [](int length) {
    std::string body = ".reg .f32 %x; mov.f32 %x, 0f3F000000;";
    for (int i = 0; i < length; ++i) body += "fma.rn.f32 %x, %x, %x, %x;";
    return working_cycles(profile_of(body + "st.global.f32 [%own], %x;", 1, 32));
  };
  EXPECT_NEAR(chain(300) - chain(100), 200 * 4, 1);
}

TEST(Model, SerialisesAtomicsOnOneFloat) {
  const Profile profile = profile_of("red.global.add.f32 [%data], 0f3F800000;", 64, 256);
  EXPECT_NEAR(working_cycles(profile), 64 * 256 * find_card("h200").timing.float_atomic_interval, 1);
}

TEST(Model, FindsLongBlocksThatItsSampleMissed) {
  const std::string body = R"(sub.u32 %r3, %r0, 5001; setp.gt.u32 %p0, %r3, 2; @%p0 ret; mov.u32 %r4, 0;
again: add.u32 %r4, %r4, 1; mul.lo.u32 %r5, %r4, %r4; setp.lt.u32 %p1, %r5, 25000000; @%p1 bra again;)";
  EXPECT_GT(working_cycles(profile_of(body, 8000, 32)), 5000 * 25);
}

TEST(Model, TimesOneLongWarpByItsOwnLatency) {
  const auto cycles = [](unsigned rounds) {
    return working_cycles(
        profile_of("setp.ne.u32 %p0, %r0, 1234; @%p0 ret; mov.u32 %r4, 0;\n"
                   "again: add.u32 %r4, %r4, 1; mul.lo.u32 %r5, %r4, 3; setp.lt.u32 %p1, %r5, " +
                       std::to_string(3 * rounds) + "; @%p1 bra again;",
                   4000, 32));
  };
  // Both are too long to be recorded whole.
  EXPECT_NEAR(cycles(80'000) / cycles(20'000), 4, 0.1);
  EXPECT_GT(cycles(20'000), 20'000 * 25);
}

TEST(Model, DoesNotScaleAMissByTheLengthOfAnotherWarp) {
  std::string body = "ld.global.u32 %r3, [%own]; setp.ne.u32 %p0, %r0, 1234; @%p0 bra done;";
  for (int i = 0; i < 1000; ++i) body += "mul.lo.u32 %r3, %r3, %r3;";
  EXPECT_LT(working_cycles(profile_of(body + "done: st.global.u32 [%own], %r3;", 4000, 32)), 15'000);
}

TEST(Model, NoticesWhenALoopOfEqualLaunchesChanges) {
  Bench bench(R"(ld.global.u32 %r3, [%own];
again: sub.u32 %r3, %r3, 1; mul.lo.u32 %r4, %r3, %r3; setp.ne.u32 %p0, %r4, 0; @%p0 bra again;)");
  const auto cycles = [&](std::uint32_t rounds) {
    std::vector<std::uint32_t> words(32, rounds);
    bench.run(1, 32, words);
    return working_cycles(bench.profile);
  };
  const double first = cycles(1000);
  for (int repeat = 0; repeat < 4; ++repeat) EXPECT_EQ(cycles(1000), first);
  for (int repeat = 0; repeat < 2; ++repeat) EXPECT_NEAR(cycles(4000) / first, 4, 0.1);
}

TEST(Model, TakesOccupancyFromTheRegisters) {
  const Profile profile = profile_of("st.global.u32 [%own], 1;", 4, 256, 128);
  EXPECT_EQ(profile.occupancy_limit, "registers");
  EXPECT_EQ(profile.theoretical_occupancy, 0.25);
}

/// Whatever a kernel does, its replay must end, with shares that are shares.
TEST(Model, GivesASoundProfileOfRandomKernels) {
  const std::vector<std::string> pieces = {
      "ld.global.u32 %r3, [%own];",
      "st.global.u32 [%own], %r3;",
      "ld.shared.u32 %r3, [s+4];",
      "bar.sync 0;",
      "atom.global.add.u32 %r3, [%data], 0;",
      "div.u32 %r3, %r3, %r1;",
      "membar.gl;",
      "shfl.sync.bfly.b32 %r3, %r3, 1, 31, -1;",
      "div.rn.f32 %r3, %r3, %r3;",
      "{ setp.lt.u32 %p0, %r2, 40; @%p0 bra over; ld.global.u32 %r3, [%own]; over: }",
      "{ mov.u32 %r4, 0; top: add.u32 %r4, %r4, 1; ld.u32 %r3, [%own]; setp.lt.u32 %p1, %r4, 9; @%p1 bra top; }"};
  std::mt19937 random(2);  // NOLINT(*-msc32-c,*-msc51-cpp,*-random-generator-seed)
  for (int trial = 0; trial < 100; ++trial) {
    std::string body = ".shared .align 4 .b8 s[64]; mov.u32 %r3, 0; st.shared.u32 [s+4], 0; bar.sync 0;";
    for (auto count = random() % 12; count > 0; --count) body += pieces[random() % pieces.size()];
    SCOPED_TRACE(body);
    const Profile profile = profile_of(body, 1 + random() % 200, 32 * (1 + random() % 3));
    ASSERT_GT(profile.duration_us, profile.overhead_us);
    ASSERT_LT(profile.duration_us, 1000);
    ASSERT_LE(profile.achieved_occupancy, profile.theoretical_occupancy + 1e-9);
    double stalls = 0;
    for (const auto& [stall, share] : profile.stalls) stalls += share;
    ASSERT_NEAR(stalls, 1, 1e-9);
  }
}

}  // namespace
}  // namespace simulator_tests
