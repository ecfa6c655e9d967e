// A Robot-IPC peer for the tests: peer COMMAND PATH [NUMBER].
#include <poll.h>

#include "protocol.h"

struct __attribute__((packed)) packed_sample {
    uint8_t id;
    double x;
    int16_t axes[3];
    char frame[8];
};

struct native_sample {
    uint8_t id;
    double x;
    int16_t axes[3];
    char frame[8];
};

#define WORDS 512

// Prints the value that it finds, then writes its own.
#define SWAP(type, path)                                                                \
    do {                                                                                \
        struct variable *v = variable_open(path, sizeof(type));                         \
        type s;                                                                         \
        if (variable_read(v, sizeof s, &s, sizeof s)) die("read");                      \
        printf("%d %g %d %d %d %.8s\n", s.id, s.x, s.axes[0], s.axes[1], s.axes[2], s.frame); \
        s = (type){9, -2.5, {-4, 5, -6}, "from_c"};                                     \
        if (variable_write(v, sizeof s, &s, sizeof s)) die("write");                    \
    } while (0)

struct __attribute__((packed)) note {
    int32_t id;
    char tag[10];
    char text[];
};

#define NOTE_SIZE (sizeof(struct note) + 32)

// Prints the whole note that it finds, then writes only the start of its own.
static void swap_note(const char *path) {
    struct variable *v = variable_open(path, NOTE_SIZE);
    struct note *n = calloc(1, NOTE_SIZE + 1);
    if (variable_read(v, NOTE_SIZE, n, NOTE_SIZE)) die("read");
    printf("%d %.10s %s\n", n->id, n->tag, n->text);
    memset(n, 0, NOTE_SIZE);
    n->id = 9;
    strcpy(n->tag, "c");
    strcpy(n->text, "from_c");
    if (variable_write(v, NOTE_SIZE, n, sizeof *n + 16)) die("write");
}

static void say(const char *line) {
    puts(line);
    fflush(stdout);
}

static int input_ended(void) { return poll(&(struct pollfd){0, POLLIN, 0}, 1, 0); }

// Writes blocks of equal words and checks those that it reads, until its input ends.
static void churn(const char *path) {
    uint64_t block[WORDS];
    struct variable *v = variable_open(path, sizeof block);
    say("ready");
    for (uint64_t n = (uint64_t)getpid() << 32; n % 256 || !input_ended(); n++) {
        for (int i = 0; i < WORDS; i++) block[i] = n;
        variable_write(v, sizeof block, block, sizeof block);
        if (!variable_read(v, sizeof block, block, sizeof block) && memcmp(block, block + 1, sizeof block - 8)) die("torn");
    }
    say("whole");
}

// Reads the current buffer for as long as its input is open.
static void hold(const char *path) {
    uint64_t before, after;
    struct variable *v = variable_open(path, sizeof before);
    int i = variable_pin(v);
    memcpy(&before, v->data + i * sizeof before, sizeof before);
    say("ready");
    getchar();
    memcpy(&after, v->data + i * sizeof after, sizeof after);
    variable_unpin(v, i);
    say(before == after ? "whole" : "torn");
}

struct request {
    int32_t value, delay_ms; // a negative delay gets no reply
};

static void serve(const char *path) {
    int requests = fifo_open(path, "_req"), replies = fifo_open(path, "_res"), dispatcher = watch(requests);
    say("ready");
    for (struct request r;;) {
        await(dispatcher);
        if (read(requests, &r, sizeof r) != sizeof r || r.delay_ms < 0) continue;
        if (r.delay_ms) {
            say("handling");
            usleep(1000 * r.delay_ms);
        }
        int64_t doubled = 2 * (int64_t)r.value;
        if (write(replies, &doubled, sizeof doubled) != sizeof doubled) die("write");
    }
}

static void call(const char *path, int value) {
    int requests = fifo_open(path, "_req"), replies = fifo_open(path, "_res");
    struct request r = {value, 0};
    int64_t reply;
    if (write(requests, &r, sizeof r) != sizeof r || read(replies, &reply, sizeof reply) != sizeof reply) die("call");
    printf("%lld\n", (long long)reply);
}

int main(int argc, char **argv) {
    if (argc < 3) die("usage");
    const char *command = argv[1], *path = argv[2];
    if (!strcmp(command, "packed")) SWAP(struct packed_sample, path);
    else if (!strcmp(command, "native")) SWAP(struct native_sample, path);
    else if (!strcmp(command, "note")) swap_note(path);
    else if (!strcmp(command, "churn")) churn(path);
    else if (!strcmp(command, "hold")) hold(path);
    else if (!strcmp(command, "serve")) serve(path);
    else if (!strcmp(command, "call") && argc == 4) call(path, atoi(argv[3]));
    else die("usage");
}
