/* Text as people type it, in Arabic or English. Pure. The caller frees each result, which is NULL
 * if memory ran out. */
#pragma once

/* With ASCII digits and decimal mark, and without thousands marks or direction marks. */
char *spelling_of_number(const char *text);

/* The same, in lower case, without vowel signs or the punctuation of phone numbers, and with one
 * letter for those that are written for one another. */
char *spelling_for_search(const char *text);
