"""No-guess boards, which logic alone can clear: how they are graded, and how they are generated."""
