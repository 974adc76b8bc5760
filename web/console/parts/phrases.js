// The words of columns and spans of days, in English and in Arabic.

export const PARTS = {
  // Columns
  subscriber: ['Subscriber', 'المشترك'],
  member: ['Member', 'العضو'],
  date: ['Date', 'التاريخ'],
  state: ['Status', 'الحالة'],
  balance: ['Balance', 'الرصيد'],
  count: ['Count', 'العدد'],
  actions: ['Actions', 'الإجراءات'],
  operation: ['Operation', 'العملية'],
  unknownSubscriber: ['Unknown subscriber', 'مشترك غير معروف'],

  // Spans of days
  thisMonth: ['This month', 'هذا الشهر'],
  lastMonth: ['Last month', 'الشهر الماضي'],
  allDates: ['All dates', 'كل التواريخ'],
  fromDay: ['From {day}', 'من {day}'],
  toDay: ['to {day}', 'حتى {day}'],
};
