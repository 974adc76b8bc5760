// The words of payments, providers and cash, in English and in Arabic.

export const PAYMENTS = {
  // Payments
  takePayment: ['Take a payment', 'تحصيل دفعة'],
  refusedChoice: ['The {amount} refused on {day}', 'مبلغ {amount} المرفوض في {day}'],
  anotherPayment: ['No, this is other money', 'لا، هذه دفعة أخرى'],
  nextPayment: ['Next payment', 'دفعة أخرى'],
  recordPayment: ['Record the payment', 'تسجيل السند'],
  paymentRecorded: ['The payment is recorded.', 'سُجّل السند.'],
  voucher: ['Voucher', 'سند قبض'],
  voucherNumber: ['Voucher {number}', 'سند قبض رقم {number}'],
  noPayments: [
    'No payments in these days. Choose other dates, or take a payment.',
    'لا سندات في هذه المدة. اختر مدة أخرى أو حصّل دفعة.',
  ],
  amountReceived: ['Amount received', 'المبلغ المقبوض'],
  balanceToday: ['Balance today', 'الرصيد الحالي'],
  receivedBy: ['Received by', 'المستلم'],
  signature: ['Signature', 'التوقيع'],
  reversePayment: ['Reverse the payment', 'عكس السند'],
  reverseMeans: [
    'The subscriber owes the amount again, and it leaves the cash or the account that it went into.',
    'يعود المبلغ دَينًا على المشترك، ويُخصم من العهدة أو الحساب الذي دخل فيه.',
  ],
  reversedOn: ['Reversed on {day}: {reason}', 'سند معكوس بتاريخ {day}: {reason}'],

  // Providers
  provider: ['Provider', 'المزوّد'],
  unknownMeans: [
    'An unknown outcome is not a failure: the money may have been taken. Do not ask the subscriber to pay again.',
    'النتيجة المجهولة ليست فشلًا، فربما خُصم المبلغ. لا تطلب من المشترك أن يدفع مرة أخرى.',
  ],
  noUnknowns: ["Every payment's outcome is known.", 'نتائج كل الدفعات معروفة.'],
  noProviderPayments: ['Nobody has paid through a provider yet.', 'لم يدفع أحد إلكترونيًا بعد.'],
  askingAgain: ['Sanad asks the provider again at {time}', 'يُسأل المزوّد مجددًا في {time}'],
  yoursToDecide: ['Ask the provider, then decide', 'اسأل المزوّد ثم احسم النتيجة'],
  refundIs: ['Refund: {state}', 'الاسترداد: {state}'],
  history: ['History', 'السجل'],
  decide: ['Decide', 'حسم'],
  decideOutcome: ['Decide the outcome', 'حسم النتيجة'],
  decideMeans: [
    "Decide only on the provider's own word: its statement, its dashboard or its staff.",
    'لا تحسم إلا بتأكيد من المزوّد نفسه: كشفه أو لوحته أو موظفيه.',
  ],
  settledMeanwhile: [
    'Its outcome is now known, so there is nothing to decide.',
    'عُرفت نتيجتها الآن، فلا حاجة إلى حسمها.',
  ],
  decided: ['The decision is recorded.', 'سُجّل القرار.'],
  refund: ['Refund', 'استرداد'],
  refundPayment: ['Refund the payment', 'ردّ الدفعة إلى صاحبها'],
  refundRequested: [
    'The refund is requested. It is posted when the provider confirms it.',
    'طُلب الاسترداد، وسيُقيَّد حين يؤكده المزوّد.',
  ],

  // Cash
  cashHeld: ['Cash held', 'في العهدة'],
  handedOver: ['Handed over', 'المورَّد'],
  refusedCash: ['Refused cash', 'نقد السندات المرفوضة'],
  recordHandover: ['Record a handover', 'تسجيل توريد'],
  handoverMeans: [
    'Enter what you counted. Any difference stays on the collector.',
    'أدخل المبلغ الذي عددته، ويبقى الفرق في عهدة المحصّل.',
  ],
  amountCounted: ['Amount counted', 'المبلغ المعدود'],
  moreThanHeldHint: [
    "Check the digits. It can be right if the collector's phone has payments still to upload.",
    'راجع الأرقام. قد يصح ذلك إن كان في هاتف المحصّل دفعات لم تُرفع بعد.',
  ],
  surplus: ['Handed over in excess', 'المورَّد بالزيادة'],
  reverseHandover: ['Reverse the handover', 'عكس التوريد'],
  reverseHandoverMeans: [
    'The amount leaves the till and is on the collector again. Then record the right one.',
    'يخرج المبلغ من الصندوق ويعود إلى عهدة المحصّل. سجّل بعدها التوريد الصحيح.',
  ],
  handoverRecorded: ['The handover is recorded.', 'سُجّل التوريد.'],
  anotherManagerCounts: ['Another manager records yours', 'يسجّل توريدك مدير آخر'],
  handovers: ['Handovers', 'التوريدات'],
  noHandovers: [
    'No handovers yet. Record one when a collector brings in cash.',
    'لا توريدات بعد. سجّل توريدًا حين يسلّم المحصّل نقده.',
  ],
  countedBy: ['Counted by', 'استلمه'],
  voucherGaps: ['Missing vouchers', 'السندات المفقودة'],
  numbers: ['Numbers', 'الأرقام'],
};
