/* Phone numbers as people write them, read by libphonenumber's data. For one thread. */
#pragma once

struct phones;

struct phones *phones_new(void);
void phones_free(struct phones *phones);

/* In E.164, or NULL unless it is a mobile number. `country` is where it was written, such as "YE",
 * and its digits are ASCII. Answers are remembered; each is valid until the next call. */
const char *phone_e164(struct phones *phones, const char *country, const char *written);
