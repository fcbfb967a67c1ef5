#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <cerrno>
#include <initializer_list>

#include "sandbox/helper/rules.hpp"

namespace cudalab::sandbox_helper {
namespace {

class Filter {
 public:
  Filter() { require(context_ != nullptr, "make a filter"); }
  ~Filter() { seccomp_release(context_); }
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;

  void refuse(std::initializer_list<const char*> calls, int error = EPERM) {
    for (const char* call : calls) add(call, error, nullptr);
  }
  void refuse_when(const char* call, scmp_arg_cmp condition) { add(call, EPERM, &condition); }
  void load() { require(seccomp_load(context_) == 0, "filter system calls"); }

 private:
  void add(const char* call, int error, const scmp_arg_cmp* condition) {
    const int number = seccomp_syscall_resolve_name(call);
    const int conditions = condition == nullptr ? 0 : 1;
    require(seccomp_rule_add_array(context_, SCMP_ACT_ERRNO(error), number, conditions, condition) == 0,
            std::string("filter ") + call);
  }

  scmp_filter_ctx context_ = seccomp_init(SCMP_ACT_ALLOW);
};

scmp_arg_cmp first_argument_has(scmp_datum_t bits) { return {0, SCMP_CMP_MASKED_EQ, bits, bits}; }

}  // namespace

void restrict_system_calls(const Rules& rules) {
  Filter filter;
  // The grader opens files in the program's folder, and must not be led elsewhere or left waiting.
  filter.refuse({"symlink", "symlinkat", "link", "linkat", "mknod", "mknodat"});
  // Memory that belongs to no process and no folder would escape both limits.
  filter.refuse({"shmget", "msgget", "semget", "mq_open"});
  if (!rules.gpu) filter.refuse({"memfd_create"});
  // No lab needs these, and they are where kernels are most often broken into.
  filter.refuse({"ptrace", "process_vm_readv", "process_vm_writev", "unshare", "setns", "mount", "bpf", "keyctl",
                 "add_key", "request_key", "perf_event_open", "io_uring_setup", "userfaultfd"});
  filter.refuse({"clone3"}, ENOSYS);  // a filter cannot read its flags; the C library falls back on clone
  filter.refuse_when("clone", first_argument_has(CLONE_NEWUSER));

  if (!rules.own_namespaces) {
    // Every process must stay where the grader finds it, and ends it.
    filter.refuse({"setsid", "setpgid"});
    filter.refuse_when("clone", first_argument_has(CLONE_PARENT));
    filter.refuse_when("prctl", {0, SCMP_CMP_MASKED_EQ, 0xFFFFFFFF, PR_SET_CHILD_SUBREAPER});
    // NVIDIA's driver does not start without a local socket.
    rules.gpu ? filter.refuse_when("socket", {0, SCMP_CMP_NE, AF_UNIX, 0}) : filter.refuse({"socket"});
  }
  filter.load();
}

}  // namespace cudalab::sandbox_helper
