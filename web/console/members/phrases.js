// The words of members and devices, in English and in Arabic.

export const MEMBERS = {
  members: ['Members', 'الأعضاء'],
  addMember: ['Add a member', 'إضافة عضو'],
  memberAdded: [
    'The member is added. They need a device to sign in.',
    'أُضيف العضو، ويلزمه جهاز ليسجّل الدخول.',
  ],
  editMember: ['Edit the member', 'تعديل بيانات العضو'],
  roleHint: [
    'A collector reads meters and takes payments. A manager may do everything.',
    'المحصّل يقرأ العدادات ويحصّل الدفعات، وللمدير كل الصلاحيات.',
  ],
  devices: ['Devices', 'الأجهزة'],
  device: ['Device', 'الجهاز'],
  deviceName: ["Device's name", 'اسم الجهاز'],
  unnamedDevice: ['Unnamed device', 'جهاز بلا اسم'],
  thisDevice: ['You are using it', 'جهازك الحالي'],
  addDevice: ['Add a device', 'إضافة جهاز'],
  tokenShownOnce: [
    'Copy it to the device now. It is never shown again.',
    'انسخه إلى الجهاز الآن، فلن يظهر مرة أخرى.',
  ],
  deviceAdded: [
    'The device is added. It works once it is approved.',
    'أُضيف الجهاز، وسيعمل بعد اعتماده.',
  ],
  approve: ['Approve', 'اعتماد'],
  approveDevice: ['Approve the device', 'اعتماد الجهاز'],
  approveMeans: [
    'Whoever holds it can then act as this member.',
    'سيستطيع حامل الجهاز العمل باسم هذا العضو.',
  ],
  revoke: ['Revoke', 'إيقاف'],
  revokeDevice: ['Revoke the device', 'إيقاف الجهاز'],
  revokeMeans: [
    'It is shut out for good. If you can, let it upload its vouchers first.',
    'يُوقَف الجهاز نهائيًا. دعه يرفع سنداته أولًا إن أمكن.',
  ],
};
