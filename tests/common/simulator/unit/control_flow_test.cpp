#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

#include "unit/bench.hpp"

namespace simulator_tests {
namespace {

/// A random nest of branches and loops that depend on each thread's value, as PTX and as a host function.
class RandomProgram {
 public:
  using Effect = std::function<std::uint32_t(std::uint32_t)>;

  explicit RandomProgram(unsigned seed) : random_(seed) { effect = statement(0, 1, 0); }

  /// Its blocks in a random order. It works on %r3, and ends at L1.
  std::string text() {
    std::shuffle(blocks_.begin(), blocks_.end(), random_);
    std::string text = "bra L0;\n";
    for (const std::string& block : blocks_) text += block;
    return text + "L1:\n";
  }

  Effect effect;

 private:
  unsigned label() { return ++labels_; }

  Effect statement(unsigned entry, unsigned exit, unsigned depth) {
    const unsigned form = depth == 4 ? 0 : 1 + random_() % 3;
    if (form == 0) {
      const std::uint32_t step = random_();
      blocks_.push_back(fmt::format("L{}: mad.lo.u32 %r3, %r3, 2654435761, {}; bra L{};\n", entry, step, exit));
      return [=](std::uint32_t value) { return value * 2654435761U + step; };
    }
    const unsigned a = label();
    const unsigned b = label();
    if (form == 1) {
      const Effect first = statement(entry, a, depth + 1);
      const Effect second = statement(a, exit, depth + 1);
      return [=](std::uint32_t value) { return second(first(value)); };
    }
    if (form == 2) {
      blocks_.push_back(fmt::format("L{}: setp.lt.s32 %p0, %r3, 0; @%p0 bra L{}; bra L{};\n", entry, a, b));
      const Effect taken = statement(a, exit, depth + 1);
      const Effect other = statement(b, exit, depth + 1);
      return [=](std::uint32_t value) { return value >> 31 ? taken(value) : other(value); };
    }
    blocks_.push_back(fmt::format("L{0}: shr.u32 %r{1}, %r3, 30; bra L{2};\n", entry, 4 + depth, a));
    blocks_.push_back(fmt::format(
        "L{0}: setp.eq.u32 %p0, %r{1}, 0; sub.u32 %r{1}, %r{1}, 1; @%p0 bra L{2}; bra L{3};\n", a, 4 + depth, exit, b));
    const Effect body = statement(b, a, depth + 1);
    return [=](std::uint32_t value) {
      for (unsigned turns = value >> 30; turns > 0; --turns) value = body(value);
      return value;
    };
  }

  std::mt19937 random_;
  unsigned labels_ = 1;
  std::vector<std::string> blocks_;
};

TEST(ControlFlow, RandomBranchesAndLoopsMatchTheHostAndReconverge) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    RandomProgram program(seed);
    std::vector<std::uint32_t> words(75);
    std::ranges::generate(words, std::mt19937(seed));
    std::vector<std::uint32_t> expected(words.size());
    std::ranges::transform(words, expected.begin(), program.effect);

    Bench bench("ld.global.u32 %r3, [%own];\n" + program.text() + "st.global.u32 [%own], %r3;");
    ASSERT_TRUE(bench.run(1, 75, words).findings.empty()) << "seed " << seed;
    ASSERT_EQ(words, expected) << "seed " << seed;
    ASSERT_EQ(bench.counts.global_store_requests, 3U) << "a warp did not rejoin; seed " << seed;
  }
}

TEST(ControlFlow, AnUnknownInstructionMattersOnlyWhenItIsReached) {
  const std::string body =
      "ld.global.u32 %r3, [%own]; setp.eq.u32 %p0, %r3, 0; @%p0 ret;\n.loc 1 7 0\nadd.novel.u32 %r3, %r3, 1;";
  std::vector<std::uint32_t> words{0};
  EXPECT_TRUE(Bench(body).run(1, 1, words).findings.empty());
  words = {1};
  const auto findings = Bench(body).run(1, 1, words).findings;
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].message, "the simulator does not support the instruction `add.novel.u32`");
  EXPECT_EQ(findings[0].locations.at(0).line, 7U);
}

TEST(ControlFlow, ABlockMayWaitForALaterOne) {
  std::vector<std::uint32_t> words{0, 0, 0, 1};
  Bench bench(
      "again: ld.volatile.global.u32 %r3, [%own+4]; setp.eq.u32 %p0, %r3, 0; @%p0 bra again;"
      "add.u32 %r3, %r3, 1; st.volatile.global.u32 [%own], %r3;");
  EXPECT_TRUE(bench.run(3, 1, words).findings.empty());
  EXPECT_EQ(words, (std::vector<std::uint32_t>{4, 3, 2, 1}));
}

}  // namespace
}  // namespace simulator_tests
