#!/usr/bin/env bash
# Fills a new station with half a year of work, through the API, and prints how to open its console.
# It needs a running stack's env. Each run makes a station of its own.
# shellcheck source-path=SCRIPTDIR
set -euo pipefail

source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/common.sh"
[[ -n ${SANAD_URL:-} ]] || die "source a running stack's env file first"

ZONE=Asia/Aden

# The whole story as uploads, one a line: {token, operations}. Its figures vary like real ones, and
# are the same on every run.
IFS= read -rd '' STORY <<'END' || true
def pick($list): $list[. % ($list | length)];
def padded($width): ("000000000000" + tostring)[-$width:];
def key($kind; $n): "\($prefix)-\($kind | padded(4))-\($n | padded(12))";
def operation($kind; $n; $path; $body): {key: key($kind; $n), path: "/v1/\($path)", body: $body};
def upload($member; operations): {token: $member.token, operations: [operations]};
# A share of the way through a month. The last month ends now.
def moment($month; $share):
    $months[$month] + ($months[$month + 1] - $months[$month]) * $share | floor | todate;

def name($n):
    ["بقالة الأمانة", "مخبز البركة", "صيدلية الشفاء", "ورشة الاتحاد", "مطعم الشيباني", "مغسلة النور"][$n / 8 | floor] as $shop
    | if $n % 8 == 7 then $shop else
        [($n | pick(["أحمد", "فاطمة", "محمد", "عبد الله", "أروى", "صالح", "خالد", "مريم", "ياسر", "نبيل", "هدى", "عبد الرحمن", "جميل"])),
         ($n | pick(["علي", "حسن", "سعيد", "ناصر", "قاسم", "عمر", "يحيى"])),
         ($n | pick(["الحميري", "العريقي", "باوزير", "الصبري", "اليافعي", "المقطري", "الشرعبي", "العبسي", "السقاف", "الحكيمي", "الأهدل"]))]
        | join(" ") end;
def used($n; $month):
    (18 + $n * 37 % 45 + ($n * 7 + $month * 13) % 11 + [14, 18, 9, 3, 6, 11][$month])
    * (if $n % 8 == 7 then 4 else 1 end);
def reading($n; $month): 1000 + $n * 173 % 4000 + ([0, used($n; range($month + 1))] | add);
# Most pay in full, some pay a round part, and a few stop paying.
def paid($n; $month):
    (used($n; $month) * 300 + 1000) as $bill
    | if ($n % 12 == 3 and $month > $n / 12) or ($month == 5 and $n % 4 == 2) then 0
      elif ($n + $month) % 6 == 0 then ($bill * 0.7 / 500 | floor) * 500
      else $bill end;

def accounts: range(48) as $n
    | operation(1; $n; "subscribers"; {
        name: name($n), account_number: ($n + 101 | padded(4)),
        phone: "77\(1204518 + $n * 153791)", occurred_at: moment(0; 0),
        opening_balance: ($n | pick([0, 4500, 0, 12000, 0]) | tostring)}),
      operation(2; $n; "meters"; {
        subscriber_id: key(1; $n), serial: "M-\(24100 + $n * 7)", digits: 5,
        initial_reading: (reading($n; -1) | tostring)});
def readings($month; $collector): range($collector; 48; 2) as $n
    | operation(3; $month * 48 + $n; "invoices"; {
        meter_id: key(2; $n), reading: (reading($n; $month) | tostring),
        read_at: moment($month; 0.1 + $n / 200)});
def in_cash($n): $n % 9 != 4;
# Each collector numbers their vouchers, and the second has lost one.
def vouchers($wanted; $collector):
    [range(6) as $month | range($collector; 48; 2) | select(paid(.; $month) > 0) | [$month, .]]
    | to_entries[] as {key: $place, value: [$month, $n]} | select($month == $wanted)
    | operation(4; $month * 48 + $n; "payments"; {
        subscriber_id: key(1; $n), amount: (paid($n; $month) | tostring),
        received_at: moment($month; 0.4 + $n / 100),
        voucher_number: (1001 + $collector * 1000 + $place + (if $place > 120 then $collector else 0 end))}
        + if in_cash($n) then {method: "cash"}
          else {method: "transfer", provider: "الكريمي", provider_reference: "88\($month)0\(1000 + $n)"} end);
def handovers: range(5) as $month | range(2) as $collector
    | ([paid(range($collector; 48; 2) | select(in_cash(.)); $month)] | add) as $taken
    | operation(5; $month * 2 + $collector; "handovers"; {
        member_id: $collectors[$collector].member_id, occurred_at: moment($month; 0.95),
        amount: ($taken - $taken % 500 | tostring)});

upload($manager; operation(0; 1; "tariffs"; {price_per_kwh: "300", fixed_fee: "1000", effective_from: moment(0; 0)}), accounts),
(range(6) as $month | range(2) as $collector
    | upload($collectors[$collector]; readings($month; $collector), vouchers($month; $collector))),
upload($manager; handovers,
    operation(0; 2; "adjustments"; {subscriber_id: key(1; 3), kind: "discount", amount: "5000", reason: "تعويض عن انقطاع الخط"}),
    operation(0; 3; "tariffs"; {subscriber_id: key(1; 15), blocks: [{up_to: "150", price_per_kwh: "300"}, {price_per_kwh: "260"}]})),
upload($manager; operation(0; 4; "periods/close"; {until: moment(4; 0)})),
upload($collectors[0];
    operation(0; 5; "payments"; {subscriber_id: key(1; 4), amount: "20000", method: "cash"}),
    operation(0; 6; "invoices"; {meter_id: key(2; 10), reading: "312"})) + {refusals: 2}
END

# The starts of the last six months, and now.
month_edges() {
    local ago first
    first=$(TZ=$ZONE date +%Y-%m-01)
    for ago in 5 4 3 2 1 0; do
        TZ=$ZONE date --date "$first -$ago months" +%s
    done
    date +%s
}

# upload JSON: the token goes through a pipe, to keep it off the command line.
upload() {
    local refused
    refused=$(jq -c '{operations}' <<<"$1" |
        curl --silent --show-error --fail --noproxy '*' --max-time 120 --header 'Prefer: wait=30' \
            --header @<(jq -r '"Authorization: Bearer " + .token' <<<"$1") \
            --json @- "$SANAD_URL/v1/sync" |
        jq -c '[.results[] | select(.status != 201) | .body.code]')
    [[ $(jq length <<<"$refused") == $(jq '.refusals // 0' <<<"$1") ]] ||
        die "the story did not expect these answers: $refused"
}

main() {
    local manager station collectors name uploads batch
    manager=$(sanad station create --name 'محطة النور للكهرباء' --currency YER --timezone $ZONE \
        --country YE --json)
    station=$(jq -r .station_id <<<"$manager")
    sanad member edit --station "$station" --member "$(jq -r .member_id <<<"$manager")" \
        --name 'عادل الحمادي' >/dev/null
    collectors=$(for name in 'سالم باعباد' 'وليد القدسي'; do
        sanad member add --station "$station" --name "$name" --role collector --json
    done)
    uploads=$(jq -cn --arg prefix "$(cut -c-18 /proc/sys/kernel/random/uuid)" \
        --slurpfile months <(month_edges) --slurpfile managers <(echo "$manager") \
        --slurpfile collectors <(echo "$collectors") "\$managers[0] as \$manager | $STORY")
    while read -r batch; do
        upload "$batch"
    done <<<"$uploads"

    cat <<END
A station with half a year of readings and payments is in the manager's console.
  Console  $SANAD_URL/console/
  Token    $(jq -r .token <<<"$manager")
END
}

main
