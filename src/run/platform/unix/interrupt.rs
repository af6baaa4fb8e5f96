//! On Ctrl-C, Cairn waits for its workers to clean up, so that nothing is left when it exits.

use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};

use super::set_signal;

const FREE: i32 = -1;
const TIMEOUT_MS: i32 = 3000;

/// The sockets of live workers. A worker that does not fit here still cleans up, but possibly later.
static SOCKETS: [AtomicI32; 512] = [const { AtomicI32::new(FREE) }; 512];
static EXITING: AtomicBool = AtomicBool::new(false);

pub(super) fn register(socket: &UnixStream) -> io::Result<()> {
    static INSTALL: Once = Once::new();
    // SAFETY: the handler makes only async-signal-safe calls, and the previous action was valid.
    let install = |signal| unsafe {
        match set_signal(signal, on_signal as *const () as libc::sighandler_t)? {
            libc::SIG_DFL => Ok(()),
            previous => set_signal(signal, previous).map(drop),
        }
    };
    let mut result = Ok(());
    INSTALL
        .call_once(|| result = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().try_for_each(install));
    replace(FREE, socket.as_raw_fd());
    result
}

pub(super) fn unregister(socket: &UnixStream) {
    replace(socket.as_raw_fd(), FREE);
}

fn replace(old: i32, new: i32) {
    let _ = SOCKETS.iter().any(|slot| slot.compare_exchange(old, new, SeqCst, SeqCst).is_ok());
}

/// Never returns if a signal is ending the process, because losing a worker is then not an error.
pub(super) fn block_if_exiting() {
    while EXITING.load(SeqCst) {
        std::thread::park();
    }
}

/// Errors are ignored here, because the process is about to exit in any case.
extern "C" fn on_signal(signal: i32) {
    EXITING.store(true, SeqCst);
    let sockets = || SOCKETS.iter().map(|slot| slot.load(SeqCst)).filter(|&socket| socket != FREE);
    // SAFETY: these calls are async-signal-safe, and `hang_up` is alive during the call that takes it.
    unsafe {
        for socket in sockets() {
            libc::shutdown(socket, libc::SHUT_WR);
        }
        for fd in sockets() {
            // Another thread may have started this worker after the first loop.
            libc::shutdown(fd, libc::SHUT_WR);
            let mut hang_up = libc::pollfd { fd, events: libc::POLLHUP, revents: 0 };
            libc::poll(&mut hang_up, 1, TIMEOUT_MS);
        }
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
