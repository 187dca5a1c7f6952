-- Functions that pass Breakpoint's default filter. Run "screen" first.
-- Removing the body must fail at least 5 tests. The function must have at least 5 code lines and a degree of at least 1.
SELECT function_id, repo, path, qualname, failing_tests, code_line_count, degree, difficulty
FROM functions
WHERE failing_tests >= 5 AND code_line_count >= 5 AND degree >= 1
ORDER BY repo, path, start_line;
