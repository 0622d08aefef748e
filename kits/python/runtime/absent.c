// What a hermit does not have. Answering here keeps these calls out of the shell's imports.
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

typedef int32_t I;
typedef int64_t L;
#define ANSWER(error, name, ...) \
    I __imported_wasi_snapshot_preview1_##name(__VA_ARGS__) { return error; }

#pragma clang diagnostic ignored "-Wc23-extensions" // parameters without names

ANSWER(ENOTSUP, fd_allocate, I, L, L)
ANSWER(ENOTSUP, path_link, I, I, I, I, I, I, I)
ANSWER(ENOTSUP, path_symlink, I, I, I, I, I)
ANSWER(ENOTSOCK, sock_accept, I, I, I)
ANSWER(ENOTSOCK, sock_recv, I, I, I, I, I, I)
ANSWER(ENOTSOCK, sock_send, I, I, I, I, I)
ANSWER(ENOTSOCK, sock_shutdown, I, I)
ANSWER(ENOTSUP, fd_fdstat_set_flags, I, I)
ANSWER(0, environ_get, I, I)
ANSWER(0, fd_advise, I, L, L, I)
ANSWER(0, fd_datasync, I)
ANSWER(0, fd_sync, I)
ANSWER(0, sched_yield, void)

I __imported_wasi_snapshot_preview1_environ_sizes_get(I *count, I *size) { return *count = *size = 0; }

char *__real_strerror(int);

// Every way to change a file can end in these errors, so this is the one place for the advice.
char *__wrap_strerror(int error) {
    if (error == EROFS) return "A hermit can write files only under /tmp. Write there, or print the result";
    if (error == ENOSPC) return "A hermit's /tmp is in its memory, which is full. Write less, or raise its memory budget";
    return __real_strerror(error);
}

// There is no dynamic linking.
void *dlopen(const char *path, int flags) { return NULL; }
void *dlsym(void *library, const char *name) { return NULL; }
char *dlerror(void) { return "A hermit cannot load C extensions. Use a pure-Python package."; }

// Without stdio, bzip2 leaves this to its user.
void bz_internal_error(int code) { abort(); }
