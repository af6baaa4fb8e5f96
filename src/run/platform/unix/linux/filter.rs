//! Uses seccomp to restrict the system calls that a process may make.
//!
//! A long filter is slow to install, so the worker installs the allow-list once and its children
//! inherit it. Each child adds a short filter that denies the calls that only the worker needs.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::super::checked;
use crate::run::launch::Role;

/// These are omitted on purpose: `socket`, `clone3`, `ptrace`, io_uring, System V IPC, keyrings,
/// `memfd_create`, links, and `truncate`, `chmod`, `chown` and `utimensat`, which Landlock may allow.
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
const ALLOWED_ON_THIS_CPU: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create,
    SYS_epoll_wait,
    SYS_fadvise64, SYS_getrlimit, SYS_setrlimit, SYS_getpgrp, SYS_time, SYS_alarm, SYS_pause,
    SYS_arch_prctl, SYS_fork, SYS_vfork,
];
/// These are `renameat`, `getrlimit`, `setrlimit` and `fadvise64`. `libc` does not define all of them.
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_ON_THIS_CPU: &[c_long] = &[38, 163, 164, 223];

/// A placeholder for the process's own id, until that is known. No real id is so large.
const OWN_ID: u32 = 0x7ca1_2211;

/// Each call has the cases in which a filter applies to it. With no cases, the filter always applies.
type Calls = Vec<(c_long, Vec<Case>)>;
/// Conditions that must all be true. Each has the index of an argument, a comparison and a value.
type Case = Vec<(u8, SeccompCmpOp, u64)>;

pub(super) struct Filters {
    program: RunFilter,
    compiler: RunFilter,
}

/// The short filter that a new process adds.
pub(super) struct RunFilter {
    code: BpfProgram,
    /// The indexes of the instructions that compare with the process's own id.
    own_id_at: Vec<usize>,
}

impl Filters {
    /// Applies the allow-list to the worker. Returns nothing unless creating a socket is then denied.
    pub(super) fn install() -> Option<Self> {
        let run_filter = |role| {
            let code = compile(denied_to(role), SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)?;
            Some(RunFilter { own_id_at: (0..code.len()).filter(|&at| code[at].k == OWN_ID).collect(), code })
        };
        let filters = Self { program: run_filter(Role::Program)?, compiler: run_filter(Role::Compiler)? };
        apply(&compile(allowed(), SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?).ok()?;
        let error = std::os::unix::net::UnixDatagram::unbound().err()?;
        (error.raw_os_error() == Some(ENOSYS)).then_some(filters)
    }

    pub(super) fn for_role(&mut self, role: Role) -> &mut RunFilter {
        if role == Role::Program { &mut self.program } else { &mut self.compiler }
    }
}

impl RunFilter {
    /// Call this in a new process. It does not allocate memory.
    pub(super) fn install(&mut self) -> io::Result<()> {
        let id = std::process::id();
        self.own_id_at.iter().for_each(|&at| self.code[at].k = id);
        apply(&self.code)
    }
}

fn one_of(argument: u8, values: &[c_int]) -> Vec<Case> {
    values.iter().map(|&value| vec![(argument, SeccompCmpOp::Eq, u64::from(value as u32))]).collect()
}

fn bits(argument: u8, mask: c_int, value: c_int) -> Case {
    vec![(argument, SeccompCmpOp::MaskedEq(u64::from(mask as u32)), value as u64)]
}

fn allowed() -> Calls {
    // Before Linux 6.2, opening with O_TRUNC and no write access would empty a read-only file.
    let safe_open = |flags| {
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
        (SYS_openat, safe_open(2)),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, safe_open(1)),
        (SYS_clone, vec![bits(0, namespaces | CLONE_PARENT, 0)]),
        (SYS_ioctl, one_of(1, &requests)),
        (SYS_fcntl, one_of(1, &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL])),
        (SYS_prctl, one_of(0, &options)),
        (SYS_prlimit64, one_of(0, &[0])),
        // A socket pair of these kinds cannot connect to anything else. Java's file channels need one.
        (SYS_socketpair, vec![bits(1, 0xf, SOCK_STREAM), bits(1, 0xf, SOCK_SEQPACKET)]),
    ];
    calls.extend(ALLOWED.iter().chain(ALLOWED_ON_THIS_CPU).map(|&call| (call, vec![])));
    calls
}

fn denied_to(role: Role) -> Calls {
    let other_process = || vec![vec![(0, SeccompCmpOp::Ne, u64::from(OWN_ID))]];
    let mut calls = vec![
        (SYS_kill, other_process()),
        (SYS_tgkill, other_process()),
        (SYS_tkill, other_process()),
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
        |(index, test, value)| SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value).ok();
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
    // Older kernels would otherwise enable a Spectre mitigation, which slows the program down.
    let flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the instructions of both crates have the kernel's layout, and the kernel only reads them.
    checked(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const program) }).map(drop)
}
