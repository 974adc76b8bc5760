/* Text as people type it, in Arabic or English. Both functions work in place, on UTF-8. */
#pragma once

/* Digits of any script become ASCII, as does the Arabic decimal mark; the Arabic thousands mark
 * becomes `thousands_mark`; invisible formatting, such as direction marks, goes. */
void text_plain_digits(char *text, char thousands_mark);

/* Takes off the white space around it. Returns its new start. */
char *text_trim(char *text);
