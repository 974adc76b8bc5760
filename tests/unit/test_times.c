#include "base/times.h"
#include "unit.h"

static void times_are_read_with_an_offset_and_written_in_utc(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *text, *utc;
    } cases[] = {
        {"2026-10-18T22:02:00+03:00", "2026-10-18T19:02:00Z"},
        {"2026-10-18t19:02:00z", "2026-10-18T19:02:00Z"},
        {"2026-10-18 19:02:00Z", "2026-10-18T19:02:00Z"},
        {"2026-12-31T23:30:00-05:30", "2027-01-01T05:00:00Z"},
        {"2026-10-18T19:02:00.5Z", "2026-10-18T19:02:00.500000Z"},
        {"2026-10-18T19:02:59.999999Z", "2026-10-18T19:02:59.999999Z"},
        {"2026-10-18T19:02:59.999999999Z", "2026-10-18T19:02:59.999999Z"},
        {"1969-12-31T23:59:59.25Z", "1969-12-31T23:59:59.250000Z"},
        {"2026-10-18", "2026-10-17T21:00:00Z"},
        {"2024-02-29", "2024-02-28T21:00:00Z"},
        {"0001-01-01T00:00:00Z", "0001-01-01T00:00:00Z"},
        {"9999-12-31T23:59:59Z", "9999-12-31T23:59:59Z"},
    };
    EACH_OF (cases, i) {
        int64_t instant = 0;
        check(time_parse(cases[i].text, time_zone("Asia/Aden"), &instant), "%s", cases[i].text);
        assert_string_equal(time_text(instant).text, cases[i].utc);
    }
}

static void what_is_not_rfc_3339_is_refused(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {
        "",
        "2026-10-1",
        "2026-10-18T22:02:00",
        "2026-10-18T22:02+03:00",
        "2025-02-29",
        "2026-13-01",
        "2026-10-18T24:00:00Z",
        "0000-01-01T00:00:00Z",
        "10000-01-01T00:00:00Z",
        "20261018T190200Z",
        "2026-W42-7",
        "18/10/2026",
        "2026-10-18T19:02:00Zx",
        "1792350120",
    };
    EACH_OF (texts, i) {
        int64_t instant = 0;
        check(!time_parse(texts[i], time_zone("Asia/Aden"), &instant), "%s was read", texts[i]);
    }
}

static void a_day_is_the_zones_own(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *zone, *midnight;
        int day_before, day;
    } cases[] = {
        {"Asia/Aden", "2024-12-31T21:00:00Z", 20241231, 20250101},
        {"Asia/Kolkata", "2024-02-29T18:30:00Z", 20240229, 20240301},
        {"America/New_York", "2025-03-01T05:00:00Z", 20250228, 20250301},
        {"America/New_York", "2025-04-01T04:00:00Z", 20250331, 20250401},
        {"Africa/Cairo", "2025-04-24T22:00:00Z", 20250424, 20250425}, /* the clocks skip midnight */
    };
    EACH_OF (cases, i) {
        GTimeZone *zone = time_zone(cases[i].zone);
        int64_t midnight = 0;
        assert_true(time_parse(cases[i].midnight, zone, &midnight));
        struct day before = day_of(midnight - 1, zone);
        struct day day = day_of(midnight, zone);
        assert_int_equal(before.year * 10000 + before.month * 100 + before.day,
                         cases[i].day_before);
        assert_int_equal(day.year * 10000 + day.month * 100 + day.day, cases[i].day);

        char date[48];
        int64_t start = 0;
        g_snprintf(date, sizeof date, "%d-%02d-%02d", day.year, day.month, day.day);
        check(time_parse(date, zone, &start) && start == midnight, "%s begins at %s", date,
              time_text(start).text);
    }
    assert_null(time_zone("Asia/Nowhere"));
}

TESTS(RUN(times_are_read_with_an_offset_and_written_in_utc), RUN(what_is_not_rfc_3339_is_refused),
      RUN(a_day_is_the_zones_own))
