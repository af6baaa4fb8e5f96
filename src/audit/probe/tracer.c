/* Records the blocks that a C or C++ solution enters and the numbers that it compares, and writes them to
   a file when it exits. A row has the site, the counts of five arms, and the closest different operands. */
#include <fcntl.h>
#include <unistd.h>

#ifndef O_BINARY
#define O_BINARY 0
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { SLOTS = 1024, FIRST_COMPARISON = 1 << 20 };
typedef long long number;
static number rows[SLOTS / 2][9];
static short row_in_slot[SLOTS], used;

static number *row_of(number site) {
    unsigned slot = (unsigned)site * 2654435761u >> 22;
    while (row_in_slot[slot] && rows[row_in_slot[slot] - 1][0] != site) slot = (slot + 1) % SLOTS;
    if (!row_in_slot[slot]) {
        if (used == SLOTS / 2) return 0;
        rows[used][0] = site;
        row_in_slot[slot] = ++used;
    }
    return rows[row_in_slot[slot] - 1];
}

int cairn_mark(int site, int arm) {
    number *row = row_of(site);
    if (row) row[1 + arm]++;
    return 0;
}

static void compare(void *place, number a, number b) {
    number *row = row_of(FIRST_COMPARISON + (((char *)place - (char *)cairn_mark) & 0xfffffff));
    unsigned long long gap = a < b ? 0ull + b - a : 0ull + a - b;
    if (!row) return;
    if (gap >> 63) gap = ~0ull >> 1;
    row[3 + (a < b ? -1 : 1) * (gap > 2 ? 2 : (int)gap)]++;
    if (gap && (!row[6] || (number)gap <= row[6])) row[6] = gap, row[7] = a, row[8] = b;
}

#define HOOK(name, type, cast) \
    void __sanitizer_cov_trace_##name(type a, type b) { compare(__builtin_return_address(0), cast(a), cast(b)); }
#define HOOKS(size, type) HOOK(cmp##size, type, ) HOOK(const_cmp##size, type, )
#define WHOLE(real) (real > -9e18 && real < 9e18 ? (number)real : 0)
HOOKS(1, signed char)
HOOKS(2, short)
HOOKS(4, int)
HOOKS(8, number)
HOOK(cmpf, float, WHOLE)
HOOK(cmpd, double, WHOLE)

void __sanitizer_cov_trace_switch(number value, number *cases) {
    for (number at = 0; at < cases[0] && at < 16; at++) {
        compare((char *)__builtin_return_address(0) + (at << 22), value, cases[2 + at]);
    }
}

__attribute__((destructor)) static void finish(void) {
    int file = open("cairn-trace", O_WRONLY | O_CREAT | O_BINARY, 0600);
    if (write(file, rows, used * sizeof rows[0]) >= 0) close(file);
}

#ifdef __cplusplus
}
#endif
