import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

/** A new station bills 16,000 and is paid 10,000, through the generated Java client. */
public class PaymentStory {
    static final String WAIT = "wait=60";
    static final long VOUCHER = 999_999_999_999L;
    static final ApiClient client = new ApiClient();

    static void expect(Object expected, Object actual) {
        if (!expected.equals(actual))
            throw new AssertionError("expected " + expected + ", got " + actual);
    }

    static UUID billedSubscriber() throws ApiException {
        var tariff = new SaveTariff().pricePerKwh("300").fixedFee("1000");
        new TariffsApi(client).tariffSave(UUID.randomUUID(), tariff, WAIT);
        UUID subscriber = UUID.randomUUID();
        new SubscribersApi(client).subscriberAdd(subscriber, new AddSubscriber().name("أحمد"), WAIT);
        UUID meter = UUID.randomUUID();
        var newMeter = new AddMeter().subscriberId(subscriber).serial("M-1").initialReading("1200");
        new MetersApi(client).meterAdd(meter, newMeter, WAIT);
        UUID invoice = UUID.randomUUID();
        var invoices = new InvoicesApi(client);
        invoices.invoiceIssue(invoice, new IssueInvoice().meterId(meter).reading("1250"), WAIT);
        expect("16000.00", invoices.invoiceGet(invoice).getTotal());
        return subscriber;
    }

    static void payOnce(PaymentsApi payments, TakePayment cash) throws ApiException {
        UUID key = UUID.randomUUID();
        var first = payments.paymentTakeWithHttpInfo(key, cash, WAIT);
        expect(201, first.getStatusCode());
        expect(false, first.getHeaders().containsKey("Idempotent-Replayed"));
        expect(key, first.getData().getId());
        expect("6000.00", first.getData().getBalance());
        expect(OffsetDateTime.parse("2024-01-01T21:00:00Z"), first.getData().getReceivedAt());

        var again = payments.paymentTakeWithHttpInfo(key, cash, WAIT);
        expect(List.of("true"), again.getHeaders().get("Idempotent-Replayed"));
        expect(first.getData(), again.getData());
    }

    static Problem refusalOf(PaymentsApi payments, TakePayment cash) throws Exception {
        try {
            payments.paymentTake(UUID.randomUUID(), cash, WAIT);
        } catch (ApiException refusal) {
            expect(409, refusal.getCode());
            return Problem.fromJson(refusal.getResponseBody());
        }
        throw new AssertionError("more than the debt was taken");
    }

    public static void main(String[] arguments) throws Exception {
        client.setBasePath(System.getenv("SANAD_URL")).setReadTimeout(90_000);
        client.setBearerToken(System.getenv("SANAD_TOKEN"));
        var payments = new PaymentsApi(client);
        UUID subscriber = billedSubscriber();
        var cash = new TakePayment().subscriberId(subscriber).amount("10000").method(Method.CASH);
        payOnce(payments, cash.receivedAt("2024-01-02").voucherNumber(VOUCHER));

        Problem problem = refusalOf(payments, cash.voucherNumber(null));
        expect(ProblemCode.PAYMENT_EXCEEDS_BALANCE, problem.getCode());
        expect(Problem.ActionEnum.STOP, problem.getAction());
        expect("6000.00", problem.getBalance());

        List<Payment> listed =
            payments.paymentList(subscriber, null, Method.CASH, "2024-01-01", null, null, null, null)
                .getItems();
        expect(1, listed.size());
        expect("10000.00", listed.get(0).getAmount());
        expect("أحمد", listed.get(0).getSubscriberName());
        expect(VOUCHER, listed.get(0).getVoucherNumber());
    }
}
