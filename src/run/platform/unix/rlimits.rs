//! The limits that the kernel applies to a program.

use rustix::process::{Resource, Rlimit, getrlimit};

use crate::run::launch::{Launch, Role};
use crate::run::watch::MAX_THREADS;

const UNLIMITED: u64 = u64::MAX;
pub(super) const OPEN_FILES: u64 = 256;

pub(super) fn stack_size(launch: &Launch) -> u64 {
    if matches!(launch.role, Role::Compiler | Role::Script) { 64 << 20 } else { launch.limits.memory }
}

pub(super) fn for_launch(launch: &Launch) -> Vec<(Resource, Rlimit)> {
    let limits = launch.limits;
    // The memory limit applies to resident memory. The limit on address space is only a safety
    // net. It is high because the stack of each thread is as large as the main stack.
    let address_space = match launch.role {
        _ if !launch.limit_address_space || cfg!(not(target_os = "linux")) => UNLIMITED,
        Role::Program | Role::ForkServer => {
            limits.memory.saturating_mul(MAX_THREADS + 32).saturating_add(64 << 30)
        }
        Role::Compiler | Role::Script => limits.memory * 2,
    };
    let wanted = [
        (Resource::Stack, stack_size(launch)),
        // This is a safety net too, because it counts whole seconds and can fire early.
        (Resource::Cpu, limits.time.as_secs() + 4),
        (Resource::Fsize, limits.output.saturating_add(1).min(i64::MAX as u64)),
        (Resource::Nofile, OPEN_FILES),
        (Resource::Core, 0),
        (Resource::As, address_space),
        (Resource::Data, UNLIMITED),
        (Resource::Nproc, UNLIMITED),
    ];
    let clamp = |(resource, wanted): (_, u64)| {
        let inherited = getrlimit(resource).maximum;
        let current = Some(wanted.min(inherited.unwrap_or(UNLIMITED))).filter(|&it| it < UNLIMITED);
        // A program may ask for more stack, since the memory limit counts the stack too.
        (resource, Rlimit { current, maximum: if resource == Resource::Stack { inherited } else { current } })
    };
    wanted.into_iter().map(clamp).collect()
}
