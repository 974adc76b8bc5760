// The words of review and trace, in English and in Arabic.

export const REVIEW = {
  // Review
  reviewMeans: [
    "What the books refused. Refused cash is still in someone's hands: post it, or dismiss it with a reason.",
    'عمليات رفضها النظام. نقد السند المرفوض ما زال بيد مستلمه: قيّده في الحساب أو استبعده مع ذكر السبب.',
  ],
  stillOpen: ['Waiting', 'بانتظار القرار'],
  resolved: ['Resolved', 'تمت معالجتها'],
  openReviewEmpty: [
    'Nothing is waiting. Whatever the books refuse will appear here.',
    'لا شيء ينتظر المراجعة. ستظهر هنا كل عملية تُرفض.',
  ],
  resolvedReviewEmpty: ['Nothing has been resolved yet.', 'لم تُعالج أي عملية بعد.'],
  whyRefused: ['Why it was refused', 'سبب الرفض'],
  sentBy: ['Sent by', 'المرسِل'],
  post: ['Post', 'تقييد'],
  postRefused: ['Post the payment', 'تقييد السند'],
  postMeans: [
    'It goes to the account, any excess as credit, and its cash to whoever took it.',
    'يُقيَّد المبلغ في الحساب وتبقى الزيادة رصيدًا للمشترك، ويدخل النقد في عهدة مستلمه.',
  ],
  postElsewhere: ['Post it to another subscriber', 'تقييده لمشترك آخر'],
  enteredAgain: ['Entered again: post the later entry', 'أُعيد إدخاله: قيِّد الإدخال الأحدث'],
  postTo: ['Will be posted to', 'سيُقيَّد في حساب'],
  posted: ['The payment is posted.', 'قُيّد السند.'],
  dismiss: ['Dismiss', 'استبعاد'],
  dismissRefused: ['Dismiss the refusal', 'استبعاد العملية'],
  dismissMeans: [
    'Nothing is posted. If cash was taken, see that it is returned.',
    'لن يُقيَّد شيء. إن كان قد قُبض نقد فتأكد من ردّه إلى صاحبه.',
  ],
  dismissed: ['The refusal is dismissed.', 'استُبعدت العملية.'],

  // Trace
  traceHint: [
    "From the foot of an invoice or a voucher, or from a collector's phone.",
    'تجده أسفل الفاتورة أو السند، أو في هاتف المحصّل.',
  ],
  traceIt: ['Trace it', 'تتبّع'],
  idInvalid: [
    'An id has 36 characters, in five groups. Paste all of it.',
    'يتكون المعرّف من 36 خانة في خمس مجموعات. الصقه كاملًا.',
  ],
  nothingTraced: [
    'No outcome is recorded under this id. It may still be on its way from a phone, so do not enter it again yet.',
    'لا نتيجة مسجّلة بهذا المعرّف. ربما لم تصل العملية من الهاتف بعد، فلا تُدخلها من جديد الآن.',
  ],
  openDocument: ['Open the document', 'فتح المستند'],
  arrivedAt: ['Arrived', 'وقت الوصول'],
  ledgerEntries: ['Ledger entries', 'القيود'],
  source: ['Source', 'المصدر'],
  finding: ['Finding', 'النتيجة'],
  details: ['Details', 'التفاصيل'],
  textMessages: ['Text messages', 'الرسائل النصية'],
  reconciliation: ["On the provider's statement", 'في كشف المزوّد'],
  fullRecord: ['The full record, for support', 'السجل الكامل للدعم الفني'],
};
