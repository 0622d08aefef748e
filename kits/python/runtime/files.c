// The WASI calls on files, answered from tree.c. libc would import them, so with these open(), import and
// SQLite need no changes, and the host no files.
#include <errno.h>
#include <string.h>

#include "tree.h"

#define WASI(name) int32_t __imported_wasi_snapshot_preview1_##name
#define HOST(name) __attribute__((import_module("wasi_snapshot_preview1"), import_name(#name)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define FOLDER __WASI_FILETYPE_DIRECTORY
#define DEVICE __WASI_FILETYPE_CHARACTER_DEVICE
#define TRY(call) \
    for (int error = (call); error;) return error
#define OPENED(file, fd) \
    struct descriptor *file = opened(fd); \
    if (!file) return EBADF

HOST(fd_read) int32_t host_read(int32_t, const __wasi_iovec_t *, size_t, size_t *);
HOST(fd_write) int32_t host_write(int32_t, const __wasi_ciovec_t *, size_t, size_t *);

enum { ROOT = 3, MAX_OPEN = 1024 };

struct descriptor {
    struct node *node;
    bool writes;
    __wasi_fdflags_t flags;
    uint64_t position;
};

static struct node stream = {DEVICE, .holders = ROOT + 1, .modified = 1};
static struct descriptor descriptors[MAX_OPEN] = {{&stream, true}, {&stream, true}, {&stream, true}, {&root}};

static struct descriptor *opened(int32_t fd) {
    return fd >= 0 && fd < MAX_OPEN && descriptors[fd].node ? &descriptors[fd] : NULL;
}

static int find(int32_t fd, const char *path, size_t size, struct place *place) {
    OPENED(base, fd);
    return tree_find(base->node, path, size, place);
}

static int find_existing(int32_t fd, const char *path, size_t size, struct node **node) {
    struct place place;
    TRY(find(fd, path, size, &place));
    return (*node = place.node) ? 0 : ENOENT;
}

WASI(path_open)(int32_t fd, int32_t lookup, const char *path, size_t size, int32_t flags, uint64_t rights,
                uint64_t inherited, int32_t fd_flags, int32_t *result) {
    for (*result = ROOT + 1; opened(*result);) ++*result;
    if (*result == MAX_OPEN) return EMFILE;
    struct place place;
    TRY(find(fd, path, size, &place));
    if (flags & __WASI_OFLAGS_CREAT && (!place.node || flags & __WASI_OFLAGS_EXCL)) {
        TRY(tree_create(&place, __WASI_FILETYPE_REGULAR_FILE));
    }
    struct node *node = place.node;
    if (!node) return ENOENT;
    if (flags & __WASI_OFLAGS_DIRECTORY && node->type != FOLDER) return ENOTDIR;
    bool writes = rights & __WASI_RIGHTS_FD_WRITE, empties = flags & __WASI_OFLAGS_TRUNC;
    if ((writes || empties) && node->type != DEVICE) {
        if (node->type == FOLDER) return EISDIR;
        if (!node->writable) return EROFS;
        if (empties) TRY(tree_resize(node, 0));
    }
    node->holders++;
    descriptors[*result] = (struct descriptor){node, writes, fd_flags};
    return 0;
}

WASI(fd_close)(int32_t fd) {
    OPENED(file, fd);
    if (fd != ROOT) tree_release(file->node);
    file->node = NULL;
    return 0;
}

WASI(fd_pread)(int32_t fd, const __wasi_iovec_t *parts, size_t count, uint64_t at, size_t *total) {
    OPENED(file, fd);
    if (fd < ROOT) return ESPIPE;
    if (file->node->type == FOLDER) return EISDIR;
    *total = 0;
    for (size_t n = 0; n < count && at < file->node->size; n++) {
        size_t size = MIN(parts[n].buf_len, file->node->size - at);
        memcpy(parts[n].buf, file->node->data + at, size);
        at += size, *total += size;
    }
    return 0;
}

WASI(fd_pwrite)(int32_t fd, const __wasi_ciovec_t *parts, size_t count, uint64_t at, size_t *total) {
    OPENED(file, fd);
    if (fd < ROOT) return ESPIPE;
    if (!file->writes) return EBADF;
    *total = 0;
    for (size_t n = 0; n < count; n++) *total += parts[n].buf_len;
    struct node *node = file->node;
    if (node->type == DEVICE || !*total) return 0;
    if (at > PTRDIFF_MAX) return ENOSPC;
    TRY(tree_resize(node, at + *total > node->size ? at + *total : node->size));
    for (size_t n = 0; n < count; at += parts[n++].buf_len) memcpy(node->data + at, parts[n].buf, parts[n].buf_len);
    return 0;
}

WASI(fd_read)(int32_t fd, const __wasi_iovec_t *parts, size_t count, size_t *total) {
    OPENED(file, fd);
    if (fd < ROOT) return host_read(fd, parts, count, total);
    TRY(__imported_wasi_snapshot_preview1_fd_pread(fd, parts, count, file->position, total));
    file->position += *total;
    return 0;
}

WASI(fd_write)(int32_t fd, const __wasi_ciovec_t *parts, size_t count, size_t *total) {
    OPENED(file, fd);
    if (fd < ROOT) return host_write(fd, parts, count, total);
    if (file->flags & __WASI_FDFLAGS_APPEND) file->position = file->node->size;
    TRY(__imported_wasi_snapshot_preview1_fd_pwrite(fd, parts, count, file->position, total));
    file->position += *total;
    return 0;
}

WASI(fd_seek)(int32_t fd, int64_t offset, int32_t whence, uint64_t *position) {
    OPENED(file, fd);
    if (fd < ROOT) return ESPIPE;
    int64_t from = whence == __WASI_WHENCE_CUR ? file->position : whence == __WASI_WHENCE_END ? file->node->size : 0;
    if (__builtin_add_overflow(from, offset, &offset) || offset < 0) return EINVAL;
    *position = file->position = offset;
    return 0;
}

WASI(fd_tell)(int32_t fd, uint64_t *position) {
    return __imported_wasi_snapshot_preview1_fd_seek(fd, 0, __WASI_WHENCE_CUR, position);
}

WASI(fd_filestat_set_size)(int32_t fd, uint64_t size) {
    OPENED(file, fd);
    return file->writes && file->node->writable ? tree_resize(file->node, size) : EINVAL;
}

static void append(char *buffer, size_t capacity, size_t *used, const void *data, size_t size) {
    size = MIN(size, capacity - *used);
    memcpy(buffer + *used, data, size);
    *used += size;
}

// A cookie is the arrival of the last entry read, so removing entries meanwhile skips none.
WASI(fd_readdir)(int32_t fd, char *buffer, size_t capacity, uint64_t cookie, size_t *used) {
    OPENED(folder, fd);
    if (folder->node->type != FOLDER) return ENOTDIR;
    *used = 0;
    for (const struct node *node = folder->node->first; node && *used < capacity; node = node->next) {
        if (node->arrival <= cookie) continue;
        __wasi_dirent_t head = {node->arrival, node->number, node->name_size, node->type};
        append(buffer, capacity, used, &head, sizeof head);
        append(buffer, capacity, used, node->name, node->name_size);
    }
    return 0;
}

static int describe(struct node *node, __wasi_filestat_t *stat) {
    if (!node->modified) TRY(__wasi_clock_time_get(__WASI_CLOCKID_REALTIME, 1, &node->modified));
    __wasi_timestamp_t time = node->modified;
    *stat = (__wasi_filestat_t){0, node->number, node->type, 1, node->size, time, time, time};
    return 0;
}

WASI(fd_filestat_get)(int32_t fd, __wasi_filestat_t *stat) {
    OPENED(file, fd);
    return describe(file->node, stat);
}

WASI(path_filestat_get)(int32_t fd, int32_t lookup, const char *path, size_t size, __wasi_filestat_t *stat) {
    struct node *node;
    TRY(find_existing(fd, path, size, &node));
    return describe(node, stat);
}

static int date(struct node *node, uint64_t modified, int32_t flags) {
    if (!node->writable) return EROFS;
    if (flags & __WASI_FSTFLAGS_MTIM) node->modified = modified ? modified : 1;
    if (flags & __WASI_FSTFLAGS_MTIM_NOW) node->modified = 0;
    return 0;
}

WASI(fd_filestat_set_times)(int32_t fd, uint64_t read, uint64_t modified, int32_t flags) {
    OPENED(file, fd);
    return date(file->node, modified, flags);
}

WASI(path_filestat_set_times)(int32_t fd, int32_t lookup, const char *path, size_t size, uint64_t read,
                              uint64_t modified, int32_t flags) {
    struct node *node;
    TRY(find_existing(fd, path, size, &node));
    return date(node, modified, flags);
}

WASI(path_create_directory)(int32_t fd, const char *path, size_t size) {
    struct place place;
    TRY(find(fd, path, size, &place));
    return tree_create(&place, FOLDER);
}

WASI(path_remove_directory)(int32_t fd, const char *path, size_t size) {
    struct node *node;
    TRY(find_existing(fd, path, size, &node));
    return node->type == FOLDER ? tree_remove(node) : ENOTDIR;
}

WASI(path_unlink_file)(int32_t fd, const char *path, size_t size) {
    struct node *node;
    TRY(find_existing(fd, path, size, &node));
    return node->type == FOLDER ? EISDIR : tree_remove(node);
}

WASI(path_rename)(int32_t fd, const char *path, size_t size, int32_t to_fd, const char *to, size_t to_size) {
    struct node *node;
    struct place place;
    TRY(find_existing(fd, path, size, &node));
    TRY(find(to_fd, to, to_size, &place));
    return place.name && !(place.name_size <= 2 && !memcmp(place.name, "..", place.name_size))
               ? tree_move(node, &place)
               : EINVAL;
}

WASI(path_readlink)(int32_t fd, const char *path, size_t size, char *buffer, size_t capacity, size_t *used) {
    struct node *node;
    TRY(find_existing(fd, path, size, &node));
    return EINVAL;
}

// Devices have the right to seek, which is how libc tells that they are not terminals.
WASI(fd_fdstat_get)(int32_t fd, __wasi_fdstat_t *stat) {
    OPENED(file, fd);
    __wasi_rights_t rights = file->writes ? UINT64_MAX : ~__WASI_RIGHTS_FD_WRITE;
    *stat = (__wasi_fdstat_t){file->node->type, file->flags, rights, UINT64_MAX};
    return 0;
}

WASI(fd_prestat_get)(int32_t fd, __wasi_prestat_t *prestat) {
    *prestat = (__wasi_prestat_t){__WASI_PREOPENTYPE_DIR, {{1}}};
    return fd == ROOT ? 0 : EBADF;
}

WASI(fd_prestat_dir_name)(int32_t fd, char *name, size_t size) {
    *name = '/';
    return 0;
}
