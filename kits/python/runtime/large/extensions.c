// The modules that only the larger interpreter has. scripts/runtime/library.py reads their names here.
#include <Python.h>

PyMODINIT_FUNC PyInit__pydantic_core(void), *PyInit_jiter(void), *PyInit_rpds(void), *PyInit__sqlite3(void);

static struct _inittab extensions[] = {
    {"pydantic_core._pydantic_core", PyInit__pydantic_core},
    {"jiter.jiter", PyInit_jiter},
    {"rpds.rpds", PyInit_rpds},
    {"_sqlite3", PyInit__sqlite3},
    {NULL},
};

__attribute__((constructor)) static void add_extensions(void) { PyImport_ExtendInittab(extensions); }

// Rust draws entropy only to seed its hash tables. Like CPython's seed this one is constant, so that
// defining a model does not call the host. See sleep.c.
int hash_seed(char *seed, unsigned size) {
    for (uint32_t n = 0, state = 1; n < size; n++) seed[n] = (state = state * 1664525 + 1013904223) >> 24;
    return 0;
}
