// Robot-IPC's variables and FIFOs, written from their documented layout. Like that
// library, it knows nothing of what Go keeps in the spare bits and reserved bytes.
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define VERSION "9283996"
#define NIBBLE(flags, i) ((flags) >> 4 * (i) & 15)
#define ONE(i) (UINT64_C(1) << 4 * (i))

struct variable {
    _Atomic uint32_t created;
    char version[252];
    _Atomic uint64_t flags;
    _Atomic uint64_t stamps[4];
    char data[];
};
_Static_assert(sizeof(struct variable) == 296, "header");

static inline void die(const char *why) {
    fprintf(stderr, "%s (errno %d)\n", why, errno);
    exit(1);
}

static inline struct variable *variable_open(const char *path, size_t size) {
    off_t length = sizeof(struct variable) + 4 * size;
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL, 0600), creator = fd >= 0;
    if (!creator) fd = open(path, O_RDWR);
    if (fd < 0 || (creator && ftruncate(fd, length))) die("open");
    struct stat info;
    while (!fstat(fd, &info) && info.st_size == 0) usleep(1000);
    if (info.st_size != length) die("wrong length");
    struct variable *v = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (v == MAP_FAILED) die("mmap");
    close(fd);
    if (creator) {
        v->flags = UINT64_C(0x0FFFFFFFFFFF0000);
        strcpy(v->version, VERSION);
        v->created = 1;
    }
    while (!v->created) usleep(1000);
    if (strcmp(v->version, VERSION)) die("wrong version");
    return v;
}

// variable_pin returns the buffer that it took to read, or -1.
static inline int variable_pin(struct variable *v) {
    uint64_t flags = v->flags;
    do {
        if (NIBBLE(flags, flags >> 60) >= 14) return -1;
    } while (!atomic_compare_exchange_weak(&v->flags, &flags, flags + ONE(flags >> 60)));
    return flags >> 60;
}

static inline void variable_unpin(struct variable *v, int i) {
    uint64_t flags = v->flags;
    while (!atomic_compare_exchange_weak(&v->flags, &flags, flags - ONE(i))) {}
}

static inline int variable_read(struct variable *v, size_t size, void *value, size_t op_size) {
    int i = variable_pin(v);
    if (i < 0) return -1;
    memcpy(value, v->data + i * size, op_size);
    variable_unpin(v, i);
    return 0;
}

static inline int variable_write(struct variable *v, size_t size, const void *value, size_t op_size) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    uint64_t stamp = (uint64_t)now.tv_sec << 32 | now.tv_nsec, flags = v->flags, i, next;
    do {
        for (i = 0; i < 15 && (NIBBLE(flags, i) || i == flags >> 60); i++) {}
        if (i == 15) return -1;
    } while (!atomic_compare_exchange_weak(&v->flags, &flags, flags + 15 * ONE(i)));
    v->stamps[i] = stamp;
    memcpy(v->data + i * size, value, op_size);
    flags = v->flags;
    do {
        next = flags - 15 * ONE(i);
        if (v->stamps[flags >> 60] < stamp) next = next << 4 >> 4 | i << 60;
    } while (!atomic_compare_exchange_weak(&v->flags, &flags, next));
    return 0;
}

static inline int fifo_open(const char *path, const char *suffix) {
    char name[4096];
    snprintf(name, sizeof name, "%s%s", path, suffix);
    if (mkfifo(name, 0600) && errno != EEXIST) die("mkfifo");
    int fd = open(name, O_RDWR);
    if (fd < 0) die("open");
    return fd;
}

// A server waits for requests in an epoll set of its own.
static inline int watch(int fd) {
    int dispatcher = epoll_create1(0);
    if (epoll_ctl(dispatcher, EPOLL_CTL_ADD, fd, &(struct epoll_event){.events = EPOLLIN})) die("epoll");
    return dispatcher;
}

static inline void await(int dispatcher) { epoll_wait(dispatcher, &(struct epoll_event){0}, 1, -1); }

#endif
