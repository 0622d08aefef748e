"""What a hermit cannot do, and what to use instead. The packer and the running hermit both say this."""

THREADS = "A hermit cannot start threads. Use a plain loop, or asyncio.gather."
SOCKETS = "A hermit has no sockets. Use hermit.http_get(url), and declare http_get on its card."
PROCESSES = "A hermit cannot start programs or processes. Do the work in Python, in a plain loop."
FILES = "A hermit cannot write files. Print the result, or keep it in io.StringIO or io.BytesIO."
C_EXTENSIONS = "A hermit cannot load C extensions. Use a pure-Python package."
SCREEN = "A hermit has no screen or terminal. Use print() for output, and sys.argv for the task."
SYSTEM = "A hermit has no operating system to ask. Pass what it needs in its task, or in a data file."
TOOLS = "A hermit has no tools for developers. Use them on the script with your own Python."

UNAVAILABLE = {
    name: sentence
    for sentence, names in {
        SOCKETS: "ssl _ssl ftplib imaplib poplib smtplib http.server wsgiref.simple_server xmlrpc.server",
        PROCESSES: "multiprocessing _multiprocessing _posixsubprocess concurrent.futures.process",
        FILES: "dbm shelve mailbox mmap",
        C_EXTENSIONS: "ctypes _ctypes",
        SCREEN: "tkinter turtle turtledemo curses readline termios tty pty webbrowser antigravity winsound",
        SYSTEM: "fcntl grp pwd resource syslog msvcrt winreg nt _winapi",
        TOOLS: "idlelib ensurepip venv test cProfile pydoc_data",
    }.items()
    for name in names.split()
}
# In the runtime because other modules import them, but of no use to an author.
USELESS = {
    "socket": SOCKETS,
    "socketserver": SOCKETS,
    "subprocess": PROCESSES,
    "threading.Thread": THREADS,
    "threading.Timer": THREADS,
    "concurrent.futures.ThreadPoolExecutor": THREADS,
    "concurrent.futures.ProcessPoolExecutor": PROCESSES,
}


def refusing(kind, sentence):
    """Return a stand-in for a function that cannot work."""

    def refuse(*args, **kwargs):
        raise kind(sentence)

    return refuse
