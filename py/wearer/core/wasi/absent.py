"""Calls that need a file, a directory or a socket. They all link, and they all say that there is none."""

from collections.abc import Callable

from wearer.core.wasi import errno
from wearer.core.wasi.process import Process, with_signatures

# Each call's answer for a standard stream. Any other descriptor gets BADF.
_CALLS = {
    "fd_advise": errno.SPIPE,
    "fd_allocate": errno.SPIPE,
    "fd_datasync": errno.INVAL,
    "fd_fdstat_set_rights": errno.NOTSUP,
    "fd_filestat_set_size": errno.INVAL,
    "fd_filestat_set_times": errno.NOTSUP,
    "fd_pread": errno.SPIPE,
    "fd_prestat_dir_name": errno.BADF,
    "fd_prestat_get": errno.BADF,  # how Go and libc learn that nothing is preopened
    "fd_pwrite": errno.SPIPE,
    "fd_readdir": errno.NOTDIR,
    "fd_seek": errno.SPIPE,
    "fd_sync": errno.INVAL,
    "fd_tell": errno.SPIPE,
    "path_create_directory": errno.NOTDIR,
    "path_filestat_get": errno.NOTDIR,
    "path_filestat_set_times": errno.NOTDIR,
    "path_link": errno.NOTDIR,
    "path_open": errno.NOTDIR,
    "path_readlink": errno.NOTDIR,
    "path_remove_directory": errno.NOTDIR,
    "path_rename": errno.NOTDIR,
    "path_symlink": errno.NOTDIR,
    "path_unlink_file": errno.NOTDIR,
    "sock_accept": errno.NOTSOCK,
    "sock_recv": errno.NOTSOCK,
    "sock_send": errno.NOTSOCK,
    "sock_shutdown": errno.NOTSOCK,
}


def _answering(error: int, fd_position: int) -> Callable[..., int]:
    def call(process: Process, *args: int) -> int:
        return error if args[fd_position] in process.streams else errno.BADF

    return call


FUNCTIONS = with_signatures(
    **{name: _answering(error, 2 if name == "path_symlink" else 0) for name, error in _CALLS.items()}
)
