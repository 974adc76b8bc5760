// A new station bills 16,000 and is paid 10,000, through the generated Kotlin client.
import java.time.Duration
import java.time.OffsetDateTime
import java.util.UUID
import org.openapitools.client.apis.*
import org.openapitools.client.infrastructure.*
import org.openapitools.client.models.*

const val WAIT = "wait=60"
const val VOUCHER = 999_999_999_999L
val url: String = System.getenv("SANAD_URL")

fun expect(expected: Any?, actual: Any?) = check(expected == actual) { "expected $expected, got $actual" }

fun billedSubscriber(): UUID {
    TariffsApi(url).tariffSave(UUID.randomUUID(), SaveTariff(pricePerKwh = "300", fixedFee = "1000"), WAIT)
    val subscriber = UUID.randomUUID()
    SubscribersApi(url).subscriberAdd(subscriber, AddSubscriber(name = "أحمد"), WAIT)
    val meter = UUID.randomUUID()
    MetersApi(url).meterAdd(meter, AddMeter(subscriber, serial = "M-1", initialReading = "1200"), WAIT)
    val invoice = UUID.randomUUID()
    InvoicesApi(url).invoiceIssue(invoice, IssueInvoice(meter, reading = "1250"), WAIT)
    expect("16000.00", InvoicesApi(url).invoiceGet(invoice).total)
    return subscriber
}

fun payOnce(payments: PaymentsApi, cash: TakePayment) {
    val key = UUID.randomUUID()
    val first = payments.paymentTakeWithHttpInfo(key, cash, WAIT) as Success
    expect(201, first.statusCode)
    expect(null, first.headers["Idempotent-Replayed"])
    expect(key, first.data?.id)
    expect("6000.00", first.data?.balance)
    expect(OffsetDateTime.parse("2024-01-01T21:00:00Z"), first.data?.receivedAt)

    val again = payments.paymentTakeWithHttpInfo(key, cash, WAIT) as Success
    expect(listOf("true"), again.headers["Idempotent-Replayed"])
    expect(first.data, again.data)
}

fun refusalOf(payments: PaymentsApi, cash: TakePayment): Problem? {
    val refusal = payments.paymentTakeWithHttpInfo(UUID.randomUUID(), cash, WAIT) as ClientError
    expect(409, refusal.statusCode)
    return Serializer.moshi.adapter(Problem::class.java).fromJson(refusal.body as String)
}

fun main() {
    ApiClient.builder.readTimeout(Duration.ofSeconds(90))
    ApiClient.accessToken = System.getenv("SANAD_TOKEN")
    val payments = PaymentsApi(url)
    val subscriber = billedSubscriber()
    val cash = TakePayment(subscriber, amount = "10000", method = Method.cash)
    payOnce(payments, cash.copy(receivedAt = "2024-01-02", voucherNumber = VOUCHER))

    val problem = refusalOf(payments, cash)
    expect(ProblemCode.PAYMENT_EXCEEDS_BALANCE, problem?.code)
    expect(Problem.Action.stop, problem?.action)
    expect("6000.00", problem?.balance)

    val listed = payments.paymentList(subscriber, method = Method.cash, from = "2024-01-01").items.single()
    expect("10000.00", listed.amount)
    expect("أحمد", listed.subscriberName)
    expect(VOUCHER, listed.voucherNumber)
}
