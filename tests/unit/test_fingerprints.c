/* Receipts keep fingerprints for ever, so a hash here must never change. To pin a new operation,
 * write out what request.h says that its fingerprint covers, with | for each zero byte, and run:
 *
 *     printf '%s' 'OPERATION|COVERED' | sed 's/#/00000000-0000-0000-0000-0000000000/g' |
 *         tr '|' '\0' | sha256sum
 */
#include "base/digest.h"
#include "base/settings.h"
#include "commands.h"

/* A path's id is #07. A token or a secret is covered by its SHA-256. */
static const struct {
    const char *operation, *body, *covered, *sha256;
} golden[] = {
    /* clang-format off */
    {"payment.take",
     "{'subscriber_id':'#01','amount':'١٥٠٠٫٥٠','method':'transfer','invoice_id':'#0A',"
     "'provider':'Kuraimi','provider_reference':' AB ١٢',"
     "'received_at':'2026-10-18T22:02:00+03:00','allow_credit':true,'replaces':'#03',"
     "'voucher_number':104}",
     "allow_credit|true|amount|1500.5|invoice_id|#0a|method|transfer|provider|Kuraimi|"
     "provider_reference|AB 12|received_at|2026-10-18T19:02:00Z|replaces|#03|subscriber_id|#01|"
     "voucher_number|104|",
     "eea4299151c2635a355d24dcc8ad917016b00779f2cf8d893ba52e3f43739477"},
    {"payment.take",
     "{'subscriber_id':'#01','amount':1500,'method':'cash','allow_credit':false,"
     "'invoice_id':null}",
     "amount|1500|method|cash|subscriber_id|#01|",
     "e69473d034dee558182c6b8b847c2607abd9940f5f9370cc50484ff852bee74c"},
    {"invoice.issue",
     "{'meter_id':'#01','reading':'30.250','read_at':'2026-10-18','previous_reading':99980,"
     "'rollover':true,'price_per_kwh':1.005}",
     "meter_id|#01|previous_reading|99980|price_per_kwh|1.005|read_at|2026-10-18|reading|30.25|"
     "rollover|true|",
     "fb4a232f9012bf91410cb359f4d1ec98cd4114d54a2eb9db457dbac38e4cf36c"},
    {"tariff.save",
     "{'price_per_kwh':300,'fixed_fee':'1000.00','subscriber_id':'#01',"
     "'effective_from':'2026-01-01','effective_until':'2027-01-01T00:00:00.5Z'}",
     "effective_from|2026-01-01|effective_until|2027-01-01T00:00:00.500000Z|fixed_fee|1000|"
     "price_per_kwh|300|subscriber_id|#01|",
     "512a7598b3df590234c0961e19316cb41e91df7f7805457ce2884f7996cc396f"},
    {"tariff.save",
     "{'blocks':[{'up_to':50,'price_per_kwh':200},{'price_per_kwh':300}]}",
     "blocks[0].price_per_kwh|200|blocks[0].up_to|50|blocks[1].price_per_kwh|300|",
     "a9e49b39ff9f1a5028c308b8830db4a2e282942a293673172bdd5b2c10f9c36d"},
    {"subscriber.add",
     "{'name':' أحمد ','phone':'٧٧١','account_number':'A-1','opening_balance':'-2000.00',"
     "'occurred_at':'2026-01-01'}",
     "account_number|A-1|name|أحمد|occurred_at|2026-01-01|opening_balance|-2000|phone|771|",
     "cb34b10b6aacb4b9fa3640ce88b27bb033a8cf801dbf9def697242adfafcaf4e"},
    {"subscriber.edit",
     "{'name':'Huda','phone':'','account_number':'A-2'}",
     "account_number|A-2|id|#07|name|Huda|phone||",
     "88905327a4ff42ce7a6c3789fcd4f8a05047dbb68761d16af0088eb42831e927"},
    {"subscriber.archive",
     "{'reason':'Moved'}",
     "id|#07|reason|Moved|",
     "a767b2d425c688aabfd2782d9c67eea6da0bfb987a4b08394e240819e89307d3"},
    {"subscriber.restore",
     "{}",
     "id|#07|",
     "8d0612141d831c50efae1e37cda7c79a4b1e1ed92362266aedfdbce071695acd"},
    {"meter.add",
     "{'subscriber_id':'#01','serial':'SN 7','initial_reading':0,'digits':5,'multiplier':'2.50'}",
     "digits|5|initial_reading|0|multiplier|2.5|serial|SN 7|subscriber_id|#01|",
     "befe6cc2af185e2c2a43e5b73a24dc3f3171f4b0feda40b44b6a1b878cddc2fa"},
    {"meter.replace",
     "{'final_reading':4030,'rollover':true,'serial':'SN 8','initial_reading':5,'digits':6,"
     "'multiplier':1}",
     "digits|6|final_reading|4030|id|#07|initial_reading|5|multiplier|1|rollover|true|serial|"
     "SN 8|",
     "cae53e6f1ae8485abeecae44c7d9da91e5aa82e7ce9a2405050b08f2bea7fc30"},
    {"meter.remove",
     "{}",
     "id|#07|",
     "88387937a2c88febaf9a534be3127172e703872137c4829478e13f3f0ddedc01"},
    {"invoice.void",
     "{'reason':'Typo'}",
     "id|#07|reason|Typo|",
     "e3ae00011db7a6a2b72445aeee8c196ac518655ddcb33d45916674ca47b06993"},
    {"invoice.correct",
     "{'reading':2050,'reason':'Typo','rollover':true}",
     "id|#07|reading|2050|reason|Typo|rollover|true|",
     "848ac52ad66c4b93b72ad27af7a0f9f39703e6d7811c086c3b7e64da7ca4ec6d"},
    {"adjustment.post",
     "{'subscriber_id':'#01','kind':'write_off','amount':7000,'reason':'Moved',"
     "'occurred_at':'2026-01-01'}",
     "amount|7000|kind|write_off|occurred_at|2026-01-01|reason|Moved|subscriber_id|#01|",
     "0c7437a68d6fa5032ac3a26097a6387990a71940617fdb4be9d3d065ff481905"},
    {"adjustment.reverse",
     "{'reason':'Back'}",
     "id|#07|reason|Back|",
     "65fb13b7f91890d9894c2dc522dc0e6e5767eb471a8f80a4382326a6ee0941f9"},
    {"payment.reverse",
     "{'reason':'Forged','occurred_at':'2026-01-01'}",
     "id|#07|occurred_at|2026-01-01|reason|Forged|",
     "00dad7d5f53b4b48c54957771f60bece07bf4db9e6948a8139c20badf3e3ef39"},
    {"handover.record",
     "{'member_id':'#01','amount':58500,'occurred_at':'2026-01-01'}",
     "amount|58500|member_id|#01|occurred_at|2026-01-01|",
     "c2a88a8678dbc51c4a15e235e7e2df477ef5a039b25c41ac37512b9210311936"},
    {"review.resolve",
     "{'decision':'post','reason':'Counted','subscriber_id':'#01','provider_reference':'9'}",
     "decision|post|id|#07|provider_reference|9|reason|Counted|subscriber_id|#01|",
     "cfd83d424d2544500c0fbcfc97d306dc9c0dafe1ac2301eafc116b012a4e82f8"},
    {"period.close",
     "{'until':'2026-11-01'}",
     "until|2026-11-01|",
     "8df29efc12e3d98abe296d270e557d80619fabc1327a9f3eed1b731f5574dd18"},
    {"member.add",
     "{'role':'collector','name':'Salem'}",
     "name|Salem|role|collector|",
     "77194163225864087e321b7d9b90b12da61b5d187f73c7923ad9cf05455a2fff"},
    {"member.edit",
     "{'role':'manager','name':'Salem'}",
     "id|#07|name|Salem|role|manager|",
     "195fd2806784190c33ef7e9b5bf0ddc1971c0c17aaed6224e295f5429f6e01d7"},
    {"device.enrol",
     "{'member_id':'#01','name':'Spare','token':'0123456789abcdef0123456789abcdef'}",
     "member_id|#01|name|Spare|token|"
     "3eb1bd439947eb762998e566ccc2e099c791118b2f40579cc4f7da2b5061b7f9|",
     "18c52f0ef32b7c71abd60546122b4053afafcc956fff7463aff02f6f9da5a93f"},
    {"device.enrol",
     "{'token_sha256':'3EB1BD439947EB762998E566CCC2E099C791118B2F40579CC4F7DA2B5061B7F9'}",
     "token_sha256|3eb1bd439947eb762998e566ccc2e099c791118b2f40579cc4f7da2b5061b7f9|",
     "fcefbbafff7b785c796154591f8d5b33e21bf06f45d9b2feb2ae66f91ad9c859"},
    {"device.approve",
     "{}",
     "id|#07|",
     "9e538bde11b5af5accc69b0d0e71fbbc8f1d96b607826fb80fb1a1058fac68fb"},
    {"device.revoke",
     "{'reason':'Lost'}",
     "id|#07|reason|Lost|",
     "8b434345053d946e059eed52ae9fe331c5bf15918d770a8ebd7ac33d05219c31"},
    {"provider_account.save",
     "{'provider':'stripe','secret_key':' sk_1 ','notice_secret':'ns_1','when_open':'refuse',"
     "'concurrency':4,'timeout_seconds':5,'deadline_seconds':60,'max_unknown_seconds':600,"
     "'availability':'enabled'}",
     "availability|enabled|concurrency|4|deadline_seconds|60|max_unknown_seconds|600|"
     "notice_secret|76e1b5cef6e3cb57422e81fa104f2647ff2cd9dbecaf5c2288b52d2d19cc3c8d|provider|"
     "stripe|secret_key|92493e6fad3e4152df1bd7fe5c168d281fd1e0817f9a07c6e51d49d3c88f144a|"
     "timeout_seconds|5|when_open|refuse|",
     "67bec9ca69e8c2e82df029012a96ea261ef1c8101898750eccff6810df6290ee"},
    {"provider_payment.request",
     "{'subscriber_id':'#01','amount':'15.50','provider':'stripe',"
     "'fallback_provider':'mtn_momo','payment_method':'pm_1','customer':'cus_1',"
     "'payer_phone':'+256771234567','allow_credit':true}",
     "allow_credit|true|amount|15.5|customer|cus_1|fallback_provider|mtn_momo|payer_phone|"
     "+256771234567|payment_method|pm_1|provider|stripe|subscriber_id|#01|",
     "e89177a829b9a02ffadf12ffc3fd9a6167f35bd8160d4037fecded69a297e087"},
    {"provider_payment.refund",
     "{'reason':'Twice'}",
     "id|#07|reason|Twice|",
     "8e6cbdbaf7de03ac09c14ef614b411c78146d201f732ae855116fc33ed8338c4"},
    {"provider_payment.decide",
     "{'outcome':'succeeded','reason':'Seen','provider_reference':'9'}",
     "id|#07|outcome|succeeded|provider_reference|9|reason|Seen|",
     "278d2bd4aa48814b0c6c5c8cfb7eab0e9a7c9f9fd06b59df4a21ea12c70eebb2"},
    {"statement.reconcile",
     "{'provider':'Kuraimi','from':'2026-01-01','until':'2026-02-01','lines':[{'row':2,"
     "'provider_reference':'9','amount':100}]}",
     "from|2026-01-01|lines[0].amount|100|lines[0].provider_reference|9|lines[0].row|2|provider|"
     "Kuraimi|until|2026-02-01|",
     "40b164cc64c9a001ad04ea70cd862c21cc783a5e7f7a1f08465a1606b50cc9e2"},
    {"sms.configure",
     "{'language':'en','quiet_from':'٢٢:٠٠','quiet_until':'07:00'}",
     "language|en|quiet_from|22:00|quiet_until|07:00|",
     "c76aeea21e14e8f7dc5ec6c0f212a35a686d49bc02b55d5a119b7be9fd95f953"},
    {"sms.save_template",
     "{'occasion':'payment','language':'ar','text':''}",
     "language|ar|occasion|payment|text||",
     "6347cc88417bf8bc7766709a988a97efa32472b9253a8605622b847957edf112"},
    {"sms.opt_out",
     "{'reason':'Asked'}",
     "id|#07|reason|Asked|",
     "8b4e17027b3c58402196dc45aecd60c513e8fccdb525e80465a3eec1bdd6625f"},
    {"sms.opt_in",
     "{}",
     "id|#07|",
     "11fa2700c21fb576f7d3393fdb6725c1b3be58d8e7b0af2993aea8d1972f0350"},
    {"sms.set_language",
     "{'language':'en'}",
     "id|#07|language|en|",
     "3f14f1158eca134cf8ee8092ae342d7fd81ace47966487120d99a6198fc35fa0"},
    {"sms.remind",
     "{'minimum_balance':'500.00'}",
     "minimum_balance|500|",
     "fc110c8c02b89d15ac284da66c94781730567fe97aaa23a34776caa3b6c25dd7"},
    {"webhook.add",
     "{'url':'https://hooks.invalid/','signing_secret':'whsec_11111111111111111111111111111111',"
     "'event_types':'payment.*','name':'Office'}",
     "event_types|payment.*|name|Office|signing_secret|"
     "bcfe2b65af99fc86fbe28c3173c045bcf4daf8386f30ecadb8bc4bd9587f5a0f|url|"
     "https://hooks.invalid/|",
     "6b1999eeafc44d31f5c48982553a9c22617a92c42852e10c016f51b378f66378"},
    {"webhook.edit",
     "{'url':'https://hooks.invalid/','event_types':'*','name':'Office'}",
     "event_types|*|id|#07|name|Office|url|https://hooks.invalid/|",
     "d2c73f1e51ee472ba1d4e470697020379bf9283f5c8e3fdff26f1adb7f3079a2"},
    {"webhook.rotate",
     "{'signing_secret':'whsec_22222222222222222222222222222222','overlap_hours':0}",
     "id|#07|overlap_hours|0|signing_secret|"
     "ea04fd3cdc2b152080f4bd63352e91e259cc43432ec47e543758623e41d797d7|",
     "589396b4909b4c2f2210e5ed696779476e459db276f710cf204666fb674984a4"},
    {"webhook.disable",
     "{}",
     "id|#07|",
     "16a7a18a12ddc61915bbc274db6796685addeddc42638eaddf725223ee57e5df"},
    {"webhook.enable",
     "{}",
     "id|#07|",
     "65d9f31501f6144a4b78b582c490a292b39999baa62d596c3f2c4cbe98808092"},
    {"webhook.remove",
     "{}",
     "id|#07|",
     "ea6e03fed1d390d36905fbfbbd0c96d5c7f95268fd75e3e613670bac22fb4e81"},
    {"webhook.replay",
     "{'from_event':3,'through_event':5}",
     "from_event|3|id|#07|through_event|5|",
     "bcac5578d8a9670838cb02886fa9ea1c6a1ba2d178e7001ffae91c2dd9a8a638"},

    /* The shortest bodies. A default that entered a fingerprint would change these. */
    {"invoice.issue",
     "{'meter_id':'#01','reading':30}",
     "meter_id|#01|reading|30|",
     "f9cfc6c2995c0042a80592c9e6940c2620ea33967dd18d842d9de30915073683"},
    {"tariff.save",
     "{'price_per_kwh':300}",
     "price_per_kwh|300|",
     "17e14fcbf69d1b8dea332166a4dd91f2389297a6dbd39884d2b17ded6efd28cb"},
    {"subscriber.add",
     "{'name':'Huda'}",
     "name|Huda|",
     "8eea37a13d24ff0a5bf0968e3208e22ecaab188a3a3ddf4f4a7faefca85a7932"},
    {"subscriber.edit",
     "{}",
     "id|#07|",
     "2084b85b0bb0e5070cc74843e84dd44386ff472b596cef6daccc4e0b76f752bf"},
    {"subscriber.archive",
     "{}",
     "id|#07|",
     "3599719160eee7c606d894f90683d35ea3a6cbd10865f202926e95146c63a880"},
    {"meter.add",
     "{'subscriber_id':'#01','serial':'SN7','initial_reading':0}",
     "initial_reading|0|serial|SN7|subscriber_id|#01|",
     "ca73a0cf7a5be18c01dd9b57d73bf0fe518acb5ba7567f41d6589fbb6703ea3e"},
    {"meter.replace",
     "{'final_reading':4030,'serial':'SN8','initial_reading':5}",
     "final_reading|4030|id|#07|initial_reading|5|serial|SN8|",
     "3b4eb4b1763205ed02ef68049622ee8963226686ef087b069358458a5cabd88f"},
    {"invoice.correct",
     "{'reading':2050,'reason':'Typo'}",
     "id|#07|reading|2050|reason|Typo|",
     "c97ba6720c168344df6d8c677163cf1030dd8be2fb5b6e981b2038c8884a7b8f"},
    {"adjustment.post",
     "{'subscriber_id':'#01','kind':'fee','amount':70,'reason':'Late'}",
     "amount|70|kind|fee|reason|Late|subscriber_id|#01|",
     "904e2da9fd852e49eaaae8651c0ab3f28411630ff7d61f879fc4f8e259544eef"},
    {"payment.take",
     "{'subscriber_id':'#01','amount':70,'method':'transfer'}",
     "amount|70|method|transfer|subscriber_id|#01|",
     "40b8b22714911c9204296739cbd5d414bbbe3f538821db55250698ad5e83f1a4"},
    {"payment.reverse",
     "{'reason':'Forged'}",
     "id|#07|reason|Forged|",
     "912f31e4687ca23b9e1734d0a627c11a35bffae5778e8a42cc657f94bc8d04e9"},
    {"tariff.end",
     "{}",
     "id|#07|",
     "2776977642272ba3c08da0dc1ac577fcb35265c0ebbb3d05b6efec61b0cb8545"},
    {"operation.withdraw",
     "{}",
     "",
     "d08135fec6407b39ccf7bb912c07b0de2599ecaea9ed385feb53a7a69cb9b750"},
    {"handover.reverse",
     "{'reason':'Mistyped'}",
     "id|#07|reason|Mistyped|",
     "6578678b05bf15e7d33f8dea439d98ce705c0f4f6a434b85a93dd81bc898534d"},
    {"handover.record",
     "{'member_id':'#01','amount':500}",
     "amount|500|member_id|#01|",
     "41c6d246d68aa33779f10e794d1ab053b39f1f97dbf99675ae6ebee768c4c1dc"},
    {"review.resolve",
     "{'decision':'post','reason':'Counted'}",
     "decision|post|id|#07|reason|Counted|",
     "904de3a5a78056bcf9e8d8609b5f4c52e820438a132abed5cf739a70d3d9818b"},
    {"member.edit",
     "{}",
     "id|#07|",
     "0c730be035c4fa469f8805046b88adf7a80c380692442b13a0dbd217c009b6f5"},
    {"device.revoke",
     "{}",
     "id|#07|",
     "710d331868f17e4ef27244759a40a79f517de636b8ea3fd30a4d0b78f4cdef86"},
    {"provider_account.save",
     "{'provider':'stripe'}",
     "provider|stripe|",
     "d8c902263c7c437ffb435938d6d184f138e8f66a95e0f6d7df0f4c7a5ed9d307"},
    {"provider_payment.request",
     "{'subscriber_id':'#01','amount':15,'provider':'stripe','payment_method':'pm_1'}",
     "amount|15|payment_method|pm_1|provider|stripe|subscriber_id|#01|",
     "f53bda7f8db4c1a0c9768f73e46f702b496152aaf3977fb7d3bcdf32ddc4dde1"},
    {"provider_payment.decide",
     "{'outcome':'failed','reason':'Seen'}",
     "id|#07|outcome|failed|reason|Seen|",
     "c499a6426492a534305305c08682390c1afd03ce7f4f9f530ea5a99c1383c799"},
    {"statement.reconcile",
     "{'provider':'Kuraimi','from':'2026-01-01','until':'2026-02-01'}",
     "from|2026-01-01|provider|Kuraimi|until|2026-02-01|",
     "48d839ce4b07c80ec83cc18e0300060677d4d7cf6126277ef117d2aa4d610904"},
    {"sms.configure",
     "{}",
     "",
     "1488cfcc7dea968eb5530f119a8bb046ebb1fb7a762f0c88fd8de091c5c47fe1"},
    {"sms.opt_out",
     "{}",
     "id|#07|",
     "b5e0e16f130723ccd012b70314b3c8ca651d52abdbaa88643b24fd1bebbd4689"},
    {"sms.set_language",
     "{}",
     "id|#07|",
     "efbd1bd711c10518c407324ca87f2b87753998ece1e7c9dbaedc34b57104d409"},
    {"sms.remind",
     "{}",
     "",
     "b307773973f07b87aba7f717d9260943e69fb9b5b716e815890ef3c448e8f5e8"},
    {"webhook.add",
     "{'url':'https://hooks.invalid/','signing_secret':'whsec_11111111111111111111111111111111'}",
     "signing_secret|bcfe2b65af99fc86fbe28c3173c045bcf4daf8386f30ecadb8bc4bd9587f5a0f|url|"
     "https://hooks.invalid/|",
     "1f71d1b243df2a0e4d128740762ba99b09ccb2a785ccb2058db3815517a235f3"},
    {"webhook.edit",
     "{}",
     "id|#07|",
     "e6859105f69f2095c9fc1923a244a4d57805a992644c42db9ae1b72be150a717"},
    {"webhook.rotate",
     "{'signing_secret':'whsec_11111111111111111111111111111111'}",
     "id|#07|signing_secret|bcfe2b65af99fc86fbe28c3173c045bcf4daf8386f30ecadb8bc4bd9587f5a0f|",
     "4dcb9a8120883b62d78583533fc99f7aef05da2569f43bdc22eb01e28e45a735"},
    {"webhook.replay",
     "{'from_event':3}",
     "from_event|3|id|#07|",
     "7e598a397de5a4564b21d7981f66dff007199167cdd2de438950919b1aec349e"},
    /* clang-format on */
};

static void load_a_sealing_key(void)
{
    g_setenv("SANAD_SECRET_KEYS", "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=", TRUE);
    g_unsetenv("SANAD_SECRET_KEYS_FILE");
    settings_load();
}

static void fingerprints_are_those_of_earlier_releases(void **state G_GNUC_UNUSED)
{
    load_a_sealing_key();
    g_autoptr(Arena) arena = arena_new(4096);
    EACH_OF (golden, i) {
        const Sanad__Command *command =
            command_from(arena, (struct sketch){golden[i].operation, 1, 7, golden[i].body});
        check(g_str_equal(digest_text(command->fingerprint.data).text, golden[i].sha256),
              "the fingerprint of %s no longer covers %s", golden[i].operation, golden[i].covered);
    }
}

/* Whether it is refused without any one of its fields. */
static bool is_shortest(const char *operation, const char *body)
{
    g_autoptr(Arena) arena = arena_new(4096);
    g_autofree char *text = g_strdelimit(g_strdup(body), "'", '"');
    g_autoptr(json_t) whole = json_loads(text, 0, NULL);
    for (void *at = json_object_iter(whole); at != NULL; at = json_object_iter_next(whole, at)) {
        g_autoptr(json_t) rest = json_copy(whole);
        json_object_del(rest, json_object_iter_key(at));
        g_autofree char *shorter = json_dumps(rest, 0);
        if (try_command(arena, (struct sketch){operation, 1, 7, shorter}, &(struct complaint){0}))
            return false;
    }
    return true;
}

static void every_operation_is_pinned_with_its_shortest_body(void **state G_GNUC_UNUSED)
{
    load_a_sealing_key();
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++) {
        const struct operation *operation = operation_of_kind(kind);
        bool pinned = operation == NULL || operation->path == NULL; /* no client sends it */
        EACH_OF (golden, i)
            pinned |= operation == operation_named(golden[i].operation) &&
                      is_shortest(golden[i].operation, golden[i].body);
        check(pinned, "pin the fingerprint of %s with no optional field", operation->name);
    }
}

TESTS(RUN(fingerprints_are_those_of_earlier_releases),
      RUN(every_operation_is_pinned_with_its_shortest_body))
