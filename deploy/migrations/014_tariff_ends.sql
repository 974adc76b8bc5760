-- A tariff that is cancelled ends when it begins.
ALTER TABLE tariffs DROP CONSTRAINT tariffs_check,
    ADD CONSTRAINT tariffs_check CHECK (cardinality(prices) = cardinality(limits) + 1
                                        AND fixed_fee >= 0 AND effective_until >= effective_from);
