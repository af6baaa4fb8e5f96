// `export --check` links this to a checker for QDUOJ. It allows only the system calls that QDUOJ allows.
#ifdef __linux__
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static void report(int, siginfo_t *call, void *) {
    char text[200];
    const char *format = "FAIL the checker makes the system call %d%s, and QDUOJ's sandbox kills it for that\n";
    const int length = std::snprintf(text, sizeof text, format, call->si_syscall,
                                     call->si_syscall == SYS_ioctl    ? " (ioctl, as isatty does)"
                                     : call->si_syscall == SYS_openat ? " (it opens a file for writing)"
                                                                      : "");
    _exit(write(2, text, length) < 0 ? 4 : 3);
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, field))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define FORBID BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)
#define CALL(name) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), ALLOW
#define READ_ONLY(name, flags)                                               \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 4), LOAD(args[flags]), \
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_ACCMODE, 0, 1), FORBID, ALLOW

__attribute__((constructor(101))) static void confine() {
    sock_filter rules[] = {
        LOAD(nr),
        // Files.
        READ_ONLY(openat, 2), CALL(close), CALL(read), CALL(readv), CALL(pread64), CALL(write), CALL(writev),
        CALL(lseek), CALL(fstat), CALL(newfstatat), CALL(faccessat),
#ifdef __x86_64__
        READ_ONLY(open, 1), CALL(access), CALL(readlink),
#endif
        // Memory, and the rest. Calls that only start a program are left out, because it has started.
        CALL(brk), CALL(mmap), CALL(mprotect), CALL(munmap), CALL(futex), CALL(clock_gettime), CALL(getrandom),
        CALL(prlimit64), CALL(exit_group),
        FORBID,
    };
    struct sigaction action = {};
    action.sa_sigaction = report, action.sa_flags = SA_SIGINFO;
    sigaction(SIGSYS, &action, nullptr);
    sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter);
}
#endif
