#include "tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "archive.h"

#define FOLDER __WASI_FILETYPE_DIRECTORY
// The date of what was packed: 2 January 1980, as a zip file can hold none much earlier.
#define PACKED_AT (315619200 * 1000000000ull)

struct node root = {FOLDER, .holders = 1, .number = 1, .modified = PACKED_AT, .folder = &root};
static uint64_t count = 1;

static bool is_named(const struct node *node, const char *name, size_t size) {
    return node->name_size == size && !memcmp(node->name, name, size);
}

static void attach(struct node *node, struct node *folder) {
    node->folder = folder, node->next = NULL, node->arrival = ++count;
    *(folder->last ? &folder->last->next : &folder->first) = node;
    folder->last = node;
    if (folder->writable) folder->modified = 0;
}

static void detach(struct node *node) {
    struct node *folder = node->folder, *before = NULL;
    for (struct node *each = folder->first; each != node; each = each->next) before = each;
    *(before ? &before->next : &folder->first) = node->next;
    if (folder->last == node) folder->last = before;
    folder->modified = 0;
    node->folder = NULL;
}

static struct node *add(struct node *folder, char *name, size_t size, __wasi_filetype_t type) {
    struct node *node = malloc(sizeof *node);
    if (!node) return NULL;
    *node = (struct node){type, folder->writable, 1, ++count, .name = name, .name_size = size};
    if (!node->writable) node->modified = PACKED_AT;
    attach(node, folder);
    return node;
}

// Paths come in sorted order, so a folder that exists already is the last that was added.
static struct node *add_packed(const char *path, size_t size, __wasi_filetype_t type) {
    struct node *at = &root;
    for (const char *slash; at && (slash = memchr(path, '/', size)); size -= slash + 1 - path, path = slash + 1) {
        bool exists = at->last && is_named(at->last, path, slash - path);
        at = exists ? at->last : add(at, (char *)path, slash - path, FOLDER);
    }
    if (!at || !(at = add(at, (char *)path, size, type))) abort();
    return at;
}

__attribute__((constructor)) static void plant(void) {
    add_packed("dev/null", strlen("dev/null"), __WASI_FILETYPE_CHARACTER_DEVICE);
    for (const struct entry *entry = ARCHIVE->entries; entry < ARCHIVE->entries + ARCHIVE->count; entry++) {
        struct node *file = add_packed(ARCHIVE_AT(entry->name), entry->name_size, __WASI_FILETYPE_REGULAR_FILE);
        file->data = (char *)ARCHIVE_AT(entry->data), file->size = entry->data_size;
    }
    add_packed("tmp", strlen("tmp"), FOLDER)->writable = true;
}

int tree_find(struct node *from, const char *path, size_t size, struct place *place) {
    *place = (struct place){from->folder, from};
    for (size_t start = 0, end; start < size; start = end + 1) {
        for (end = start; end < size && path[end] != '/';) end++;
        const char *name = path + start;
        size_t length = end - start;
        if (!length) continue;
        struct node *folder = place->node, *found;
        if (!folder || !folder->folder) return ENOENT;
        if (folder->type != FOLDER) return ENOTDIR;
        if (length <= 2 && !memcmp(name, "..", length)) found = length == 1 ? folder : folder->folder;
        else for (found = folder->first; found && !is_named(found, name, length);) found = found->next;
        *place = (struct place){folder, found, name, length};
    }
    return 0;
}

int tree_create(struct place *place, __wasi_filetype_t type) {
    if (place->node) return EEXIST;
    if (!place->folder->writable) return EROFS;
    char *name = strndup(place->name, place->name_size);
    if (name && (place->node = add(place->folder, name, place->name_size, type))) return 0;
    free(name);
    return ENOSPC;
}

int tree_remove(struct node *node) {
    if (!node->folder) return ENOENT;
    if (!node->folder->writable) return EROFS;
    if (node->first) return ENOTEMPTY;
    detach(node);
    tree_release(node);
    return 0;
}

int tree_move(struct node *node, const struct place *to) {
    if (!node->folder || !to->folder) return ENOENT;
    if (!node->folder->writable || !to->folder->writable) return EROFS;
    if (to->node == node) return 0;
    for (struct node *above = to->folder; above != &root; above = above->folder) {
        if (above == node) return EINVAL;
    }
    if (to->node && to->node->type != node->type) return node->type == FOLDER ? ENOTDIR : EISDIR;
    char *name = strndup(to->name, to->name_size);
    int error = !name ? ENOSPC : to->node ? tree_remove(to->node) : 0;
    if (error) return free(name), error;
    detach(node);
    free(node->name);
    node->name = name, node->name_size = to->name_size;
    attach(node, to->folder);
    return 0;
}

int tree_resize(struct node *file, uint64_t size) {
    if (size > PTRDIFF_MAX) return ENOSPC;
    if (size > file->capacity || size < file->capacity / 2) {
        size_t capacity = size + size / 4 + 1;
        char *data = realloc(file->data, capacity);
        if (!data) return ENOSPC;
        file->data = data, file->capacity = capacity;
    }
    if (size > file->size) memset(file->data + file->size, 0, size - file->size);
    file->size = size, file->modified = 0;
    return 0;
}

void tree_release(struct node *node) {
    if (--node->holders) return;
    free(node->name), free(node->data), free(node);
}
