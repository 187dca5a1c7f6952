"""The grader's rules about Python code. They parse the code, and never run it.

The rules run in the repository's own Python, so they accept exactly the same syntax as its tests. They use
only the standard library, because each exported task includes a copy of them.
"""
