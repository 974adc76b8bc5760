/* Signatures, the retry schedule and the address check. Nothing here opens a socket. */
#include "base/times.h"
#include "messaging/addresses.h"
#include "messaging/signing.h"
#include "webhook/schedule.h"

#include <arpa/inet.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void a_known_signature_is_reproduced(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) key = signing_key("whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=");
    g_autoptr(GString) signature = g_string_new(NULL);
    append_signature(signature, key, "evt_1", 1700000000, "{\"a\":1}");
    assert_string_equal(signature->str, "v1,hUVxIYXs8Zy9GDiZD1uQbBwXoZGMAB6RVLdZZ3ffmek=");
}

static void a_secret_has_24_to_64_bytes_in_base64(void **state G_GNUC_UNUSED)
{
    static const guchar bytes[65];
    for (size_t size = 0; size <= sizeof bytes; size++) {
        g_autofree char *base64 = g_base64_encode(bytes, size);
        g_autofree char *secret = g_strconcat("whsec_", base64, NULL);
        g_autoptr(GBytes) key = signing_key(secret);
        assert_int_equal(key != NULL, size >= 24 && size <= 64);
        assert_null(signing_key(base64));
    }
    assert_null(signing_key("whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYX-GBkaGxwdHh8="));
}

static void ten_attempts_take_three_days(void **state G_GNUC_UNUSED)
{
    static const int64_t seconds[] = {5, 300, 1800, 7200, 18000, 36000, 50400, 72000, 86400};
    for (int64_t attempts = 1; attempts <= 9; attempts++) {
        int64_t usual = seconds[attempts - 1] * SECOND;
        assert_in_range(retry_delay(attempts, 0), usual - usual / 10, usual + usual / 10);
    }
    assert_true(retry_delay(10, SECOND) < 0);
    assert_int_equal(retry_delay(1, 60 * SECOND), 60 * SECOND);
    assert_int_not_equal(retry_delay(9, 0), retry_delay(9, 0));
}

/* Of each address in a list. */
static void assert_allowed(const char *addresses, bool by_https, const char *trust, bool expected)
{
    g_autoptr(GArray) trusted = networks_parse(trust);
    g_auto(GStrv) texts = g_strsplit(addresses, " ", 0);
    for (char **text = texts; *text != NULL; text++) {
        struct sockaddr_in ipv4 = {.sin_family = AF_INET};
        struct sockaddr_in6 ipv6 = {.sin6_family = AF_INET6};
        bool is_ipv4 = inet_pton(AF_INET, *text, &ipv4.sin_addr) == 1;
        assert_true(is_ipv4 || inet_pton(AF_INET6, *text, &ipv6.sin6_addr) == 1);
        if (address_is_allowed(is_ipv4 ? (void *)&ipv4 : (void *)&ipv6, by_https, trusted) !=
            expected)
            fail_msg("%s should %sbe allowed", *text, expected ? "" : "not ");
    }
}

static void only_public_addresses_are_allowed_and_only_by_https(void **state G_GNUC_UNUSED)
{
    const char *public = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 "
                         "172.32.0.0 223.255.255.255 ::ffff:11.0.0.0 2001:200:: 2a00::1";
    assert_allowed(public, true, "", true);
    assert_allowed(public, false, "", false);
    assert_allowed("0.0.0.0 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 127.9.9.9 "
                   "169.254.0.1 172.16.0.0 172.31.255.255 192.0.0.1 192.168.1.1 198.19.0.1 "
                   "224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fd00::1 ff02::1 2001:db8::1 "
                   "::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::10.0.0.1 2002:a00:1:: "
                   "2001::1",
                   true, "", false);
}

static void trust_reaches_no_further_than_its_networks(void **state G_GNUC_UNUSED)
{
    const char *trust = "10.1.0.0/17, ::1";
    assert_allowed("10.1.0.0 10.1.127.255 ::ffff:10.1.0.9 ::1", false, trust, true);
    assert_allowed("10.1.128.0 10.0.255.255 127.0.0.1 ::2", true, trust, false);
    assert_allowed("11.0.0.0", false, trust, false);
    assert_null(networks_parse("10.0.0.0/33"));
    assert_null(networks_parse("10.0.0.0/"));
    assert_null(networks_parse("/8"));
    assert_null(networks_parse("localhost"));
}

static void urls_are_judged_as_far_as_they_can_be_without_resolving(void **state G_GNUC_UNUSED)
{
    static const char *const malformed[] = {"erp.example",
                                            "https://",
                                            "https:///x",
                                            "ftp://erp.example/",
                                            "https://u:p@a.example",
                                            "https://a.example#x",
                                            "https://a.example/ b",
                                            "https://a.example:x"};
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        assert_false(url_is_well_formed(malformed[i]));
    assert_true(url_is_well_formed("HTTPS://erp.example:8443/hooks?a=%20"));

    g_autoptr(GArray) none = networks_parse("");
    g_autoptr(GArray) some = networks_parse("10.0.0.0/8");
    assert_true(url_may_be_allowed("https://erp.example/", none));
    assert_false(url_may_be_allowed("http://erp.example/", none));
    assert_true(url_may_be_allowed("http://erp.example/", some));
    assert_false(url_may_be_allowed("https://10.0.0.1/", none));
    assert_true(url_may_be_allowed("http://10.0.0.1/", some));
    assert_false(url_may_be_allowed("https://[::1]/", some));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_signature_is_reproduced),
        cmocka_unit_test(a_secret_has_24_to_64_bytes_in_base64),
        cmocka_unit_test(ten_attempts_take_three_days),
        cmocka_unit_test(only_public_addresses_are_allowed_and_only_by_https),
        cmocka_unit_test(trust_reaches_no_further_than_its_networks),
        cmocka_unit_test(urls_are_judged_as_far_as_they_can_be_without_resolving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
