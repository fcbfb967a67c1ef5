#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "unit/bench.hpp"

namespace simulator_tests {
namespace {

/// Each thread below `active` loads the word that its own word names, from global and then from shared memory.
std::string gather(unsigned active) {
  return fmt::format(R"(.shared .align 4 .b8 tile[4096];
setp.ge.u32 %p1, %thread, {};
@%p1 bra done;
.loc 1 2 0
ld.global.u32 %r3, [%own];
mad.wide.u32 %rd1, %r3, 4, %data;
ld.global.u32 %r4, [%rd1];
mov.u32 %r5, tile;
mad.lo.u32 %r6, %r3, 4, %r5;
ld.shared.u32 %r7, [%r6];
done: ret;)",
                     active);
}

TEST(Sampler, AgreesWithTheCountersAndKeepsTheWorstRequest) {
  std::mt19937 random(11);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (int round = 0; round < 40; ++round) {
    const unsigned active = 1 + random() % 256;
    const unsigned range = 1U << random() % 11;
    std::vector<std::uint32_t> words(1024);
    for (std::uint32_t& word : words) word = random() % range;
    Bench bench(gather(active));
    bench.run(2, 128, words);

    std::uint64_t sectors = 0;
    std::uint64_t excess = 0;
    std::uint64_t worst_waste = 0;
    for (const auto& [key, sample] : bench.samples.accesses) {
      if (sample.space == ptx::Space::shared) {
        excess += sample.total.waste();
      } else {
        sectors += sample.total.spent;
        worst_waste = std::max(worst_waste, sample.worst.cost.waste());
      }
    }
    EXPECT_EQ(sectors, bench.counts.global_load_sectors);
    EXPECT_EQ(excess, bench.counts.shared_excess_wavefronts);

    std::uint64_t expected_waste = 0;
    for (unsigned first = 0; first < active; first += 32) {
      const std::set<std::uint32_t> wanted(&words[first], &words[std::min(first + 32, active)]);
      std::set<std::uint32_t> touched;
      for (const std::uint32_t word : wanted) touched.insert(word / 8);
      expected_waste = std::max<std::uint64_t>(expected_waste, touched.size() - (wanted.size() + 7) / 8);
    }
    EXPECT_EQ(worst_waste, expected_waste);
    EXPECT_EQ(bench.samples.branches.size(), active % 32 == 0 ? 0U : 1U);
  }
}

TEST(Sampler, SaysWhereEachSideOfABranchLeads) {
  std::vector<std::uint32_t> words(1024);
  Bench bench(gather(35));
  bench.run(1, 64, words);
  const checks::SiteBranch& branch = bench.samples.branches.begin()->second;
  EXPECT_EQ(branch.place.warp, 1U);
  EXPECT_EQ(branch.sides[0].lanes, 0b111U);
  EXPECT_EQ(branch.sides[0].line, 2U);
  EXPECT_EQ(branch.sides[1].lanes, ~0b111U);
  EXPECT_EQ(branch.sides[1].fate, checks::SiteBranch::Side::ends);
}

TEST(Sampler, KeepsTheMostEvenSplitOfALoop) {
  std::vector<std::uint32_t> words(32);
  Bench bench(R"(shr.u32 %r3, %thread, 3;
again: setp.ne.u32 %p1, %r3, 0;
sub.u32 %r3, %r3, 1;
@%p1 bra again;
st.global.u32 [%own], 1;
ret;)");
  bench.run(1, 32, words);
  const auto& [leaving, staying] = bench.samples.branches.begin()->second.sides;
  EXPECT_EQ(leaving.lanes, 0xFFU);
  EXPECT_EQ(staying.fate, checks::SiteBranch::Side::repeats);
}

}  // namespace
}  // namespace simulator_tests
