-- Whether the times ?1 and ?2 fall in one billing cycle. Without ?2 it is ?3, the present.
WITH days (day) AS (
    SELECT date(moment + utc_offset, 'unixepoch')
    FROM phone, (SELECT unixepoch(?1) AS moment UNION ALL SELECT coalesce(unixepoch(?2), ?3 / 1000))
)
SELECT count(day) = 2 AND count(DISTINCT substr(day, 1, 8) || CASE station ->> 'cycle'
                                    WHEN '15-days' THEN min((substr(day, 9) - 1) / 15, 1)
                                    WHEN '10-days' THEN min((substr(day, 9) - 1) / 10, 2)
                                    ELSE 0 END) = 1
FROM days, phone
