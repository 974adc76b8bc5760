-- The station's day, as YYYYMMDD, at the time ?1 or else at ?2. A date alone is already such a day.
SELECT CAST(strftime('%Y%m%d',
                     coalesce(unixepoch(?1) + iif(length(?1) = 10, 0, utc_offset),
                              ?2 / 1000 + utc_offset),
                     'unixepoch') AS INTEGER)
FROM phone
