// Stands between libc and the host. It answers what can be answered truly without the host, and else wakes.
#include "sleep.h"

#include <stdlib.h>
#include <string.h>
#include <wasi/api.h>

// scripts/runtime/interpreter.py has the linker wrap these.
#define WRAPPED(name, ...) \
    __typeof__(__wasi_##name) __real___wasi_##name; \
    __wasi_errno_t __wrap___wasi_##name(__VA_ARGS__)

enum { STDOUT = 1, STDERR = 2, MOST_HELD = 64 << 10, TICK_NS = 1000 };

enum phase phase;

// The monotonic clock has no fixed origin. So it ticks by itself at first, and goes on from there.
static __wasi_timestamp_t ticked, host_ahead;

// What was printed while asleep, in order.
static struct held {
    struct held *next;
    __wasi_fd_t fd;
    size_t size;
    uint8_t text[];
} *first_held, **last_held = &first_held;
static uint64_t held_bytes;

static bool hold(__wasi_fd_t fd, const __wasi_ciovec_t *part) {
    held_bytes += sizeof(struct held) + (uint64_t)part->buf_len;
    struct held *held = held_bytes > MOST_HELD ? NULL : malloc(sizeof *held + part->buf_len);
    if (!held) return false;
    *held = (struct held){NULL, fd, part->buf_len};
    memcpy(held->text, part->buf, held->size);
    *last_held = held;
    last_held = &held->next;
    return true;
}

WRAPPED(fd_write, __wasi_fd_t fd, const __wasi_ciovec_t *parts, size_t count, size_t *written) {
    if (phase != AWAKE && (fd == STDOUT || fd == STDERR)) {
        while (count > 1 && !parts->buf_len) parts++, count--;
        if (count && hold(fd, parts)) return *written = parts->buf_len, 0; // the caller offers the rest again
        wake();
    }
    return __real___wasi_fd_write(fd, parts, count, written);
}

WRAPPED(fd_read, __wasi_fd_t fd, const __wasi_iovec_t *parts, size_t count, size_t *total) {
    if (fd <= STDERR) wake();
    return __real___wasi_fd_read(fd, parts, count, total);
}

WRAPPED(clock_time_get, __wasi_clockid_t clock, __wasi_timestamp_t precision, __wasi_timestamp_t *time) {
    bool monotonic = clock == __WASI_CLOCKID_MONOTONIC;
    if (phase == BOOTING || (phase == ASLEEP && monotonic)) return *time = ticked += TICK_NS, 0;
    wake();
    __wasi_errno_t error = __real___wasi_clock_time_get(clock, precision, time);
    if (monotonic) *time -= host_ahead;
    return error;
}

WRAPPED(poll_oneoff, const __wasi_subscription_t *asked, __wasi_event_t *events, size_t count, size_t *total) {
    wake();
    __wasi_subscription_t shifted[count];
    for (size_t n = 0; n < count; n++) {
        shifted[n] = asked[n];
        __wasi_subscription_clock_t *clock = &shifted[n].u.u.clock;
        if (asked[n].u.tag == __WASI_EVENTTYPE_CLOCK && clock->id == __WASI_CLOCKID_MONOTONIC &&
            clock->flags & __WASI_SUBCLOCKFLAGS_SUBSCRIPTION_CLOCK_ABSTIME) {
            clock->timeout += host_ahead;
        }
    }
    return __real___wasi_poll_oneoff(shifted, events, count, total);
}

WRAPPED(clock_res_get, __wasi_clockid_t clock, __wasi_timestamp_t *resolution) {
    wake();
    return __real___wasi_clock_res_get(clock, resolution);
}

WRAPPED(random_get, uint8_t *buffer, size_t size) {
    wake();
    return __real___wasi_random_get(buffer, size);
}

void wake(void) {
    if (phase == AWAKE) return;
    phase = AWAKE;
    if (!__real___wasi_clock_time_get(__WASI_CLOCKID_MONOTONIC, 1, &host_ahead)) host_ahead -= ticked;
    for (struct held *held = first_held; held; held = held->next) {
        for (size_t at = 0, written; at < held->size; at += written) {
            __wasi_ciovec_t rest = {held->text + at, held->size - at};
            if (__real___wasi_fd_write(held->fd, &rest, 1, &written)) break;
        }
    }
}

// However the run exits, what it printed is shown.
_Noreturn void __real___wasi_proc_exit(__wasi_exitcode_t);
_Noreturn void __wrap___wasi_proc_exit(__wasi_exitcode_t code) {
    wake();
    __real___wasi_proc_exit(code);
}
