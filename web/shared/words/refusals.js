// Sentences for the API's codes, in English and in Arabic.

/** Where the server's sentence is written for a programmer, or a review item comes without one. */
export const REFUSALS = {
  UNAUTHENTICATED: [
    'This token is not known here. Check that all of it was copied.',
    'رمز الدخول غير معروف. تأكد من نسخه كاملًا.',
  ],
  IDEMPOTENCY_KEY_REUSED: [
    'This form was already sent from another tab with other values, or discarded. Check the account before you send it again.',
    'أُرسل هذا النموذج من نافذة أخرى بقيم مختلفة، أو تم تجاهله. راجع الحساب قبل أن ترسله من جديد.',
  ],
  BLOCKS_INVALID: [
    "Each block's limit must exceed the one before, and the last block has none.",
    'يجب أن يزيد حد كل شريحة على ما قبلها، وأن تبقى الأخيرة بلا حد.',
  ],
  READING_BELOW_PREVIOUS: [
    'The reading is below the previous one, and the dial is not marked as having turned over.',
    'القراءة أقل من السابقة، ولم يُذكر أن العداد دار.',
  ],
  READING_SUPERSEDED: [
    'Someone else read this meter first. Reload the page to see their reading.',
    'سبقك غيرك إلى قراءة هذا العداد. أعد تحميل الصفحة لترى قراءته.',
  ],
  PERIOD_ALREADY_CLOSED: ['That day is already closed.', 'هذا اليوم مقفل من قبل.'],
  PERIOD_IN_FUTURE: ['That day is not over yet.', 'لم ينتهِ هذا اليوم بعد.'],
  PROVIDER_OUTCOME_OVERDUE: [
    'The provider has not said in time whether it took the money.',
    'لم يؤكد المزوّد في المهلة هل خُصم المبلغ.',
  ],
  PROVIDER_AMOUNT_MISMATCH: [
    'The provider reports another amount or currency.',
    'أبلغ المزوّد عن مبلغ أو عملة غير المطلوب.',
  ],
  PROVIDER_NOTICE_UNMATCHED: [
    'The provider sent a notice about an unknown payment.',
    'أرسل المزوّد إشعارًا عن دفعة غير معروفة.',
  ],
  PROVIDER_NOTICE_UNEXPECTED: ['The provider reports a dispute.', 'أبلغ المزوّد عن نزاع على دفعة.'],
  PROVIDER_PAYMENT_ALSO_BY_HAND: [
    'This payment was also entered by hand. Reverse that one.',
    'أُدخلت هذه الدفعة يدويًا أيضًا. اعكس السند اليدوي.',
  ],
  PROVIDER_CHARGED_TWICE: [
    'Two providers took this payment. Return one to the payer.',
    'خصم مزوّدان هذه الدفعة. أعد إحداهما إلى الدافع.',
  ],
  RECOVERED_DIFFERENTLY: [
    'The database was restored, and this operation did not end as it first had.',
    'استُعيدت قاعدة البيانات، ولم تنتهِ هذه العملية كما انتهت أول مرة.',
  ],
  PROVIDER_REFUNDED_TWICE: ['The provider reports a second refund.', 'أبلغ المزوّد عن استرداد ثانٍ.'],
  PROVIDER_CHARGE_FAILED_LATE: [
    'A payment that is in the books has failed at the provider. Decide it as returned.',
    'فشلت لدى المزوّد دفعة سبق تقييدها. احسمها على أن المبلغ رُدّ.',
  ],
  PROVIDER_REFUND_FAILED_LATE: [
    'A refund that is in the books has failed at the provider.',
    'فشل لدى المزوّد استرداد سبق تقييده.',
  ],
};
