# A day at a station, told with real requests. Every figure that it prints is read from an answer
# or from the database, and it stops if one is not what the story needs.
# shellcheck shell=bash

RESENDS=105

new_key() {
    cat /proc/sys/kernel/random/uuid
}

chapter() {
    printf '\n== %s\n' "$*"
}

tell() {
    printf '\n%s\n' "$*" | fold -s -w 96
}

# expect WHAT FOUND WANTED
expect() {
    [[ $2 == "$3" ]] || die "the demo expected $3 for $1, and found $2"
}

# call MEMBER CURL_ARGUMENT...: the token is in a file, to keep it off the command line.
call() {
    curl --silent --show-error --no-progress-meter --noproxy '*' --max-time 60 \
        --header "@$SCRATCH/$1.header" --header 'Accept-Language: en' "${@:2}"
}

# sign_in MEMBER <<< the JSON that `sanad` printed
sign_in() {
    jq -r '"Authorization: Bearer " + .token' >"$SCRATCH/$1.header"
}

get() {
    call manager --fail "$SANAD_URL$1" | jq -r "$2"
}

# send MEMBER PATH KEY BODY: prints the status, and leaves the answer in a file named by the key.
send() {
    call "$1" --header "Idempotency-Key: $3" --json "$4" --output "$SCRATCH/$3" \
        --write-out '%{http_code}\n' "$SANAD_URL$2"
}

# create MEMBER PATH BODY: prints the id.
create() {
    local key
    key=$(new_key)
    expect "POST $2" "$(send "$1" "$2" "$key" "$3")" 201
    echo "$key"
}

show_request() {
    printf '  > POST %s  (%s, Idempotency-Key: %s)\n  > %s\n' "$2" "$1" "$3" "$4"
}

# show_answer STATUS FILE
show_answer() {
    printf '  < %s %s\n' "$1" "$(jq -c '{code, action, detail, amount, arrears, total, balance}
        | with_entries(select(.value != null))' "$2")"
}

# post MEMBER PATH KEY BODY WANTED: shows one exchange. WANTED is 201 or a problem's code.
post() {
    local status
    show_request "$@"
    status=$(send "$@")
    show_answer "$status" "$SCRATCH/$3"
    expect "POST $2" "$(jq -r ".code // $status" "$SCRATCH/$3")" "$5"
}

# resend CONNECTIONS KEY BODY WANTED: sends one voucher many times, and tallies the answers.
resend() {
    local statuses bodies copies=$SCRATCH/$2
    show_request collector /v1/payments "$2" "$3"
    # curl repeats a URL for each number in a range, and never sends the part after the #.
    statuses=$(call collector --parallel --parallel-immediate --parallel-max "$1" \
        --header "Idempotency-Key: $2" --json "$3" --output "$copies.#1" \
        --write-out '%{http_code}\n' "$SANAD_URL/v1/payments#[1-$RESENDS]" |
        sort | uniq -c | awk '{ printf "%s%s x %s", (NR > 1 ? ", " : ""), $1, $2 }')
    bodies=$(sha256sum "$copies".* | cut -c-64 | sort -u | wc -l)
    show_answer "$statuses" "$copies.1"
    echo "  Different bodies among them: $bodies"
    expect "the statuses" "$statuses" "$RESENDS x $4"
    expect "the different bodies" "$bodies" 1
}

# show_balance SUBSCRIBER WANTED
show_balance() {
    local balance
    balance=$(get "/v1/subscribers/$1" .balance)
    echo "  GET /v1/subscribers/$1: balance $balance"
    expect "the balance" "$balance" "$2"
}

is_published() {
    [[ $(get "/v1/sms?source_id=$1" '.items[0].state') != queued ]]
}

# show_text SOURCE_ID
show_text() {
    local recipient words
    wait_until 60 is_published "$1" || die "the demo's SMS was not published"
    IFS=$'\t' read -r recipient words < <(sanad-read-sms "$1") || true
    printf '  To %s\n  %s\n' "$recipient" "$words"
    expect "the recipient" "$recipient" +967771234567
}

# object NAME VALUE...: a JSON object of strings.
object() {
    jq -cn '$ARGS.positional | [range(0; length; 2) as $i | {(.[$i]): .[$i + 1]}] | add' --args "$@"
}

transfer() {
    object subscriber_id "$1" amount 2000 method transfer provider "$2" provider_reference 774411
}

open_station() {
    local station
    station=$(sanad station create --name 'Al-Noor Power' --currency YER --timezone Asia/Aden \
        --country YE --json)
    sign_in manager <<<"$station"
    STATION=$(jq -r .station_id <<<"$station")
    sanad member add --station "$STATION" --name Salem --role collector --json | sign_in collector
    create manager /v1/tariffs "$(object price_per_kwh 100)" >/dev/null
    FATIMA=$(create manager /v1/subscribers \
        "$(object name Fatima phone 0771234567 opening_balance 10000)")
    tell "Al-Noor Power sells electricity at 100 rials a kWh. Its collector, Salem, has a phone" \
        "that keeps losing the network. Fatima owes $(get "/v1/subscribers/$FATIMA" .balance)."
}

a_refusal_never_loops() {
    chapter "Morning: a refusal never loops"
    tell "Fatima has paid by bank transfer, and the manager records it."
    post manager /v1/payments "$(new_key)" "$(transfer "$FATIMA" kuraimi)" 201
    tell "She shows Salem the same slip. His phone sends it $RESENDS times, over two connections."
    resend 2 "$(new_key)" "$(transfer "$FATIMA" kuraimi)" 409
    show_balance "$FATIMA" 8000.00
    tell "Another provider may use the same number."
    post collector /v1/payments "$(new_key)" "$(transfer "$FATIMA" jawali)" 201
}

a_retry_never_charges_twice() {
    local key voucher rows
    key=$(new_key)
    voucher=$(object subscriber_id "$FATIMA" amount 1500 method cash)
    chapter "Noon: a retry never charges twice"
    tell "Fatima pays in cash. The network comes back, and $RESENDS copies arrive at once."
    resend $RESENDS "$key" "$voucher" 201
    rows=$(run_sql sanad <<END
\\pset tuples_only
\\pset format unaligned
SELECT format('%s payment, %s ledger entry, %s SMS',
              (SELECT count(*) FROM payments WHERE id = '$key'),
              (SELECT count(*) FROM ledger WHERE document_id = '$key'),
              (SELECT count(*) FROM sms WHERE source_id = '$key'))
END
    )
    echo "  In the database: $rows"
    expect "the rows" "$rows" "1 payment, 1 ledger entry, 1 SMS"
    tell "This is her one text, as an SMS gateway reads it from Kafka:"
    show_text "$key"
    tell "The key is that voucher's for good: not for another amount, route or member."
    post collector /v1/payments "$key" "$(object subscriber_id "$FATIMA" amount 150 method cash)" \
        IDEMPOTENCY_KEY_REUSED
    post collector /v1/subscribers "$key" "$(object name Ali)" IDEMPOTENCY_KEY_REUSED
    post manager /v1/payments "$key" "$voucher" IDEMPOTENCY_KEY_REUSED
    show_balance "$FATIMA" 4500.00
}

# race SUBSCRIBER INVOICE: ten different vouchers of 500, all at once.
race() {
    local key keys=() senders=() voucher collected
    voucher=$(object subscriber_id "$1" invoice_id "$2" amount 500 method cash)
    show_request collector /v1/payments 'ten different ones' "$voucher"
    for _ in {1..10}; do
        key=$(new_key)
        keys+=("$SCRATCH/$key")
        send collector /v1/payments "$key" "$voucher" >"$SCRATCH/$key.status" &
        senders+=($!)
    done
    wait "${senders[@]}"
    for key in "${keys[@]}"; do
        echo "$(<"$key.status") $(jq -r '.code // "of \(.amount)"' "$key")"
    done | sort | uniq -c | sed -E 's/^ *([0-9]+)/  < \1 x/'
    collected=$(jq -s 'map(select(.code == null) | .amount | tonumber) | add' "${keys[@]}")
    echo "  Collected: $collected"
    expect "what was collected" "$collected" 1500
}

a_debt_is_collected_once() {
    local ahmad house shop first second
    ahmad=$(create collector /v1/subscribers "$(object name Ahmad)")
    house=$(create collector /v1/meters "$(object subscriber_id "$ahmad" serial H-1 initial_reading 0)")
    shop=$(create collector /v1/meters "$(object subscriber_id "$ahmad" serial S-1 initial_reading 0)")
    first=$(new_key) second=$(new_key)
    chapter "Evening: a debt is collected once"
    tell "Salem reads Ahmad's two meters. The second invoice carries the first as arrears."
    post collector /v1/invoices "$first" "$(object meter_id "$house" reading 10)" 201
    post collector /v1/invoices "$second" "$(object meter_id "$shop" reading 5)" 201
    tell "Their totals add up to more than he owes, so the first can no longer be paid."
    post collector /v1/payments "$(new_key)" \
        "$(object subscriber_id "$ahmad" invoice_id "$first" amount 1000 method cash)" \
        INVOICE_CARRIED_FORWARD
    tell "Ten vouchers race for the second."
    race "$ahmad" "$second"
    show_balance "$ahmad" 0.00
}

invite_the_reader() {
    local token
    token=$(<"$SCRATCH/manager.header")
    chapter "Night: the books are checked"
    echo
    sanad verify --station "$STATION"
    echo
    "$ROOT/deploy/local/demo_station.sh"
    cat <<END

Sanad is still running.
  URL    $SANAD_URL
  Token  ${token##* } (the manager's)

Take a payment. Send it twice, and the second answer is a replay of the first:

  curl -i $SANAD_URL/v1/payments \\
    -H '$token' \\
    -H 'Idempotency-Key: $(new_key)' \\
    --json '$(object subscriber_id "$FATIMA" amount 500 method cash)'

To stop it: $0 down$([[ $DIR == "$(realpath -m "$(default_directory)")" ]] || printf ' --dir %q' "$DIR")
END
}

# demo PORT BROKER
demo() {
    local broker=$2
    check_choices "$@"
    recall_stack
    if [[ -z $broker && $(broker_kind) != external ]] && ! anything_is_running; then
        broker=$(best_broker)
    fi
    stack_up "$1" "$broker"
    # shellcheck source=/dev/null
    source "$DIR/env"
    SCRATCH=$(mktemp -d "$DIR/run/demo.XXXXXX")
    trap 'rm -rf "$SCRATCH"' EXIT

    open_station
    a_refusal_never_loops
    a_retry_never_charges_twice
    a_debt_is_collected_once
    invite_the_reader
}
