//! The command line and the environment of a program.

use std::ffi::OsString;
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

use windows_sys::Win32::Foundation::{ERROR_BAD_EXE_FORMAT, ERROR_COMMITMENT_LIMIT, ERROR_NOT_ENOUGH_MEMORY};
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

use crate::run::launch::{Launch, Role};

/// Without these, a program cannot load some parts of Windows.
const FOR_ALL: [&str; 3] = ["SystemRoot", "SystemDrive", "windir"];
/// With these, a compiler finds the shell and Microsoft's linker.
const FOR_COMPILERS: [&str; 7] =
    ["ComSpec", "PATHEXT", "ProgramData", "ProgramFiles", "ProgramFiles(x86)", "INCLUDE", "LIB"];

/// The process is created suspended, so that it is in its job before it can start another one.
pub(super) fn suspended(launch: &Launch) -> Command {
    let inherited = |name: &'static str| Some((name, env::var_os(name)?));
    let mut command = Command::new(&launch.command[0]);
    command.args(&launch.command[1..]).current_dir(&launch.folder).creation_flags(CREATE_SUSPENDED);
    command.env_clear().envs(FOR_ALL.into_iter().filter_map(inherited));
    command.envs(["HOME", "USERPROFILE", "TMP", "TEMP"].map(|name| (name, &launch.folder)));
    command.env("LOCALAPPDATA", launch.folder.join(".cache"));
    command.envs(launch.environment.iter().filter_map(|variable| variable.split_once('=')));
    if launch.role == Role::Program {
        // There is no shell here or on `PATH`, so `system("pause")` fails silently, as it does on Linux.
        command.env("ComSpec", launch.folder.with_file_name("no-shell.exe"));
    } else {
        let own = launch.environment.iter().find_map(|variable| variable.strip_prefix("PATH="));
        let mut path = OsString::from(format!("{};", own.unwrap_or_default()));
        path.push(PathBuf::from(env::var_os("SystemRoot").unwrap_or_default()).join("System32"));
        command.env("PATH", path).envs(FOR_COMPILERS.into_iter().filter_map(inherited));
    }
    command
}

pub(super) fn cannot_start(launch: &Launch, cause: &io::Error) -> io::Error {
    let advice = match (cause.raw_os_error().map(i32::cast_unsigned), cause.kind()) {
        _ if launch.command[0] == "/bin/sh" => {
            "; shell scripts need Linux or macOS, so use WSL for this problem"
        }
        (Some(ERROR_BAD_EXE_FORMAT), _) => "; it is not a Windows program, or its global arrays exceed 2 GiB",
        (Some(ERROR_NOT_ENOUGH_MEMORY | ERROR_COMMITMENT_LIMIT), _) => {
            "; its global arrays may be larger than the free memory"
        }
        (_, io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) => {
            "; an antivirus may have removed or blocked it"
        }
        _ => "",
    };
    io::Error::other(format!("cannot start {}: {cause}{advice}", launch.command[0]))
}
