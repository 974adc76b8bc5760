/* A database applies each migration once, so a change to a released one would never reach it. At
 * each release, add its new ones here from `sha256sum deploy/migrations/NAME`. */
#include "db/migrations.h"
#include "unit.h"

static const struct {
    const char *name, *sha256;
} released[] = {
    /* 0.1.0 */
    {"001_books", "f01138ceefdeff7fe2d27c62a49d01a8dd2861039b904f2f0b23e64efb5dc5eb"},
    {"002_guards", "d123592495bfbc38cc1e88596291a36fa2c2eee2893e384d326b09f51f299e6f"},
    {"003_reads", "a293c4ab420b9877ad9bf7de595002b3d12f5b2e22cf23acbb27119676dbe6f7"},
    {"004_feed", "254a69d447f96435ebddad0020bfc9c6560d0560e73a32a96135ba3df5f2b8f9"},
    {"005_providers", "81b9cf1d87aa135dd91c8d722578518801e699116b9e82393a32c157b0fa04a0"},
    {"006_messages", "87bfbc707d7e7d1d09921dafec5fd950fbf81723f314873b48f293b33640e301"},
    {"007_office", "560440d593e9703dd56b3796915a95ec5fa48fe27887c478cb208cfb77b8cb45"},
    {"008_scaling", "8ee8b238efa1192afd0600c2d3734dd17746a683b3880f8c1fa0b2e11c7cf48f"},
    {"009_monitoring", "27f020def8a978da3b587e05a095ab61ef47072a3026f77483c551854c4fcfa6"},
};

static void released_migrations_keep_their_places_and_texts(void **state G_GNUC_UNUSED)
{
    assert_true(migration_count >= G_N_ELEMENTS(released));
    EACH_OF (released, i) {
        g_autofree char *sha256 =
            g_compute_checksum_for_string(G_CHECKSUM_SHA256, migrations[i].sql, -1);
        assert_string_equal(migrations[i].name, released[i].name);
        check(g_str_equal(sha256, released[i].sha256),
              "%s is released: put the change in a new migration", released[i].name);
    }
}

TESTS(RUN(released_migrations_keep_their_places_and_texts))
