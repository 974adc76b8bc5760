-- No fault may sign a phone out, be answered as a bug, or cause a `stop`. A reused key must.
SELECT key, 'deserved', meant, 'but was answered', status, code
FROM answers
WHERE final AND code <> meant OR status IN (401, 500)
