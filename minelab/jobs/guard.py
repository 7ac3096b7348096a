"""A script that passes a caller's requests on to its child, and kills the child once the caller is gone.

It is a process of its own because a child that is stuck in C code runs none of its threads.
"""

import os
import signal
import sys

if __name__ == "__main__":
    try:
        while requests := os.read(0, 1 << 16):  # the pipe closes however the caller ends
            sys.stdout.buffer.write(requests)
            sys.stdout.buffer.flush()
    finally:
        if sys.platform == "win32":
            os.kill(int(sys.argv[1]), signal.SIGTERM)
        else:
            os.killpg(int(sys.argv[1]), signal.SIGKILL)
