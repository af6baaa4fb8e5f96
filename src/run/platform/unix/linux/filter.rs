//! Which system calls a process may make, by seccomp.
//!
//! A long filter is costly to install, so the worker installs the allow-list once and its children
//! inherit it. Each adds a short one that takes away what only the worker needs.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::super::checked;
use crate::run::platform::Role;

/// Missing on purpose: `socket`, `clone3`, `ptrace`, io_uring, System V IPC, keyrings, `memfd_create`,
/// links, and `truncate`, `chmod`, `chown` and `utimensat`, which Landlock may let through.
#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_sendfile, SYS_copy_file_range,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_umask,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_msync,
    SYS_membarrier,
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_getcpu,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_kill, SYS_tgkill, SYS_tkill,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getrusage, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_delete,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_sendmsg,
    SYS_recvmsg, SYS_sendto, SYS_recvfrom,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_uname, SYS_sysinfo, SYS_getrandom,
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_setsid, SYS_seccomp,
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_HERE: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create,
    SYS_epoll_wait,
    SYS_fadvise64, SYS_getrlimit, SYS_setrlimit, SYS_getpgrp, SYS_time, SYS_alarm, SYS_pause,
    SYS_arch_prctl, SYS_fork, SYS_vfork,
];
/// `renameat`, `getrlimit`, `setrlimit` and `fadvise64`, not all of which `libc` names here.
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_HERE: &[c_long] = &[38, 163, 164, 223];

/// Stands for the process's own id until that is known. No real id is so large.
const OWN_ID: u32 = 0x7ca1_2211;

/// A call, and the cases in which a filter applies to it; with none, it always does.
type Calls = Vec<(c_long, Vec<Case>)>;
/// Conditions that hold together: an argument's place, a comparison and a value.
type Case = Vec<(u8, SeccompCmpOp, u64)>;

pub(super) struct Filters {
    program: Narrowing,
    compiler: Narrowing,
}

struct Narrowing {
    code: BpfProgram,
    /// The instructions that compare with the process's own id.
    own_id_at: Vec<usize>,
}

impl Filters {
    /// Puts the worker under the allow-list. Gives nothing unless a socket is then refused.
    pub(super) fn install() -> Option<Self> {
        let narrowing = |role| {
            let code = compile(taken_from(role), SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)?;
            Some(Narrowing { own_id_at: (0..code.len()).filter(|&at| code[at].k == OWN_ID).collect(), code })
        };
        let filters = Self { program: narrowing(Role::Program)?, compiler: narrowing(Role::Compiler)? };
        apply(&compile(allowed(), SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?).ok()?;
        let refusal = std::os::unix::net::UnixDatagram::unbound().err()?;
        (refusal.raw_os_error() == Some(ENOSYS)).then_some(filters)
    }

    /// To be called in a new process. It does not allocate.
    pub(super) fn narrow(&mut self, role: Role) -> io::Result<()> {
        let narrowing = if role == Role::Program { &mut self.program } else { &mut self.compiler };
        let id = std::process::id();
        narrowing.own_id_at.iter().for_each(|&at| narrowing.code[at].k = id);
        apply(&narrowing.code)
    }
}

fn one_of(argument: u8, values: &[c_int]) -> Vec<Case> {
    values.iter().map(|&value| vec![(argument, SeccompCmpOp::Eq, u64::from(value as u32))]).collect()
}

fn bits(argument: u8, mask: c_int, value: c_int) -> Case {
    vec![(argument, SeccompCmpOp::MaskedEq(u64::from(mask as u32)), value as u64)]
}

fn allowed() -> Calls {
    // Before Linux 6.2, opening with O_TRUNC and no write access would empty a file that is only readable.
    let honest_open = |flags| {
        vec![bits(flags, O_TRUNC, 0), bits(flags, O_ACCMODE, O_WRONLY), bits(flags, O_ACCMODE, O_RDWR)]
    };
    let namespaces = CLONE_NEWNS
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;
    let requests = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as c_int);
    let options = [PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG];
    let mut calls = vec![
        (SYS_openat, honest_open(2)),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, honest_open(1)),
        (SYS_clone, vec![bits(0, namespaces | CLONE_PARENT, 0)]),
        (SYS_ioctl, one_of(1, &requests)),
        (SYS_fcntl, one_of(1, &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL])),
        (SYS_prctl, one_of(0, &options)),
        (SYS_prlimit64, one_of(0, &[0])),
        // A pair of these kinds can reach nothing but itself. Java's file channels need one.
        (SYS_socketpair, vec![bits(1, 0xf, SOCK_STREAM), bits(1, 0xf, SOCK_SEQPACKET)]),
    ];
    calls.extend(ALLOWED.iter().chain(ALLOWED_HERE).map(|&call| (call, vec![])));
    calls
}

fn taken_from(role: Role) -> Calls {
    let another = || vec![vec![(0, SeccompCmpOp::Ne, u64::from(OWN_ID))]];
    let mut calls = vec![
        (SYS_kill, another()),
        (SYS_tgkill, another()),
        (SYS_tkill, another()),
        (SYS_setsid, vec![]),
        (SYS_prctl, one_of(0, &[PR_SET_PDEATHSIG])),
    ];
    if role == Role::Program {
        calls.extend([(SYS_clone, vec![bits(0, CLONE_THREAD, 0)]), (SYS_flock, vec![])]);
        #[cfg(target_arch = "x86_64")]
        calls.extend([(SYS_fork, vec![]), (SYS_vfork, vec![])]);
    }
    calls
}

fn compile(calls: Calls, listed: SeccompAction, otherwise: SeccompAction) -> Option<BpfProgram> {
    let condition =
        |(place, test, value)| SeccompCondition::new(place, SeccompCmpArgLen::Dword, test, value).ok();
    let rule = |case: Case| SeccompRule::new(case.into_iter().map(condition).collect::<Option<_>>()?).ok();
    let rules =
        |(call, cases): (_, Vec<Case>)| Some((call, cases.into_iter().map(rule).collect::<Option<_>>()?));
    let rules: BTreeMap<i64, Vec<SeccompRule>> = calls.into_iter().map(rules).collect::<Option<_>>()?;
    SeccompFilter::new(rules, otherwise, listed, std::env::consts::ARCH.try_into().ok()?)
        .ok()?
        .try_into()
        .ok()
}

fn apply(code: &BpfProgram) -> io::Result<()> {
    let program = sock_fprog { len: code.len() as u16, filter: code.as_ptr().cast_mut().cast() };
    // Older kernels would otherwise turn on a mitigation that slows the program being timed.
    let flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: both crates' instructions have the kernel's layout, and the kernel only reads them.
    checked(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const program) }).map(drop)
}
