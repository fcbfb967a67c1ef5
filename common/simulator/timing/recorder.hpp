#pragma once

#include <deque>
#include <queue>
#include <unordered_map>

#include "simulator/machine/launch.hpp"
#include "simulator/timing/first_reads.hpp"
#include "simulator/timing/l2_cache.hpp"
#include "simulator/timing/requests.hpp"
#include "simulator/timing/spin.hpp"

namespace cudalab::timing {

/// What the whole launch did.
struct Totals {
  double work = 0;  ///< instructions of warps, and a little for each block
  double most_work_of_an_sm = 0;
  bool uses_global_memory = false;
  DramTraffic dram;
  std::uint64_t host_bytes = 0;
  double atomic_cycles = 0;         ///< of the busiest slice of the L2 cache
  double handoff_cycles = 0;        ///< of all the blocks that read a flag from another block
  std::uint64_t longest_warp = 0;   ///< in steps
  std::uint64_t longest_warps = 0;  ///< the sum over the blocks
  /// If each place for a block did its work at the same rate: when the last block would start, and all would be done.
  double last_start = 0;
  double last_end = 0;
};

/// Sends every access of a launch through the L2 cache, and records a sample of its blocks in full.
class Recorder : public machine::Observer {
 public:
  /// `resident` is the number of blocks that fit on an SM.
  Recorder(const Card& card, L2Cache& l2, FirstReads& first_reads, KernelCode& code, const machine::LaunchShape& shape,
           unsigned resident);

  void on_block_begin(const machine::Block& block) override;
  void on_block_turn(const machine::Block& block) override;
  void on_block_end(const machine::Block& block) override;
  void on_access(const machine::Access& access) override;
  void on_arrive(const machine::Warp& warp, machine::Site site, machine::Signal signal) override;
  void on_phase_end(const machine::Block&, machine::Signal signal) override;
  void on_pass(const machine::Warp& warp, machine::Site site, machine::Signal signal) override;
  void on_barrier(const machine::Block& block, std::span<const machine::Waiter>) override;
  std::uint64_t traces_after(const machine::Block& block) const override;
  bool on_step(const machine::Warp& warp, const machine::Instruction& instruction, machine::LaneMask lanes) override;

  const Totals& totals() const { return totals_; }
  const std::deque<BlockTrace>& sample() const { return sample_; }
  /// At most one block, which has a far longer warp than those of the sample. Only its long warps are recorded.
  const std::deque<BlockTrace>& outlier() const { return outlier_; }
  /// Whether the sample has all the blocks of one SM, and so shows how the launch ends.
  bool has_few_waves() const;
  /// Equal for launches whose replays would be equal.
  std::uint64_t fingerprint() const;

  /// Before the launch: keeps its uses of the L2 cache, unless there are too many.
  void keep_l2_uses() { keeps_l2_uses_ = true; }
  /// Sends them through the cache as it is now, and becomes the record of such a launch. False if they were not kept.
  bool repeat_l2_uses();
  /// Roughly.
  std::uint64_t bytes_held() const { return l2_uses_.size() * sizeof(L2Use) + recorded_steps_ * sizeof(LineUse); }

 private:
  struct BlockSlot {
    BlockTrace* trace = nullptr;
    std::uint64_t number = 0;  ///< in the order of the starts
    std::uint64_t steps = 0;
    std::uint64_t idle_steps = 0;  ///< in polls that failed
    double handoff_cycles = 0;
    std::unique_ptr<BlockTrace> candidate{};  ///< for the outlier
    std::vector<Spin> spins{};                ///< by warp, in a cooperative launch
    bool signals = false;
    bool is_cut = false;  ///< warps that signal to each other must stop being recorded together
  };
  struct Phases {
    std::uint32_t current = 0;
    std::uint32_t ended = 0;
  };
  struct L2Use {
    std::uint64_t id : 48;
    std::uint64_t sectors : 4;
    std::uint64_t bytes : 8;
    std::uint64_t reads : 1;
    std::uint64_t writes : 1;
  };
  struct L2Answer {
    std::uint8_t dram_sectors;
    bool misses;
  };
  struct KnownLines {
    std::optional<Lines> lines;
    std::uint32_t low = 0;
  };
  /// The work that each has been given. The least busy one takes the next block.
  struct Servers {
    std::priority_queue<double, std::vector<double>, std::greater<>> work;

    explicit Servers(std::size_t count) : work(std::greater<>(), std::vector<double>(count)) {}
    /// Returns that server's work before the block.
    double give(double block) {
      const double before = work.top();
      work.pop();
      work.push(before + block);
      return before;
    }
  };
  struct FlagLine {
    std::uint64_t writer;
    bool packed;
  };

  void charge_steps(const machine::Block& block);
  void plan_sample(std::uint64_t steps_of_a_block);
  const FunctionCode::Place& place_of(const machine::Warp& warp, const machine::Instruction& instruction);
  Request* request_at(const machine::Warp& warp, const FunctionCode::Place& place);
  Request* request_at(const machine::Warp& warp, machine::Site site);
  void add_piece(const machine::Access& access, Request& request, WarpTrace& trace);
  Request* request_for(const machine::Access& access, WarpTrace*& trace);
  void use_l2(const machine::Access& access, WarpTrace* trace);
  L2Answer ask_l2(L2Use use);
  void note_flag(const machine::Access& access);
  Exchange note_poll(const machine::Access& access);
  /// Takes a block that returned at once out of the sample. The next one gets its place, as it does on an SM.
  bool passes_over(const BlockTrace& block, std::uint64_t longest_warp);
  void keep_outlier(BlockTrace block);
  void count_atomic(const machine::Access& access, const Op& op);

  const Card& card_;
  L2Cache& l2_;
  FirstReads& first_reads_;
  KernelCode& code_;
  bool cooperative_;
  std::uint64_t blocks_;
  std::uint64_t resident_;
  std::uint64_t share_;  ///< the blocks of one SM
  std::uint64_t wanted_;
  std::uint64_t most_steps_of_a_warp_;
  std::uint64_t begun_ = 0;
  std::uint64_t passed_over_ = 0;  ///< in a row
  std::uint64_t recorded_steps_ = 0;
  std::uint64_t steps_at_turn_ = 0;
  unsigned running_ = 0;
  const machine::Function* function_ = nullptr;
  FunctionCode* function_code_ = nullptr;
  std::vector<BlockSlot> slots_;
  std::deque<BlockTrace> sample_;
  std::deque<BlockTrace> outlier_;
  std::uint64_t longest_traced_warp_ = 0;
  std::unordered_map<LineId, FlagLine> flag_lines_;
  Servers sms_;
  Servers places_;
  std::unordered_map<LineId, double> atomic_cycles_;
  std::unordered_map<machine::Signal, Phases> signals_;
  std::uint32_t phases_ = 0;
  std::vector<KnownLines> known_lines_;  ///< by pattern
  KnownLines unknown_lines_;
  Totals totals_;
  bool keeps_l2_uses_ = false;
  std::deque<L2Use> l2_uses_;
};

}  // namespace cudalab::timing
