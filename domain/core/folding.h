/* Text as a search compares it: its key. The server's index needs a copy in SQL, whose functions
 * have these names, and tests/vectors/search.json holds the two together.
 *
 * Each takes UTF-8, or NULL as empty text. The caller frees the key, which is NULL if memory ran
 * out. Keys are stored, so a change here needs a new index and a new version of the phone's file.
 */
#pragma once

/* Words, parted by single spaces, without case, accents, vowel signs or the punctuation of phone
 * numbers, and with one spelling for the Arabic letters and digits that have several. */
char *search_key(const char *text);

/* Of a name or a query, up to 250 letters. */
char *name_key(const char *name);
/* Of a serial or another code: one word, of up to 80 letters. */
char *serial_key(const char *serial);
/* The three keys, parted by two spaces. */
char *subscriber_key(const char *name, const char *phone, const char *account_number);

/* A whole phone number's digits, without the zeros dialled before it. Empty for other text. */
char *phone_digits(const char *text);
