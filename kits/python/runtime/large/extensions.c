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

// SQL can call Python, which can run SQL. A step takes as much of the host's stack as many calls in C, so it
// counts as that many. See C_RECURSION_LIMIT in main.c.
enum { STEP_IN_CALLS = 12 };
int __real_sqlite3_step(void *);

int __wrap_sqlite3_step(void *statement) {
    PyThreadState *thread = PyGILState_GetThisThreadState();
    thread->c_recursion_remaining -= STEP_IN_CALLS;
    int result = __real_sqlite3_step(statement);
    thread->c_recursion_remaining += STEP_IN_CALLS;
    return result;
}
