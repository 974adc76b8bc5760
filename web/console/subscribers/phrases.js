// The words of subscribers and meters, in English and in Arabic.

export const SUBSCRIBERS = {
  // Subscribers
  searchBy: ['Name, phone, account or meter', 'الاسم أو الهاتف أو رقم الحساب أو العداد'],
  chooseSubscriber: [
    'Find the subscriber. Enter opens the only match.',
    'ابحث عن المشترك ثم اختره من القائمة.',
  ],
  noMatches: [
    'Nobody matches. Try a part of the name, or a number.',
    'لا نتائج. جرّب جزءًا من الاسم أو أحد الأرقام.',
  ],
  noSubscribers: [
    'No subscribers yet. Add one, or import your spreadsheet.',
    'لا مشتركين بعد. أضف مشتركًا أو استورد جدولك.',
  ],
  addSubscriber: ['Add a subscriber', 'إضافة مشترك'],
  subscriberAdded: [
    'The subscriber is added. Add their meter next.',
    'أُضيف المشترك. أضف عدّاده الآن.',
  ],
  editSubscriber: ['Edit the subscriber', 'تعديل بيانات المشترك'],
  openingHint: [
    'What they owe already. Put a minus before credit.',
    'ما على المشترك من قبل. إن كان الرصيد له فاكتبه بالسالب.',
  ],
  archive: ['Archive', 'أرشفة'],
  restore: ['Restore', 'استعادة'],
  archiveSubscriber: ['Archive the subscriber', 'أرشفة المشترك'],
  restoreSubscriber: ['Restore the subscriber', 'استعادة المشترك'],
  archiveMeans: [
    'An archived subscriber gets no new invoices. Their statement and balance are kept.',
    'لا تصدر للمشترك المؤرشف فواتير جديدة، ويبقى كشف حسابه ورصيده.',
  ],
  isArchived: [
    'This subscriber is archived. Restore them to bill them again.',
    'هذا المشترك مؤرشف. استعده لتصدر له فواتير من جديد.',
  ],
  statement: ['Statement', 'كشف الحساب'],
  entry: ['Entry', 'البيان'],
  charged: ['Charged', 'عليه'],
  credited: ['Credited', 'له'],
  broughtForward: ['Brought forward', 'رصيد أول المدة'],
  closingBalance: ['Closing balance', 'رصيد آخر المدة'],
  noEntries: [
    'No entries in these days. Choose other dates, or enter a reading.',
    'لا حركات في هذه المدة. اختر مدة أخرى أو أدخل قراءة.',
  ],
  adjust: ['Adjust the balance', 'تسوية الرصيد'],
  adjusted: ['The adjustment is posted.', 'قُيّدت التسوية.'],
  reverse: ['Reverse', 'عكس'],
  reverseAdjustment: ['Reverse the adjustment', 'عكس التسوية'],
  reversed: ['The reversal is posted.', 'قُيّد القيد العكسي.'],

  // Meters
  meters: ['Meters', 'العدادات'],
  noMeters: [
    'No meter is in service here. Add one to start billing.',
    'لا عداد في الخدمة لهذا المشترك. أضف عدادًا لتبدأ الفوترة.',
  ],
  addMeter: ['Add a meter', 'إضافة عداد'],
  meterAdded: ['The meter is added.', 'أُضيف العداد.'],
  digitsHint: ['Needed if it ever turns over to zero.', 'يلزم إذا دار العداد وعاد إلى الصفر.'],
  lastReading: ['Last reading', 'آخر قراءة'],
  replace: ['Replace', 'استبدال'],
  replaceMeter: ['Replace the meter', 'استبدال العداد'],
  replaceMeans: [
    'What the old meter has measured since its last invoice goes on the next one.',
    'يُضاف ما سجّله العداد القديم بعد آخر فاتورة إلى الفاتورة القادمة.',
  ],
  newSerial: ["New meter's number", 'رقم العداد الجديد'],
  meterReplaced: ['The meter is replaced.', 'استُبدل العداد.'],
  remove: ['Remove', 'إزالة'],
  removeMeter: ['Remove the meter', 'إزالة العداد'],
  removeMeans: [
    'A removed meter cannot be read again, so enter its last reading first.',
    'لا تُقبل قراءة للعداد بعد إزالته، فأدخل قراءته الأخيرة أولًا.',
  ],
};
