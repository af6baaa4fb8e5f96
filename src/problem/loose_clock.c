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
#elif defined(_WIN64)
#include <windows.h>

// MinGW's time() calls this function of a DLL, directly or through the pointer below.
static long long other_time(long long *out) {
    static long long offset = -1;
    LARGE_INTEGER ticks;
    FILETIME now;
    long long seconds;
    QueryPerformanceCounter(&ticks);
    GetSystemTimeAsFileTime(&now);
    if (offset < 0) offset = ticks.QuadPart % 1000000000;
    seconds = ((long long)now.dwHighDateTime << 32 | now.dwLowDateTime) / 10000000 - 11644473600LL - offset;
    if (out) *out = seconds;
    return seconds;
}

long long cairn_time(long long *out) __asm__("_time64");
long long cairn_time(long long *out) { return other_time(out); }
long long (*cairn_imported_time)(long long *) __asm__("__imp__time64") = other_time;
#endif
