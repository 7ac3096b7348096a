import gc
import signal

# A shell's background jobs ignore SIGINT, and so would the processes that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """Every full collection of garbage would walk all the modules and tests again."""
    gc.freeze()
