-- ?1 cursor, ?2 the station's offset from UTC, ?3 whether the feed has caught up, ?4 now.
UPDATE phone
SET cursor = ?1, utc_offset = ?2, pages = pages + 1, complete = complete OR ?3,
    caught_up_at = iif(?3, ?4, caught_up_at)
