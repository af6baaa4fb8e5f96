/* A fork server for C and C++. It is loaded before the program, and only its copies go on to run it. */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#ifdef __cplusplus
extern "C"
#endif
long syscall(long, ...);

/* The constructor and the destructor of std::ios_base::Init, if the program has the C++ library. */
extern void open_streams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void close_streams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));
static char streams;

__attribute__((constructor)) static void serve(void) {
    const long clone_parent = 0x8000;
    long copy = 0;
    /* Each copy would set up the heap and the streams again. Neither reads any input. */
    void *volatile block = malloc(1);
    free(block);
    if (open_streams) open_streams(&streams);
    /* The call waits until the worker has an input. It also tells the worker the id of the last copy. */
    while ((copy = syscall(SYS_clone, clone_parent | SIGCHLD, 0L, copy, 0L, 0L)) > 0) {}
    if (copy < 0) syscall(SYS_exit_group, 1L);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* The last user of the streams flushes them. */
__attribute__((destructor)) static void finish(void) {
    if (close_streams) close_streams(&streams);
}
