// The words of invoices and tariffs, in English and in Arabic.

export const INVOICING = {
  // Invoices
  enterReading: ['Enter a reading', 'إدخال قراءة'],
  nextReading: ['Next reading', 'قراءة أخرى'],
  meterChoice: ['{serial}, last read at {reading}', '{serial}، آخر قراءة {reading}'],
  dialMoved: ['{units} more than the previous reading', 'الفرق عن القراءة السابقة: {units}'],
  issueInvoice: ['Issue the invoice', 'إصدار الفاتورة'],
  invoiceIssued: ['The invoice is issued.', 'صدرت الفاتورة.'],
  invoice: ['Invoice', 'الفاتورة'],
  invoiceNumber: ['Invoice {number}', 'فاتورة رقم {number}'],
  noInvoices: [
    'No invoices in these days. Choose other dates, or enter a reading.',
    'لا فواتير في هذه المدة. اختر مدة أخرى أو أدخل قراءة.',
  ],
  consumption: ['Consumption (kWh)', 'الاستهلاك (ك.و.س)'],
  kwh: ['kWh', 'الاستهلاك'],
  energyLine: ['{units} kWh at {price}', '{units} ك.و.س بسعر {price}'],
  thisInvoice: ['This invoice', 'قيمة الفاتورة'],
  arrears: ['Arrears', 'المتأخرات'],
  earlierCredit: ['Earlier credit', 'رصيد سابق للمشترك'],
  totalDue: ['Total due', 'المبلغ المستحق'],
  remaining: ['Remaining', 'المتبقي'],
  readBy: ['Read by', 'قارئ العداد'],
  documentId: ['Id', 'المعرّف'],
  carriedForward: [
    'A newer invoice includes whatever remained of this one.',
    'رُحّل ما تبقى من هذه الفاتورة إلى فاتورة أحدث.',
  ],
  openIt: ['Open it', 'افتحها'],
  voidInvoice: ['Void the invoice', 'إلغاء الفاتورة'],
  voidMeans: [
    'Its amount leaves the account and the meter returns to its previous reading. Payments stay.',
    'تُحذف قيمتها من الحساب ويعود العداد إلى قراءته السابقة، وتبقى السندات كما هي.',
  ],
  voided: ['The invoice is void.', 'أُلغيت الفاتورة.'],
  voidedOn: ['Void. Dated {day}: {reason}', 'فاتورة ملغاة بتاريخ {day}: {reason}'],
  correctReading: ['Correct the reading', 'تصحيح القراءة'],
  correctMeans: [
    'This invoice is voided and a new one issued, at the same price and date.',
    'تُلغى هذه الفاتورة وتصدر أخرى بالسعر والتاريخ نفسيهما.',
  ],
  billedReading: ['Reading billed', 'القراءة المفوترة'],
  rightReading: ['Right reading', 'القراءة الصحيحة'],
  corrected: [
    'The reading is corrected. This is the new invoice.',
    'صُحّحت القراءة، وهذه هي الفاتورة الجديدة.',
  ],

  // Tariffs
  tariffsMean: [
    'A reading is billed at the price in force when it reaches the server.',
    'تُحسب كل قراءة بالسعر الساري وقت وصولها إلى الخادم.',
  ],
  newTariff: ['Set a price', 'تعرفة جديدة'],
  ownTariff: ['Special price', 'تعرفة خاصة'],
  stationTariffs: ["The station's", 'تعرفة المحطة'],
  ownTariffs: ['Special prices', 'التعرفات الخاصة'],
  noTariffs: [
    'No price yet. Set one before the first reading.',
    'لا تعرفة بعد. حدّد السعر قبل أول قراءة.',
  ],
  noOwnTariffs: [
    "Everyone pays the station's price. A special one is set on the subscriber's page.",
    'الجميع على تعرفة المحطة. تُحدَّد التعرفة الخاصة من صفحة المشترك.',
  ],
  blockUpTo: ['{price} up to {limit} kWh', '{price} حتى {limit} ك.و.س'],
  blockBeyond: ['{price} beyond that', '{price} لما زاد على ذلك'],
  blockPrice: ['Price of block {number}', 'سعر الشريحة {number}'],
  blockHint: ['Empty on the last block.', 'اتركه فارغًا في الشريحة الأخيرة.'],
  feeHint: [
    'Once for each meter in each billing cycle. Leave it empty to keep the fee, or enter 0 to end it.',
    'تُحسب مرة لكل عداد في كل دورة فوترة. اتركها فارغة لتبقى الرسوم كما هي، أو أدخل 0 لإيقافها.',
  ],
  ownFeeHint: ["Leave it empty to charge the station's.", 'اتركها فارغة لتسري رسوم المحطة.'],
  endTariff: ['End the tariff', 'إنهاء التعرفة'],
  endTariffMeans: [
    'An earlier tariff that has not ended then applies again. If there is none, readings are refused until you set a price.',
    'تسري بعدها تعرفة سابقة لم تنتهِ. فإن لم توجد رُفضت القراءات حتى تضع تعرفة جديدة.',
  ],
  endOwnTariffMeans: [
    "The subscriber then pays the station's price, unless an earlier one of their own has not ended.",
    'يدفع المشترك بعدها بسعر المحطة، ما لم تكن له تعرفة خاصة سابقة لم تنتهِ.',
  ],
  tariffSaved: ['The tariff is saved.', 'حُفظت التعرفة.'],
};
