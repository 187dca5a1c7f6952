-- Functions whose removal makes no test fail, the largest first. Run "screen" first.
-- covering_tests is the number of tests that run the function.
-- Stubs are left out, because they have no code to test.
SELECT function_id, f.repo, path, qualname, code_line_count, covering_tests
FROM functions f JOIN screenings s USING (function_id)
WHERE s.outcome IN ('not_covered', 'completed') AND s.failing_tests = 0 AND is_stub IS NOT TRUE
ORDER BY code_line_count DESC, function_id;
