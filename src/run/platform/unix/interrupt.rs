//! On Ctrl-C the judge waits for its workers to clear up, so that nothing is left when the prompt returns.

use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};

const FREE: i32 = -1;
const PATIENCE_MS: i32 = 3000;

/// The sockets of live workers. One that finds no room here still clears up, only not in time.
static SOCKETS: [AtomicI32; 512] = [const { AtomicI32::new(FREE) }; 512];
static ENDING: AtomicBool = AtomicBool::new(false);

pub(super) fn enrol(socket: &UnixStream) {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: the handler makes only calls that are safe in one.
            unsafe {
                let earlier = libc::signal(signal, on_signal as *const () as libc::sighandler_t);
                if earlier != libc::SIG_DFL {
                    libc::signal(signal, earlier);
                }
            }
        }
    });
    replace(FREE, socket.as_raw_fd());
}

pub(super) fn withdraw(socket: &UnixStream) {
    replace(socket.as_raw_fd(), FREE);
}

fn replace(old: i32, new: i32) {
    let _ = SOCKETS.iter().any(|slot| slot.compare_exchange(old, new, SeqCst, SeqCst).is_ok());
}

/// Never returns once a signal is ending the process: the loss of a worker is then no error to report.
pub(super) fn give_way() {
    while ENDING.load(SeqCst) {
        std::thread::park();
    }
}

extern "C" fn on_signal(signal: i32) {
    ENDING.store(true, SeqCst);
    let sockets = || SOCKETS.iter().map(|slot| slot.load(SeqCst)).filter(|&socket| socket != FREE);
    // SAFETY: these calls are safe in a signal handler, and `hang_up` outlives the one that takes it.
    unsafe {
        for socket in sockets() {
            libc::shutdown(socket, libc::SHUT_WR);
        }
        for fd in sockets() {
            // Another thread may have started this worker since.
            libc::shutdown(fd, libc::SHUT_WR);
            let mut hang_up = libc::pollfd { fd, events: libc::POLLHUP, revents: 0 };
            libc::poll(&mut hang_up, 1, PATIENCE_MS);
        }
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
