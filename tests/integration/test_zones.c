/* A station's days are the same in C and in SQL, whatever its zone was called. */
#include "base/times.h"
#include "support/harness.h"

/* Winters and summers, and the weeks in which countries disagree about which it is. */
#define MOMENTS                                                                        \
    "unnest('{2000, 2010, 2026, 2027, 2036}'::text[]) year, generate_series(0, 23) n," \
    " LATERAL (SELECT (year || '-01-13Z')::timestamptz + n * interval '15 days') m (moment)"

static const char *offsets_in_c(const char *name, char **moments)
{
    GTimeZone *zone = time_zone(name);
    assert_that(zone != NULL, "GLib has no zone %s", name);
    GString *offsets = g_string_new(NULL);
    for (; *moments != NULL; moments++) {
        int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL,
                                                 g_ascii_strtoll(*moments, NULL, 10));
        g_string_append_printf(offsets, "%d,", g_time_zone_get_offset(zone, interval));
    }
    return keep(g_string_free(offsets, FALSE), g_free);
}

static void every_zone_is_stored_as_one_that_both_read_as_c_did(void **state G_GNUC_UNUSED)
{
    char **moments =
        lines_of(sql("SELECT extract(epoch FROM moment)::bigint FROM " MOMENTS " ORDER BY 1"));
    char **zones = lines_of(sql(
        "SELECT name, stored, (SELECT string_agg(extract(epoch FROM (moment AT TIME ZONE stored)"
        "  - (moment AT TIME ZONE 'UTC'))::integer || ',', '' ORDER BY moment) FROM " MOMENTS ")"
        " FROM pg_timezone_names, portable_zone(name) stored"));
    assert_true(g_strv_length(zones) > 400);
    for (; *zones != NULL; zones++) {
        g_auto(GStrv) zone = g_strsplit(*zones, "|", 3);
        for (int name = 0; name < 2; name++)
            assert_that(g_str_equal(offsets_in_c(zone[name], moments), zone[2]),
                        "%s in C is not %s in SQL", zone[name], zone[1]);
    }
}

static void a_debt_ages_by_summer_time_in_eet(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station_with("--currency EUR --timezone eet --country GR");
    assert_applied(post(station->manager, "/v1/subscribers",
                        "{'name':'Ali','opening_balance':5,'occurred_at':'2025-07-01'}"));

    assert_field(get(station->manager, "/v1/reports/ageing?until=2025-08-01"), "days_0_30", "5.00");
    assert_field(get(station->manager, "/v1/reports/ageing?until=2025-08-02"), "days_31_60",
                 "5.00");
    assert_field(get(station->manager, "/v1/me"), "station.timezone", "Europe/Athens");
}

static void creating_a_station_prints_the_zone_that_is_stored(void **state G_GNUC_UNUSED)
{
    assert_contains(
        run_ok("sanad station create --name N --currency EUR --country GR --timezone EET"),
        "timezone    Europe/Athens\n");
}

static void an_offset_or_an_abbreviation_is_no_zone(void **state G_GNUC_UNUSED)
{
    const char *const names[] = {"+03", "+03:00", "UTC+3", "GMT-3", "AST-3", "EEST", "Z", ":EET"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_contains(
            run("sanad station create --name N --currency YER --country YE --timezone=%s", names[i])
                ->err,
            "there is no such time zone");
}

STORIES(STORY(every_zone_is_stored_as_one_that_both_read_as_c_did),
        STORY(a_debt_ages_by_summer_time_in_eet),
        STORY(creating_a_station_prints_the_zone_that_is_stored),
        STORY(an_offset_or_an_abbreviation_is_no_zone))
