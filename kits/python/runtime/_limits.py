"""What a hermit cannot do, and what to use instead. The packer and the running hermit both say this."""

THREADS = "A hermit cannot start threads. Use a plain loop, a ThreadPoolExecutor or asyncio.gather."
WAITING = "A hermit has one thread, so nothing could end this wait. Do the awaited work first."
SOCKETS = "A hermit has no sockets. Use hermit.http_get(url), and declare http_get on its card."
PROCESSES = "A hermit cannot start programs or processes. Do the work in Python, in a plain loop."
MAPPING = "A hermit cannot map files into memory. Read the file instead."
C_EXTENSIONS = "A hermit cannot load C extensions. Use a pure-Python package."
SCREEN = "A hermit has no screen or terminal. Use print() for output, and sys.argv for the task."
QUESTIONS = "This hermit called input(), but its card does not ask. Add asks = true under [tool.hermit]."
SYSTEM = "A hermit has no operating system to ask. Pass what it needs in its task, or in a data file."
TOOLS = "A hermit has no tools for developers. Use them on the script with your own Python."

UNAVAILABLE = {
    name: sentence
    for sentence, names in {
        PROCESSES: "_posixsubprocess",
        C_EXTENSIONS: "_ctypes ctypes.macholib ctypes._aix ctypes._endian",
        SCREEN: "tkinter turtle turtledemo curses readline termios tty pty antigravity winsound",
        SYSTEM: "fcntl grp pwd resource syslog msvcrt winreg nt _winapi",
        TOOLS: "idlelib ensurepip venv test cProfile pydoc_data",
    }.items()
    for name in names.split()
}
# These can be imported, as libraries do that without using them. An author's use of one cannot work.
USELESS = {
    "socket": SOCKETS,
    "socketserver": SOCKETS,
    "subprocess": PROCESSES,
    "threading.Thread": THREADS,
    "threading.Timer": THREADS,
    "multiprocessing.Process": PROCESSES,
    "multiprocessing.Pool": PROCESSES,
    "ctypes.CDLL": C_EXTENSIONS,
    "mmap.mmap": MAPPING,
    "concurrent.futures.ProcessPoolExecutor": PROCESSES,
}


def refusing(kind, sentence):
    """Return a stand-in for a function that cannot work."""

    def refuse(*args, **kwargs):
        raise kind(sentence)

    return refuse
