-- Functions whose removal no test notices, the largest first. covering_tests tells whether any runs them.
-- It needs "screen". A body that was already "pass" is left out, but a stub whose body is "..." or a docstring is listed.
SELECT function_id, f.repo, path, qualname, code_line_count, covering_tests
FROM functions f JOIN screenings s USING (function_id)
WHERE s.outcome IN ('not_covered', 'completed') AND s.failing_tests = 0
ORDER BY code_line_count DESC, function_id;
