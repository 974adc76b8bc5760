// The words of importing a sheet, in English and in Arabic.

export const IMPORT = {
  importSheet: ['Import a sheet', 'استيراد جدول'],
  importMeans: [
    'The file is checked first, and nothing is saved until you say so. Importing it twice adds nothing twice.',
    'يُفحص الملف أولًا ولا يُحفظ شيء قبل موافقتك، وتكرار الاستيراد لا يكرر البيانات.',
  ],
  roundOfReadings: ['A round of readings', 'جولة قراءات'],
  subscribersSheetHint: [
    'Saved as CSV, with columns such as account number, name, phone, meter serial, last reading and opening balance.',
    'بصيغة CSV، وبأعمدة مثل: رقم الحساب، الاسم، الهاتف، رقم العداد، آخر قراءة، الرصيد الافتتاحي.',
  ],
  readingsSheetHint: [
    'Saved as CSV, with the meter serial or the account number, and the reading.',
    'بصيغة CSV، وفيه رقم العداد أو رقم الحساب، والقراءة.',
  ],
  subscribersDateHint: [
    'The date of the opening balances. Leave it empty to use the present time.',
    'تاريخ الأرصدة الافتتاحية. اتركه فارغًا لتؤرَّخ بالوقت الحالي.',
  ],
  readingsDateHint: [
    'The day of the round. Needed unless the sheet has a date column.',
    'يوم الجولة. مطلوب إن لم يكن في الجدول عمود للتاريخ.',
  ],
  sheetOptions: ['If the file is misread', 'إن لم يُقرأ الملف قراءة صحيحة'],
  headerOf: ['Header for “{column}”', 'عنوان عمود «{column}»'],
  headerHint: [
    'In any of these, a dash says that the file has no such column.',
    'اكتب شرطة (-) في أي من هذه الخانات إن لم يكن العمود في الملف.',
  ],
  fileChanged: [
    'The file has changed or moved. Choose it again.',
    'تغيّر الملف أو نُقل. اختره من جديد.',
  ],
  checkSheet: ['Check the file', 'فحص الملف'],
  sheetRejected: [
    'Nothing was imported. Errors: {count}. Mend them, choose the file again and check it.',
    'لم يُستورد شيء. عدد الأخطاء: {count}. صحّحها ثم اختر الملف وافحصه من جديد.',
  ],
  seeSheetOptions: [
    'Whatever an error asks you to say is under “If the file is misread”.',
    'إن طلب خطأ تحديد شيء فتجده تحت «إن لم يُقرأ الملف قراءة صحيحة».',
  ],
  totalsIncomplete: [
    'The totals are incomplete until every error is mended.',
    'لا تكتمل المجاميع إلا بعد تصحيح كل الأخطاء.',
  ],
  sheetClean: [
    'No errors, and nothing is saved yet. Compare the totals with your book, then import.',
    'لا أخطاء، ولم يُحفظ شيء بعد. قارن المجاميع بدفترك ثم استورد.',
  ],
  sheetAlreadyIn: [
    'Everything in this file is already in the books.',
    'كل ما في هذا الملف مسجّل من قبل.',
  ],
  sheetImported: ['The file is imported.', 'تم استيراد الملف.'],
  sheetPartlyIn: [
    'Imported, except for the refusals below ({count}). Mend those rows and import the file again.',
    'تم الاستيراد عدا المرفوض أدناه ({count}). صحّح تلك الصفوف ثم استورد الملف من جديد.',
  ],
  sheetInterrupted: [
    'The import is not confirmed, and part of it may be in. Continuing adds nothing twice.',
    'لم يتأكد اكتمال الاستيراد، وربما حُفظ جزء منه. المتابعة لا تكرر شيئًا.',
  ],
  importNow: ['Import now', 'استيراد الآن'],
  resumeImport: ['Continue the import', 'متابعة الاستيراد'],
  importing: ['Importing: {done} of {total}', 'جارٍ الاستيراد: {done} من {total}'],
  inTheFile: ['In the file', 'محتوى الملف'],
  rows: ['Rows', 'الصفوف'],
  alreadyPresent: ['Already in the books', 'مسجّل من قبل'],
  columnsFound: ['Columns, and their headers in the file', 'الأعمدة وعناوينها في الملف'],
  columnsIgnored: ['Not used', 'أعمدة لم تُستعمل'],
  row: ['Row', 'الصف'],
  rowNumber: ['Row\u00a0{row}', 'الصف\u00a0{row}'],
  wholeFile: ['The file', 'الملف'],
  column: ['Column', 'العمود'],
  value: ['Value', 'القيمة'],
  whatIsWrong: ['What is wrong', 'الخطأ'],
};
