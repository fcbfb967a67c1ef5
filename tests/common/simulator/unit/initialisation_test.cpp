#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "unit/bench.hpp"

namespace simulator_tests {
namespace {

constexpr unsigned kLanes = 8;
constexpr unsigned kFirstRegister = 8;
constexpr unsigned kRegisters = 4;

/// A random program on four registers, and a model of which of them hold garbage in each thread.
class GarbageModel {
 public:
  explicit GarbageModel(unsigned seed) : random_(seed) {
    for (unsigned reg = 0; reg < kRegisters; ++reg) garbage_[reg].fill(true);
    for (auto& slot : memory_) slot.fill(true);
  }

  /// Each step is taken by the threads below some number, by a branch or by a guard.
  void add_step() {
    const unsigned threads = below(2) == 0 ? kLanes : below(kLanes);
    const unsigned to = below(kRegisters), a = below(kRegisters), b = below(kRegisters), slot = below(2);
    const char* space = slot == 0 ? "local" : "shared";
    const auto assign = [&](Threads& target, auto is_garbage) {
      for (unsigned t = 0; t < threads; ++t) target[t] = is_garbage(t);
    };
    std::string text;
    if (const unsigned choice = below(7); choice < 3) {
      text = fmt::format("mov.u32 {}, 5;", name(to));
      assign(garbage_[to], [](unsigned) { return false; });
    } else if (choice < 5) {
      text = fmt::format("add.u32 {}, {}, {};", name(to), name(a), name(b));
      assign(garbage_[to], [&](unsigned t) { return garbage_[a][t] || garbage_[b][t]; });
    } else if (choice == 5) {
      text = fmt::format("st.{}.u32 [%rd{}], {};", space, slot, name(a));
      assign(memory_[slot], [&](unsigned t) { return garbage_[a][t]; });
    } else {
      text = fmt::format("ld.{}.u32 {}, [%rd{}];", space, name(to), slot);
      assign(garbage_[to], [&](unsigned t) { return memory_[slot][t]; });
    }
    body += fmt::format("setp.lt.u32 %p0, %thread, {};", threads);
    body +=
        below(2) == 0 ? fmt::format("@%p0 {}\n", text) : fmt::format("@!%p0 bra L{0}; {1} L{0}:\n", body.size(), text);
  }

  /// Lets one register of one thread decide a result, a branch or an address. Says whether it holds garbage.
  bool add_use() {
    constexpr const char* kUses[] = {
        "add.u32 %r3, {}, 1; st.global.u32 [%own], %r3;", "setp.eq.u32 %p1, {}, 1; @%p1 bra END;",
        "and.b32 %r3, {}, 4; mad.wide.u32 %rd2, %r3, 1, %data; ld.global.u32 %r4, [%rd2];"};
    const unsigned thread = below(kLanes), reg = below(kRegisters);
    body += fmt::format("setp.ne.u32 %p0, %thread, {}; @%p0 bra END;", thread);
    body += fmt::format(fmt::runtime(kUses[below(3)]), name(reg)) + " END:";
    return garbage_[reg][thread];
  }

  std::string body =
      ".local .align 4 .b8 mine[4]; .shared .align 4 .b8 ours[32];"
      "mov.u64 %rd0, mine; mov.u64 %rd1, ours; mad.wide.u32 %rd1, %thread, 4, %rd1;\n";

 private:
  using Threads = std::array<bool, kLanes>;

  unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }
  static std::string name(unsigned reg) { return fmt::format("%r{}", kFirstRegister + reg); }

  std::mt19937 random_;
  std::array<Threads, kRegisters> garbage_{};
  std::array<Threads, 2> memory_{};
};

TEST(Initialisation, RandomProgramsAreBlamedExactlyWhenGarbageDecidesSomething) {
  constexpr unsigned kPrograms = 600;
  unsigned faulty = 0;
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    GarbageModel model(seed);
    for (unsigned step = 0; step < 16; ++step) model.add_step();
    const bool expected = model.add_use();
    faulty += expected;
    std::vector<std::uint32_t> words(kLanes);
    const auto findings = Bench(model.body).run(1, kLanes, words).findings;
    ASSERT_EQ(findings.size(), expected) << "seed " << seed << '\n' << model.body;
    for (const auto& finding : findings) EXPECT_EQ(finding.kind, kind::uninitialized_read);
  }
  EXPECT_GT(faulty, kPrograms / 5);
  EXPECT_LT(faulty, kPrograms * 4 / 5);
}

TEST(Initialisation, OnlyTheUnsetBitsOfAWordAreFollowedAndTheSetOnesKeepTheirValues) {
  // Only the third byte of %r4 is unset.
  const std::string word = "and.b32 %r4, %r9, 0xFF; shl.b32 %r4, %r4, 16; or.b32 %r4, %r4, 0x12003456;";
  const std::pair<const char*, std::uint32_t> set[] = {{"shr.u32 %r5, %r4, 24;", 0x12},
                                                       {"bfe.u32 %r5, %r4, 4, 12;", 0x345},
                                                       {"prmt.b32 %r5, %r4, 0, 0x4013;", 0x563412},
                                                       {"or.b32 %r5, %r4, 0xFF0000;", 0x12FF3456},
                                                       {"mad.lo.u32 %r5, %r4, %thread, 7;", 7}};
  for (const auto& [cut, expected] : set) {
    std::vector<std::uint32_t> words(1);
    EXPECT_TRUE(Bench(word + cut + "st.global.u32 [%own], %r5;").run(1, 1, words).findings.empty()) << cut;
    EXPECT_EQ(words[0], expected) << cut;
  }
  for (const char* cut : {"shr.u32 %r5, %r4, 23;", "bfe.u32 %r5, %r4, 4, 13;", "prmt.b32 %r5, %r4, 0, 0x4012;",
                          "shl.b32 %r6, %r10, 16; and.b32 %r6, %r6, 0xFF0000; xor.b32 %r5, %r4, %r6;"}) {
    std::vector<std::uint32_t> words(1);
    EXPECT_EQ(Bench(word + cut + "st.global.u32 [%own], %r5;").run(1, 1, words).findings.size(), 1) << cut;
  }
}

}  // namespace
}  // namespace simulator_tests
