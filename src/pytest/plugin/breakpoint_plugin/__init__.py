"""The pytest side of breakpoint-workbench. It uses the standard library and pytest, and nothing else.

The runner copies this package beside each work tree, writes a request into ``io/``, and reads events back.
"""
