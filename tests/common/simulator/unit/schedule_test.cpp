#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "unit/bench.hpp"

namespace simulator_tests {
namespace {

using Words = std::vector<std::uint32_t>;

struct Scheduled {
  Words words;
  std::vector<checks::Finding> findings;
};

Scheduled run_under(std::uint64_t schedule, const std::string& body, unsigned blocks, unsigned threads,
                    unsigned resident_blocks = 16) {
  Bench bench(body);
  bench.schedule = schedule;
  bench.resident_blocks = resident_blocks;
  Words words(std::size_t{blocks} * threads + 2);
  auto findings = bench.run(blocks, threads, words).findings;
  return {std::move(words), std::move(findings)};
}

TEST(Schedule, EachSeedGivesItsOwnOrderOfAllThreadsAndZeroKeepsThemInTurn) {
  const std::string take_ticket = "atom.global.add.u32 %r3, [%data], 1; st.global.u32 [%own+8], %r3;";
  Words in_turn(20 * 64);
  std::iota(in_turn.begin(), in_turn.end(), 0);
  std::set<Words> orders;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Words words = run_under(seed, take_ticket, 20, 64).words;
    EXPECT_EQ(words, run_under(seed, take_ticket, 20, 64).words);
    Words tickets(words.begin() + 2, words.end());
    EXPECT_EQ(tickets == in_turn, seed == 0);
    orders.insert(tickets);
    std::ranges::sort(tickets);
    EXPECT_EQ(tickets, in_turn);
  }
  EXPECT_EQ(orders.size(), 10);
}

TEST(Schedule, BlocksThatWaitForTheOneBeforeAllFinishHoweverFewAreResident) {
  const std::string chain = R"(
      mov.u32 %r3, 0; setp.eq.u32 %p0, %thread, 0; @%p0 bra PUBLISH;
      WAIT: ld.volatile.global.u32 %r3, [%own]; setp.eq.u32 %p1, %r3, 0; @%p1 bra WAIT;
      PUBLISH: add.u32 %r3, %r3, 1; st.volatile.global.u32 [%own+4], %r3;)";
  for (std::uint64_t seed = 1; seed <= 24; ++seed) {
    const Scheduled run = run_under(seed, chain, 30, 1, 1 + seed % 12);
    EXPECT_TRUE(run.findings.empty()) << "seed " << seed;
    EXPECT_EQ(run.words[30], 30) << "seed " << seed;
  }
}

TEST(Schedule, OneBlockOfACooperativeGridStartsWhenTheOthersOnlyWait) {
  // Each block notes how many have finished their first 100 steps when it starts. Then it waits for all of them.
  const std::string body = R"(
      ld.volatile.global.u32 %r3, [%data]; st.global.u32 [%own+8], %r3; mov.u32 %r4, 0;
      WORK: atom.global.add.u32 %r3, [%data+4], 1; add.u32 %r4, %r4, 1; setp.lt.u32 %p0, %r4, 100; @%p0 bra WORK;
      atom.global.add.u32 %r3, [%data], 1;
      WAIT: ld.volatile.global.u32 %r3, [%data]; setp.lt.u32 %p1, %r3, 12; @%p1 bra WAIT;)";
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Bench bench(body);
    bench.schedule = seed;
    bench.resident_blocks = 12;
    bench.cooperative = true;
    Words words(12 + 2);
    EXPECT_TRUE(bench.run(12, 1, words).findings.empty()) << "seed " << seed;
    Words seen(words.begin() + 2, words.end());
    std::ranges::sort(seen);
    EXPECT_EQ(seen, (Words{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 11})) << "seed " << seed;
  }
}

TEST(Schedule, AnUpdateIsLostBetweenALookAndAnExchangeButNotWithCompareAndSwap) {
  const auto increment = [](const char* store) {
    return fmt::format("AGAIN: ld.global.u32 %r3, [%data]; add.u32 %r4, %r3, 1; {}", store);
  };
  const std::string exchange = increment("atom.global.exch.b32 %r5, [%data], %r4;");
  const std::string swap =
      increment("atom.global.cas.b32 %r5, [%data], %r3, %r4; setp.ne.u32 %p0, %r5, %r3; @%p0 bra AGAIN;");
  EXPECT_EQ(run_under(0, exchange, 32, 1).words[0], 32);
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    EXPECT_LT(run_under(seed, exchange, 32, 1).words[0], 32) << "seed " << seed;
    const Scheduled run = run_under(seed, swap, 3, 33);
    EXPECT_EQ(run.words[0], 99) << "seed " << seed;
    EXPECT_TRUE(run.findings.empty()) << "seed " << seed;
  }
}

TEST(Schedule, ALockNeedsAFenceBeforeItIsFreedAndOneAfterItIsTakenUnlessReadsAreVolatile) {
  struct Lock {
    const char *take, *after_taking, *access, *before_freeing, *complaint;
  };
  const Lock locks[] = {
      {"", "membar.gl;", "", "membar.gl;", nullptr},
      {".acquire.gpu", "", "", "membar.gl;", nullptr},
      {"", "", ".volatile", "membar.gl;", nullptr},
      {"", "", "", "membar.gl;", "just after the lock is acquired"},
      {"", "membar.cta;", "", "membar.gl;", "just after the lock is acquired"},
      {"", "membar.gl;", ".volatile", "", "just before the lock is released"},
  };
  for (const Lock& lock : locks) {
    const std::string body = fmt::format(
        "TRY: atom{0}.global.cas.b32 %r3, [%data], 0, 1; setp.ne.u32 %p0, %r3, 0; @%p0 bra TRY; {1}"
        "ld{2}.global.u32 %r4, [%data+4]; add.u32 %r4, %r4, 1; st{2}.global.u32 [%data+4], %r4; {3}"
        "atom.global.exch.b32 %r3, [%data], 0;",
        lock.take, lock.after_taking, lock.access, lock.before_freeing);
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
      SCOPED_TRACE(fmt::format("seed {}: {}", seed, body));
      const Scheduled run = run_under(seed, body, 3, 4);
      EXPECT_EQ(run.words[1], 12);
      ASSERT_EQ(run.findings.size(), lock.complaint != nullptr);
      if (lock.complaint == nullptr) continue;
      EXPECT_NE(run.findings[0].explanation.find(lock.complaint), std::string::npos);
    }
  }
}

}  // namespace
}  // namespace simulator_tests
