// Makes each rank a worker, and sees how much each computes and where each waits.
// Only rank 0 is given the arrays, and only it replies.
//
//   steps      actor, amount: the branches that one rank's code took
//   error      actor, bytes: MPI's words, stack
//   stuck      name: the function, or none once the rank has returned; actor, stack. One for each rank of a deadlock

#include <fcntl.h>
#include <mpi.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "grader/worker/platform.hpp"
#include "grader/worker/probes/mpi.hpp"
#include "grader/worker/probing.hpp"

namespace cudalab::worker {
namespace {

int world_rank = 0;
int world_size = 1;
long long steps = 0;

/// Shared by the ranks of a graded call. They are in deadlock once each has spun in MPI for some processor time, and
/// none has entered or left a call meanwhile. So a busy machine cannot cause the verdict.
struct Board {
  std::atomic<long> changes;
  std::array<std::atomic<long>, 64> stuck_at;  ///< For each rank, the value of `changes` that it has given up on.
  std::atomic<int> reported;
};

Board* board = nullptr;
Event stuck;
volatile std::sig_atomic_t is_waiting = 0;

void look_for_deadlock(int /*signal*/) {
  constexpr int patient_ticks = 4;
  static long seen = 0;
  static int ticks = 0;
  static bool has_reported = false;
  const long changes = board->changes;
  ticks = is_waiting != 0 && changes == seen ? ticks + 1 : 0;
  seen = changes;
  if (ticks < patient_ticks) return;
  board->stuck_at[world_rank] = changes;
  if (std::count(board->stuck_at.begin(), board->stuck_at.begin() + world_size, changes) < world_size) return;
  if (!std::exchange(has_reported, true)) {
    record(stuck);
    ++board->reported;
  }
  if (board->reported == world_size) _exit(1);
}

void watch_for_deadlock() {
  const int file = open((std::getenv("CUDALAB_EVENTS") + std::string(".board")).c_str(), O_RDWR | O_CREAT, 0600);
  if (file < 0 || ftruncate(file, sizeof(Board)) != 0) return;
  void* shared = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (shared == MAP_FAILED) return;
  board = static_cast<Board*>(shared);
  ++board->changes;
  std::signal(SIGPROF, look_for_deadlock);
  const itimerval ticking{{0, 10'000}, {0, 10'000}};
  setitimer(ITIMER_PROF, &ticking, nullptr);
}

void record_error(MPI_Comm* /*group*/, int* code, ...) {  // NOLINT(modernize-avoid-variadic-functions): MPI's type
  std::array<char, MPI_MAX_ERROR_STRING> words{};
  int length = 0;
  PMPI_Error_string(*code, words.data(), &length);
  record({.kind = "error", .actor = world_rank, .bytes = words.data(), .stack = current_stack()});
  _exit(1);
}

class Ranks : public Platform {
 public:
  void prepare(Request& request) override {
    if (ours_ == MPI_COMM_NULL) {
      MPI_Init(nullptr, nullptr);
      PMPI_Comm_dup(MPI_COMM_WORLD, &ours_);
      watch_for_deadlock();
    }
    if (world_rank == 0) return;
    request.arrays.clear();
    for (ArgumentMessage& argument : request.arguments) {
      if (argument.kind == Value::Kind::array) argument.kind = Value::Kind::null;
    }
  }

  void begin_call(const std::deque<PlacedArray>& /*arrays*/, Reply& /*reply*/) override { steps = 0; }

  void end_call(Reply& /*reply*/) override {
    record({.kind = "steps", .actor = world_rank, .amount = steps});
    {
      const Waiting waiting("");
      PMPI_Barrier(ours_);
    }
    std::signal(SIGPROF, SIG_IGN);
    PMPI_Finalize();
    if (world_rank != 0) std::exit(0);
  }

 private:
  MPI_Comm ours_ = MPI_COMM_NULL;
};

}  // namespace

Waiting::Waiting(const char* function) {
  if (board == nullptr) return;
  stuck = {.kind = "stuck", .name = function, .actor = world_rank, .stack = current_stack()};
  ++board->changes;
  is_waiting = 1;
}

Waiting::~Waiting() {
  is_waiting = 0;
  if (board != nullptr) ++board->changes;
}

bool call_is_graded() { return board != nullptr; }

Platform& platform() {
  static Ranks only;
  return only;
}

}  // namespace cudalab::worker

using namespace cudalab::worker;

extern "C" void __sanitizer_cov_trace_pc() { ++steps; }  // NOLINT(bugprone-reserved-identifier): the compiler's name

int MPI_Init(int* argc, char*** argv) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // mpirun puts each rank in a process group of its own, out of the grader's reach
  const int status = PMPI_Init(argc, argv);
  PMPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &world_size);
  own_actor = world_rank;
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  PMPI_Comm_create_errhandler(record_error, &handler);
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  return status;
}
