-- Tests that are left out of grading, with the reason.
-- Such a test fails on the unchanged code, is flaky, cannot be collected, or fails after a harmless edit.
SELECT repo, test_id, status, left(regexp_extract(message, if(status = 'set_aside', '^(.*)', '(?m)^E +(.*)'), 1), 100) AS cause
FROM tests
WHERE status NOT IN ('passing', 'skipped')
ORDER BY repo, test_id;
