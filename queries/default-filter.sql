-- Breakpoint's default filter: at least 5 failing tests on removal, 5 code lines and degree 1. It needs "screen".
SELECT function_id, repo, path, qualname, failing_tests, code_line_count, degree, difficulty
FROM functions
WHERE failing_tests >= 5 AND code_line_count >= 5 AND degree >= 1
ORDER BY repo, path, start_line;
