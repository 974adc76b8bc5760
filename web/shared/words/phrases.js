// What every app says, in English and in Arabic.

export const COMMON = {
  sanad: ['Sanad', 'سند'],
  otherLanguage: ['العربية', 'English'],
  loading: ['Loading…', 'جارٍ التحميل…'],
  unreachable: [
    'The server did not answer. Check the connection, then try again.',
    'لم يستجب الخادم. تحقق من الاتصال ثم أعد المحاولة.',
  ],
  consoleFault: [
    'The console met a fault of its own. Reload the page.',
    'حدث خلل في اللوحة. أعد تحميل الصفحة.',
  ],
  tryAgain: ['Try again', 'أعد المحاولة'],
  optional: ['optional', 'اختياري'],
  quoted: ['“{text}”', '«{text}»'],
  fieldNeeded: ['This is needed.', 'هذا الحقل مطلوب.'],
  dayInvalid: [
    'Choose a whole date, within the days allowed.',
    'اختر تاريخًا كاملًا ضمن المدة المسموح بها.',
  ],
  save: ['Save', 'حفظ'],
  saved: ['Saved.', 'تم الحفظ.'],
  cancel: ['Cancel', 'رجوع'],
  edit: ['Edit', 'تعديل'],
  print: ['Print', 'طباعة'],
  showMore: ['Show more', 'عرض المزيد'],
  inCredit: ['in credit', 'له'],
};
