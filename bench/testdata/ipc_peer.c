// The C side of the ipc table: ipc_peer JOB PATH SIZE [COUNT]. It prints the nanoseconds
// that COUNT writes, reads or calls took, or serves echoes until it is killed.
#include "protocol.h"

static int64_t nanoseconds(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * INT64_C(1000000000) + t.tv_nsec;
}

// The first tenth warms up.
#define TIME(count, failed)                              \
    do {                                                 \
        int64_t start = 0;                               \
        for (long i = -count / 10 - 4; i < count; i++) { \
            if (i == 0) start = nanoseconds();           \
            if (failed) die(#failed);                    \
        }                                                \
        printf("%lld", (long long)(nanoseconds() - start)); \
    } while (0)

int main(int argc, char **argv) {
    const char *job = argv[1], *path = argv[2];
    ssize_t size = atol(argv[3]);
    long count = argc > 4 ? atol(argv[4]) : 0;
    char *value = memset(aligned_alloc(4096, 1 << 20), 1, size);
    if (!strcmp(job, "write") || !strcmp(job, "read")) {
        struct variable *v = variable_open(path, size);
        if (!strcmp(job, "write")) TIME(count, variable_write(v, size, value, size));
        else TIME(count, variable_read(v, size, value, size));
        return 0;
    }
    int requests = fifo_open(path, "_req"), replies = fifo_open(path, "_res");
    if (!strcmp(job, "call")) TIME(count, write(requests, value, size) != size || read(replies, value, size) != size);
    else for (int dispatcher = watch(requests);;) {
        await(dispatcher);
        if (read(requests, value, size) == size && write(replies, value, size) != size) die("write");
    }
}
