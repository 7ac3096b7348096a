"""Only minelab/jobs starts a pool, builds a progress bar, counts cores or writes a manifest."""

import re

import pytest

from minelab.core.sources import PACKAGE

# For each mechanism: what gives it away, and the files outside jobs/ that need it for another purpose.
MECHANISMS = {
    "threads": (
        r"\b(Thread|Timer|ThreadPoolExecutor)\(",
        {"live/thread.py"},
    ),  # Playwright must stay on one thread
    "processes": (r"\b(multiprocessing|ProcessPoolExecutor|LocalCluster|loky|joblib)\b|\bPopen\(", set()),
    "progress bar": (r"\btqdm\b|\brich\.progress\b|\bprogressbar\(", set()),
    "cores": (r"\b(cpu_count|CPU_COUNT|sched_getaffinity)\b", set()),
    "manifest": (r"""["']_\w+\.json["']|\.minelab-lock""", set()),
    "shards": (r"\bpyarrow\.parquet\b|\.to_parquet\(|\bjobs\.parquet\b", set()),
}


@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_nothing_outside_jobs_has_a_copy(mechanism):
    pattern, allowed = MECHANISMS[mechanism]
    files = (path for path in PACKAGE.rglob("*.py") if re.search(pattern, path.read_text("utf-8")))
    users = {path.relative_to(PACKAGE).as_posix() for path in files}
    assert {name for name in users if not name.startswith("jobs/")} == allowed
    assert any(name.startswith("jobs/") for name in users)
