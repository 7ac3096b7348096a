"""A script that passes a caller's requests on to its child, and kills the child once the caller is gone.

It is a process of its own because a child that is stuck in C code runs none of its threads.
"""

import os
import signal
import sys


def kill_descendants(child: int) -> None:
    """Kill what the child has started. A browser leaves the child's process group, and may be too stuck to follow."""
    import psutil

    if os.getppid() == child:  # Otherwise the child has died, and its id may be another process's by now.
        for descendant in psutil.Process(child).children(recursive=True):
            try:
                if descendant.pid != os.getpid():
                    descendant.kill()
            except psutil.Error:
                continue


if __name__ == "__main__":
    try:
        while requests := os.read(0, 1 << 16):  # the pipe closes however the caller ends
            sys.stdout.buffer.write(requests)
            sys.stdout.buffer.flush()
    finally:
        try:
            kill_descendants(int(sys.argv[1]))
        finally:
            if sys.platform == "win32":
                os.kill(int(sys.argv[1]), signal.SIGTERM)
            else:
                os.killpg(int(sys.argv[1]), signal.SIGKILL)
