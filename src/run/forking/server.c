/* A fork server for C and C++. It is loaded before the program, and only its copies go on to run it. */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#ifdef __cplusplus
extern "C"
#endif
long syscall(long, ...);

__attribute__((constructor)) static void serve(void) {
    const long clone_parent = 0x8000;
    long copy = 0;
    /* The call waits until the worker has an input. It also tells the worker the id of the last copy. */
    while ((copy = syscall(SYS_clone, clone_parent | SIGCHLD, 0L, copy, 0L, 0L)) > 0) {}
    if (copy < 0) syscall(SYS_exit_group, 1L);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
