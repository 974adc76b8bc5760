// The words of the menu, signing in and waiting, in English and in Arabic.

export const FRAME = {
  // The frame
  tagline: [
    "The station's office: readings, payments and the books.",
    'مكتب المحطة: القراءات والتحصيل والحسابات.',
  ],
  menu: ['Menu', 'القائمة'],
  signIn: ['Sign in', 'دخول'],
  signOut: ['Sign out', 'خروج'],
  findAnything: ['Find a subscriber, or paste an id', 'ابحث عن مشترك أو الصق معرّف عملية'],
  tokenHint: [
    'Whoever set up the station was shown it. Another manager can make you a new one.',
    'ظهر لمن أنشأ المحطة، ويستطيع أي مدير آخر أن يصدر لك رمزًا جديدًا.',
  ],
  tokenMalformed: [
    'A token has only Latin letters, digits and signs, with no spaces.',
    'يتكون الرمز من حروف لاتينية وأرقام وعلامات، دون مسافات.',
  ],
  managersOnly: [
    "This is a collector's token. The console is for managers.",
    'هذا رمز محصّل، واللوحة للمديرين فقط.',
  ],
  overview: ['Overview', 'الرئيسية'],
  subscribers: ['Subscribers', 'المشتركون'],
  invoices: ['Invoices', 'الفواتير'],
  payments: ['Payments', 'سندات القبض'],
  review: ['Review', 'المراجعة'],
  providerPayments: ['Provider payments', 'الدفع الإلكتروني'],
  cash: ["Collectors' cash", 'عُهد المحصّلين'],
  reports: ['Reports', 'التقارير'],
  periods: ['Period close', 'إقفال الفترات'],
  tariffs: ['Tariffs', 'التعرفة'],
  membersAndDevices: ['Members and devices', 'الأعضاء والأجهزة'],
  import: ['Import', 'الاستيراد'],
  trace: ['Trace', 'تتبّع عملية'],

  // Waiting and faults
  couldNotLoad: ['This page could not be shown', 'تعذّر عرض الصفحة'],
  noSuchPage: ['There is no page at this address.', 'لا توجد صفحة بهذا العنوان.'],
  sending: ['Sending…', 'جارٍ الإرسال…'],
  outcomeUnknown: [
    'Not confirmed yet, and it may already be recorded. Do not enter it again: the console keeps asking, and it cannot be recorded twice.',
    'لم يصل التأكيد بعد، وربما سُجّلت العملية. لا تُدخلها من جديد: تواصل اللوحة المحاولة، ولن تُسجَّل مرتين.',
  ],
  unconfirmed: [
    '“{title}” was sent but is not confirmed. Do not enter it again.',
    'أُرسلت عملية «{title}» ولم يصل تأكيدها. لا تُدخلها من جديد.',
  ],
  neverConfirmed: [
    'This was sent earlier and has no outcome yet. Sending it again is safe, unless it has since been entered some other way. Only then discard it.',
    'أُرسلت هذه العملية سابقًا ولم تُسجَّل لها نتيجة بعد. إعادة إرسالها آمنة ما لم تكن قد أُدخلت بطريقة أخرى، وعندها فقط تجاهلها.',
  ],
  sendAgain: ['Send it again', 'أعد الإرسال'],
  discard: ['Discard it', 'تجاهلها'],
  tooLateToDiscard: [
    'It was too late to discard it: it is recorded. If it was also entered another way, reverse one of the two.',
    'فات أوان تجاهلها، فقد سُجّلت. إن كانت قد أُدخلت بطريقة أخرى أيضًا فاعكس إحداهما.',
  ],
  checkIt: ['See what became of it', 'تحقق من نتيجتها'],
  refusalKept: [
    'Nothing was posted; the refusal is listed under Review.',
    'لم يُقيَّد شيء، وتجد الرفض في صفحة المراجعة.',
  ],
  balanceIs: ['The balance is {amount}.', 'الرصيد الحالي {amount}.'],
  previousIs: ['The last reading is {reading}.', 'آخر قراءة {reading}.'],
};
