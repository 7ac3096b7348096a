"""No module and no test uses what Windows lacks, unless it asks about the platform first.

The project has no Windows machine, so this reads the code.
"""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# `os.kill` exists on Windows, but it ends the process whatever the signal. A link there needs a privilege.
POSIX_ONLY = re.compile(
    r"""\b(import|from)\ (resource|fcntl|termios|tty|pty|pwd|grp|syslog)\b
    | \bos\.kill\b.*(SIGINT|,\ 0\))
    | \bos\.(killpg|fork|register_at_fork|mkfifo|setsid|[gs]etpgid|gete?[ug]id|chown|nice|uname|wait|sysconf
        |getloadavg|statvfs|sched_\w+|symlink|O_NONBLOCK|O_NOFOLLOW)\b
    | \bsignal\.(SIG(KILL|ALRM|HUP|QUIT|STOP|CONT|CHLD|PIPE|PROF|XFSZ|USR\d)|alarm|setitimer|pthread_\w+)\b
    | \.(send_signal|symlink_to|num_fds)\( | \b(preexec_fn|pass_fds)= | \bAF_UNIX\b | \bShooter\(""",
    re.VERBOSE,
)
ASKS_FIRST = re.compile(r"sys\.platform|os\.name|hasattr\(|importorskip\(")
# These are run by hand or as another process, by tests that are skipped on Windows.
SCRIPTS = {"tests/stops.py"}


def unguarded(node):
    """The code of a statement, without the branches that depend on the platform."""

    class Pruner(ast.NodeTransformer):
        def visit_If(self, branch):
            return ast.Pass() if ASKS_FIRST.search(ast.unparse(branch.test)) else self.generic_visit(branch)

        visit_IfExp = visit_If

        def visit_BoolOp(self, chain):
            return (
                ast.Pass() if ASKS_FIRST.search(ast.unparse(chain.values[0])) else self.generic_visit(chain)
            )

    return ast.unparse(Pruner().visit(node))


def faults(source, is_test):
    """The statements that would fail on Windows. In tests, a helper or a script's text counts where it is used."""
    pattern, marks, is_skipped, found = POSIX_ONLY.pattern, [ASKS_FIRST.pattern], False, []
    for node in ast.parse(source).body:
        is_named = isinstance(node, ast.Assign | ast.FunctionDef | ast.ClassDef)
        name = (
            (ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else node.name) if is_named else ""
        )
        text = unguarded(node)
        use = re.search(pattern, text, re.VERBOSE)
        if isinstance(node, ast.Assign) and "skipif" in text and ASKS_FIRST.search(text):
            marks.append(rf"\b{name}\b")
            is_skipped |= name == "pytestmark"
        elif use and not (is_test and name):
            found.append(f"line {node.lineno}: {use[0]}")
        elif use and not is_skipped and not re.search("|".join(marks), text):
            if name.startswith("test_"):
                found.append(f"line {node.lineno}: {use[0]}")
            else:
                pattern += rf"| \b{re.escape(name)}\b"
    return found


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("import resource", 1),
        ("pytestmark = pytest.mark.skipif(os.name != 'posix')\nimport fcntl", 1),
        ("def test_a():\n    child.send_signal(2)", 1),
        ("SCRIPT = 'os.kill(1, SIGINT)'\ndef run():\n    exec(SCRIPT)\ndef test_a():\n    run()", 1),
        ("posix = pytest.mark.skipif(os.name != 'posix')\n@posix\ndef test_a():\n    os.mkfifo('a')", 0),
        ("def test_a():\n    if os.name == 'posix':\n        os.mkfifo('a')", 0),
        ("def test_a():\n    if os.name == 'posix':\n        pass\n    os.mkfifo('a')", 1),
    ],
)
def test_the_check_tells_a_guarded_use_from_a_bare_one(source, count):
    assert len(faults(source, is_test=True)) == count


@pytest.mark.parametrize("folder", ["minelab", "tests"])
def test_nothing_needs_posix_without_asking(folder):
    found = {}
    for path in (ROOT / folder).rglob("*.py"):
        name, source = path.relative_to(ROOT).as_posix(), path.read_text("utf-8")
        if name not in SCRIPTS and path != Path(__file__) and POSIX_ONLY.search(source):
            found[name] = faults(source, is_test=path.name.startswith("test_"))
    assert {name: lines for name, lines in found.items() if lines} == {}
