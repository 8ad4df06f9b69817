"""A full disk is no fault of the request or the task that meets it."""

import errno

from psycopg.errors import DiskFull


def is_disk_full(error: BaseException) -> bool:
    """The database's disk, or the one for files."""
    is_ours = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return is_ours or isinstance(error.__cause__, DiskFull)
