-- An applied operation left what it makes, under its key, and nothing was made without one.
WITH makes (operation, thing, always) AS (
    @operations@
), promised AS (
    SELECT id, thing, operation, always
    FROM receipts JOIN makes USING (operation) WHERE station = $1 AND code IS NULL
), made (id, thing) AS (
    @things@
)
SELECT CASE WHEN operation IS NULL THEN format('%s %s has no receipt that made it', thing, id)
            ELSE format('receipt %s says that %s was applied, but there is no such %s',
                        id, operation, thing) END
FROM promised FULL JOIN made USING (id, thing)
WHERE operation IS NULL OR (always AND made.thing IS NULL)
