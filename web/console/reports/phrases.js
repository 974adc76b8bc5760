// The words of the overview, reports and periods, in English and in Arabic.

export const REPORTS = {
  // The overview
  billed: ['Billed', 'المفوتَر'],
  collected: ['Collected', 'المحصَّل'],
  collectionRate: ['Collection rate', 'نسبة التحصيل'],
  outstanding: ['Outstanding', 'المستحق على المشتركين'],
  chartTitle: ['Billed and collected', 'الفوترة والتحصيل'],
  monthInChart: [
    '{month}: billed {billed}, collected {collected}',
    '{month}: المفوتَر {billed}، المحصَّل {collected}',
  ],
  monthReport: ["Month's report", 'تقرير الشهر'],
  waiting: ['Waiting for you', 'بانتظارك'],
  nothingWaiting: ['Nothing is waiting for you.', 'لا شيء بانتظارك.'],
  refusalsWaiting: ['Refusals to review', 'عمليات مرفوضة تنتظر المراجعة'],
  unknownsWaiting: ['Payments with an unknown outcome', 'دفعات لم تُعرف نتيجتها'],
  devicesWaiting: ['Devices to approve', 'أجهزة تنتظر الاعتماد'],
  cashWaiting: ['Cash not handed over', 'نقد لم يُورَّد بعد'],
  largestDebts: ['Largest debts today', 'أكبر المديونيات حاليًا'],
  noDebtors: ['Nobody owes anything.', 'لا ديون على أحد.'],
  welcome: ['Welcome', 'أهلًا بك'],
  firstSteps: [
    'To start billing, the station needs a price and its subscribers.',
    'لتبدأ الفوترة، حدّد سعر الكيلوواط وأضف المشتركين.',
  ],

  // Reports
  summary: ['Summary', 'الملخص'],
  openingBalances: ['Opening balances', 'أرصدة افتتاحية'],
  ageing: ['Age of debt', 'أعمار الديون'],
  totalDebt: ['Owed by subscribers', 'إجمالي الديون'],
  totalCredit: ['Held in credit', 'أرصدة للمشتركين'],
  collections: ['Collections', 'التحصيل حسب العضو'],
  received: ['Received', 'المقبوض'],
  reversals: ['Reversed', 'المعكوس'],
  trialBalance: ['Trial balance', 'ميزان المراجعة'],
  account: ['Account', 'الحساب'],
  debit: ['Debit', 'مدين'],
  credit: ['Credit', 'دائن'],
  forAccountant: ['Files for the accountant', 'ملفات للمحاسب'],
  journalCsv: ['Journal (CSV)', 'دفتر اليومية (CSV)'],
  journalHledger: ['Journal from the start (hledger)', 'اليومية من البداية (hledger)'],

  // Periods
  closePeriod: ['Close a period', 'إقفال فترة'],
  closeMeans: [
    "A closed period's figures never change. Anything that arrives late lands in the open one.",
    'أرقام الفترة المقفلة لا تتغير، وما يصل متأخرًا يُقيَّد في الفترة المفتوحة.',
  ],
  closeHint: [
    'Yesterday at the latest, and after the last close.',
    'أمس على الأكثر، وبعد آخر إقفال.',
  ],
  closedThrough: ['Closed through', 'مقفلة حتى'],
  closedBy: ['Closed by', 'أقفلها'],
  closedAt: ['Closed on', 'وقت الإقفال'],
  period: ['Period', 'الفترة'],
  theBeginning: ['the beginning', 'البداية'],
  neverClosed: ['Nothing is closed yet', 'لم تُقفل أي فترة بعد'],
  beforeClosing: ['Before you close', 'قبل الإقفال'],
  noPeriods: [
    'Nothing is closed yet. Close a month once its vouchers are in.',
    'لم تُقفل أي فترة بعد. أقفل الشهر بعد وصول كل سنداته.',
  ],
  periodClosed: ['The period is closed.', 'أُقفلت الفترة.'],
};
