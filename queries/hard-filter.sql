-- Functions that pass Breakpoint's hard filter. Run "screen" first.
-- Removing the body must fail at least 2 tests. The function must have at least 20 code lines and a degree of at least 4.
SELECT function_id, repo, path, qualname, failing_tests, code_line_count, degree, difficulty
FROM functions
WHERE failing_tests >= 2 AND code_line_count >= 20 AND degree >= 4
ORDER BY repo, path, start_line;
