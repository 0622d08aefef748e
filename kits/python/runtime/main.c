// Starts CPython on /hermit/agent.py, and offers the contract's imports as the module _hermit.
#include <Python.h>
#include <wasi/api.h>

#include "archive.h"
#include "sleep.h"

#define ENV(name) __attribute__((import_module("env"), import_name(#name))) uint32_t name(char *, uint32_t)
ENV(infer);
ENV(http_get);
ENV(query);

// The host writes its reply over the request. The contract asks for 256 KB, but a simple host does not check.
enum { BUFFER_BYTES = 4 << 20 };

// Calls in C use the host's stack, whose end is a trap. This many fit in stock wasmtime's 512 KB.
enum { C_RECURSION_LIMIT = 550 };

static PyObject *call(uint32_t (*host)(char *, uint32_t), int bit, const char *name, PyObject *request) {
    if (!(ARCHIVE->capabilities & 1 << bit)) {
        return PyErr_Format(PyExc_PermissionError,
                            "This hermit's card does not declare %s. Add \"%s\" to capabilities "
                            "under [tool.hermit], and pack it again.", name, name);
    }
    char *text;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(request, &text, &size) < 0) return NULL;
    size_t capacity = Py_MAX(size, BUFFER_BYTES);
    char *buffer = PyMem_RawMalloc(capacity);
    if (!buffer) return PyErr_NoMemory();
    wake();
    uint32_t reply_size = host(memcpy(buffer, text, size), size);
    if (reply_size > capacity) Py_FatalError("The host's reply overran the hermit's buffer.");
    PyObject *reply = PyBytes_FromStringAndSize(buffer, reply_size);
    PyMem_RawFree(buffer);
    return reply;
}

#define OFFER(name, bit) \
    static PyObject *offer_##name(PyObject *module, PyObject *request) { return call(name, bit, #name, request); }
OFFER(infer, 0)
OFFER(http_get, 1)
OFFER(query, 2)

static PyObject *asleep(PyObject *module, PyObject *unused) { return PyBool_FromLong(phase != AWAKE); }

// Each ends in a zero byte.
static PyObject *arguments(PyObject *module, PyObject *unused) {
    wake();
    size_t count, size;
    if (__wasi_args_sizes_get(&count, &size)) Py_FatalError("The host gave no arguments.");
    uint8_t **pointers = PyMem_Calloc(count + 1, sizeof *pointers);
    PyObject *text = pointers ? PyBytes_FromStringAndSize(NULL, size) : PyErr_NoMemory();
    if (text && __wasi_args_get(pointers, (uint8_t *)PyBytes_AS_STRING(text))) {
        Py_FatalError("The host gave no arguments.");
    }
    PyMem_Free(pointers);
    return text;
}

static PyMethodDef functions[] = {
    {"infer", offer_infer, METH_O},
    {"http_get", offer_http_get, METH_O},
    {"query", offer_query, METH_O},
    {"asleep", asleep, METH_NOARGS},
    {"arguments", arguments, METH_NOARGS},
    {NULL},
};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_hermit", .m_methods = functions};

static PyObject *make_module(void) { return PyModuleDef_Init(&module); }

static void require(PyStatus status) {
    if (PyStatus_Exception(status)) Py_ExitStatusException(status);
}

static void start_python(void) {
    PyPreConfig first;
    PyPreConfig_InitIsolatedConfig(&first);
    first.utf8_mode = 1;
    require(Py_PreInitialize(&first));

    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config.use_hash_seed = 1; // a constant, as strings are hashed long before the run has any entropy
    config.site_import = config.write_bytecode = 0;
    config.module_search_paths_set = 1;
    require(PyWideStringList_Append(&config.module_search_paths, L"/lib"));
    require(PyConfig_SetString(&config, &config.home, L"/"));
    require(PyConfig_SetString(&config, &config.program_name, L"python"));
    // Nothing is ever there, so no packed __pycache__ can stand in for source.
    require(PyConfig_SetString(&config, &config.pycache_prefix, L"/no-cache"));
    PyImport_AppendInittab("_hermit", make_module);
    require(Py_InitializeFromConfig(&config));
    PyConfig_Clear(&config);
    PyThreadState_Get()->c_recursion_remaining = C_RECURSION_LIMIT;
}

// Runs the script's parts up to the next pause, and returns whether more is left. See _opening.py.
static bool run_parts(PyObject *parts) {
    PyObject *globals = PyModule_GetDict(PyImport_AddModule("__main__"));
    // Run from here, so that the author's first frame is the first frame.
    for (PyObject *part; (part = PyIter_Next(parts)); Py_DECREF(part)) {
        if (part == Py_None) return true;
        if (!PyEval_EvalCode(part, globals, globals)) break;
    }
    return false;
}

void __wasm_call_ctors(void), __wasm_call_dtors(void);

// A host may keep the memory between two steps, if it has not been called. See wearer/core/shells/stepping.py.
__attribute__((export_name("hermit_step"), noinline)) int hermit_step(void) {
    static PyObject *parts;
    if (phase == BOOTING) {
        __wasm_call_ctors();
        start_python();
        PyObject *boot = PyImport_ImportModule("_boot");
        phase = ASLEEP;
        parts = boot ? PyObject_CallMethod(boot, "prepare", NULL) : NULL;
    }
    if (parts && run_parts(parts)) return 1;
    wake();
    int failed = PyErr_Occurred() != NULL;
    if (failed) PyErr_Print(); // which also carries out a SystemExit
    int status = Py_FinalizeEx() < 0 ? 120 : failed;
    if (status) exit(status);
    __wasm_call_dtors();
    return 0;
}

__attribute__((export_name("_start"))) void _start(void) {
    while (hermit_step()) {}
}
