// Replaces time() in a generator for `cairn stress`. The clock runs as usual, but each run starts it elsewhere.
#ifdef __linux__
#include <time.h>

__attribute__((weak)) time_t time(time_t *out) {
    static time_t offset = -1;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (offset < 0) offset = now.tv_nsec;
    if (out) *out = now.tv_sec - offset;
    return now.tv_sec - offset;
}
#endif
