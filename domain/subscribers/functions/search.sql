-- Finding a subscriber by any part of a name, a phone, an account number or a serial. The indexes
-- subscribers_search and meters_search hold search_terms, and `sanad migrate` rebuilds them when that
-- or anything that it calls has changed.

-- Text as it is compared: the SQL copy of domain/core/folding.c. Decomposing parts a hamza or an
-- accent from its letter; those marks go, with vowel signs, tatweel, direction marks and the
-- punctuation of phone numbers. Letters that are written for one another become one. A hamza before
-- waw or yeh has several spellings (رءوف, رئوف, رؤوف), so it is first seated on that letter.
CREATE OR REPLACE FUNCTION search_key(words text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 100
    RETURN btrim(regexp_replace(regexp_replace(
        translate(
            replace(regexp_replace(lower(normalize(words, NFKD)),
                        '[\u0300-\u036f\u0610-\u061a\u061c\u0640\u064b-\u0653\u0655-\u065f\u0670'
                        '\u06d6-\u06ed\u200b-\u200f\u202a-\u202e\u2066-\u2069+()-]', '', 'g'),
                    U&'\064a\0654\0648', U&'\0648\0648'),
            'ةىیکٱ٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹' || U&'\0654', 'هييكا01234567890123456789'),
        '(?<!\u0627)\u0621([\u0648\u064a])', '\1\1', 'g'), '  +', ' ', 'g'));

-- Decomposing makes up to 18 characters of one, and the index has a term for each. So a key is cut
-- where it passes its field's limit by a quarter, which real spelling does not reach.
CREATE OR REPLACE FUNCTION name_key(name text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN rtrim(left(search_key(name), 250));

CREATE OR REPLACE FUNCTION serial_key(serial text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN left(replace(search_key(serial), ' ', ''), 80);

-- One space parts words, and two part fields.
CREATE OR REPLACE FUNCTION subscriber_key(name text, phone text, account_number text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN name_key(name) || '  ' || coalesce(left(serial_key(phone), 50), '')
                          || '  ' || coalesce(serial_key(account_number), '');

CREATE OR REPLACE FUNCTION search_words(words text) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN array_remove(string_to_array(name_key(words), ' '), '');

-- A whole phone number's digits, without the zeros that are dialled before it. NULL for other text.
CREATE OR REPLACE FUNCTION phone_digits(words text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN substring(replace(search_key(words), ' ', '') FROM '^0*([1-9][0-9]{6,})$');

-- Either may have a country code that the other lacks.
CREATE OR REPLACE FUNCTION same_phone(digits text, others text) RETURNS boolean
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN right(digits, length(others)) = right(others, length(digits));

-- LIKE patterns for a key that holds every word; the words' own % and _ stay text.
CREATE OR REPLACE FUNCTION search_patterns(words text) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ARRAY(SELECT '%' || regexp_replace(word, '[%_\\]', '\\\&', 'g') || '%'
                 FROM unnest(search_words(words)) word);

-- A word with a digit is a number or a code, and any other may be a compound name.
CREATE OR REPLACE FUNCTION is_code(word text) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN word ~ '[0123456789]';

-- Regular expressions for a key that holds every word. A word is found inside one of the key's. A
-- compound name is written with or without spaces, so it may also begin where a word of the key
-- begins, and continue into the next.
CREATE OR REPLACE FUNCTION search_expressions(words text) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ARRAY(
        SELECT array_to_string(letters, '')
               || CASE WHEN is_code(word) THEN '' ELSE '|(?:^| )' || array_to_string(letters, ' ?') END
        FROM unnest(search_words(words)) word, LATERAL (
            SELECT ARRAY(SELECT CASE WHEN strpos('\^$.|?*+()[]{}', letter) > 0 THEN '\' ELSE '' END
                                || letter
                         FROM string_to_table(word, NULL) letter)) escaped (letters));

-- Terms are short, so that one long word costs little more than several short ones.
CREATE OR REPLACE FUNCTION longest_term() RETURNS integer
    LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 12;

CREATE OR REPLACE FUNCTION search_term(station integer, ending text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN station::text || '/' || left(ending, longest_term());

-- One term for each letter: the rest of its word, so that any part of a word begins some term. A
-- first letter's term continues into the field's next words, as search_expressions does.
CREATE OR REPLACE FUNCTION search_terms(station integer, key text) RETURNS tsvector
    LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 10000
    RETURN array_to_tsvector(ARRAY(
        SELECT search_term(station, substr(word, generate_series(2, length(word))))
        FROM string_to_table(key, ' ') word
        UNION ALL
        SELECT search_term(station, CASE
            WHEN is_code(words[first]) THEN words[first]
            ELSE split_part(translate(array_to_string(words[first:first + longest_term()], ''),
                                      '123456789', '000000000'), '0', 1) END)
        FROM (SELECT words, generate_series(1, cardinality(words))
              FROM (SELECT string_to_array(string_to_table(key, '  '), ' ')) field (words))
             word (words, first)));

-- A longer word is sought by its start, and what that finds must be checked. Codes often share their
-- start, so they are sought by their end too.
CREATE OR REPLACE FUNCTION search_query(station integer, words text) RETURNS tsquery
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (SELECT string_agg(DISTINCT '''' || regexp_replace(search_term(station, part),
                                                              '[''\\]', '\\\&', 'g') || ''':*',
                              ' & ')::tsquery
            FROM unnest(search_words(words)) word,
                 unnest(ARRAY[word, CASE WHEN is_code(word) THEN right(word, longest_term())
                                         ELSE word END]) part);

CREATE OR REPLACE FUNCTION has_long_word(words text) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN EXISTS (SELECT FROM unnest(search_words(words)) word WHERE length(word) > longest_term());

-- Runs as the owner because @@ is not leakproof. The terms name the caller's station.
CREATE OR REPLACE FUNCTION search_subscribers(words text) RETURNS SETOF subscribers
    LANGUAGE sql STABLE SECURITY DEFINER SET enable_seqscan = off SET enable_bitmapscan = on
BEGIN ATOMIC
    SELECT * FROM subscribers
    WHERE search_terms(station, subscriber_key(name, phone, account_number))
          @@ (SELECT search_query(current_station(), words))
      AND (NOT (SELECT has_long_word(words))
           OR subscriber_key(name, phone, account_number)
              ~ ALL ((SELECT search_expressions(words))::text[]))
    UNION ALL
    SELECT * FROM subscribers
    WHERE search_terms(station, subscriber_key(name, phone, account_number))
          @@ (SELECT search_query(current_station(), right(phone_digits(words), 7)))
      AND same_phone(phone_digits(phone), phone_digits(words))
    UNION ALL
    SELECT owner.* FROM meters,
        LATERAL (SELECT * FROM subscribers
                 WHERE station = meters.station AND id = meters.subscriber_id LIMIT 1) owner
    WHERE search_terms(meters.station, serial_key(serial))
          @@ (SELECT search_query(current_station(), words))
      AND (NOT (SELECT has_long_word(words))
           OR serial_key(serial) LIKE ALL ((SELECT search_patterns(words))::text[]));
END;
REVOKE EXECUTE ON FUNCTION search_subscribers FROM PUBLIC;
GRANT EXECUTE ON FUNCTION search_subscribers TO sanad_ingress;
