from __future__ import annotations

import posixpath


def resolve_inside(root: str, requested: str) -> str:
    """The path that a request names, taken from an absolute root. It looks at names only, not at links.

    A request may be written in any way, so long as it ends at the root or below. Others raise ValueError.
    """
    root = posixpath.normpath(root)
    path = posixpath.normpath(posixpath.join(root, requested))
    if posixpath.commonpath([root, path]) != root:
        raise ValueError(f"{requested!r} is outside {root}")
    return path
