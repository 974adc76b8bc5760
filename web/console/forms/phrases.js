// The words of any form, in English and in Arabic.

export const FORMS = {
  emptyMeansNow: ['Leave it empty to use the present time.', 'اتركه فارغًا ليؤرَّخ بالوقت الحالي.'],
  show: ['Show', 'عرض'],
  seeAll: ['See all', 'عرض الكل'],
  all: ['All', 'الكل'],
  downloadCsv: ['Download CSV', 'تنزيل CSV'],
};
