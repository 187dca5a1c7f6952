-- Breakpoint's "hard" filter: at least 2 failing tests on removal, 20 code lines and degree 4. It needs "screen".
SELECT function_id, repo, path, qualname, failing_tests, code_line_count, degree, difficulty
FROM functions
WHERE failing_tests >= 2 AND code_line_count >= 20 AND degree >= 4
ORDER BY repo, path, start_line;
