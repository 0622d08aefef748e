// The guest's files, all in its own memory: the archive's, which are read-only, and whatever it puts in /tmp.
#include <stdbool.h>
#include <stddef.h>
#include <wasi/api.h>

struct node {
    __wasi_filetype_t type;
    bool writable;
    uint32_t holders;  // its folder, and each descriptor
    uint64_t number;   // its inode
    uint64_t arrival;  // when it entered its folder, on the same count
    uint64_t modified; // 0 from a change until someone asks
    char *name, *data;
    size_t name_size, size, capacity;
    struct node *folder, *first, *last, *next; // a folder's entries are in order of arrival
};

// Where a path leads. `node` is null if `folder` has nothing of that name.
struct place {
    struct node *folder, *node;
    const char *name;
    size_t name_size;
};

extern struct node root;

// These return an errno, or 0.
int tree_find(struct node *from, const char *path, size_t size, struct place *);
int tree_create(struct place *, __wasi_filetype_t);
int tree_remove(struct node *);
int tree_move(struct node *, const struct place *);
int tree_resize(struct node *, uint64_t size);

void tree_release(struct node *);
