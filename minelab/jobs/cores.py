"""The number of cores."""


def usable_cores() -> int:
    """Count the cores that this process may use, within its affinity and its container's quota."""
    from dask.system import CPU_COUNT

    return CPU_COUNT
