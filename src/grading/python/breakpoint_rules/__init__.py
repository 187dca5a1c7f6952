"""The grader's rules about Python code. They parse it, and never run it.

They run in the repository's own Python, so they accept exactly the syntax that its tests do. An exported
task carries a copy, and so they need nothing but the standard library.
"""
