-- Breakpoint's hard set: functions at or above the 90th percentile in both code lines and harmonic centrality.
-- The percentiles are computed over every function in the workspace. Tied functions share their middle rank.
SELECT function_id, repo, path, qualname, code_line_count, harmonic, failing_tests
FROM functions
WHERE local_difficulty >= 0.9 AND system_difficulty >= 0.9
ORDER BY repo, path, start_line;
