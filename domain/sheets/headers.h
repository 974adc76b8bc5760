/* The headers that several kinds of sheet share, as the bare words of sheets/layout.h. */
#pragma once

#define ACCOUNT_HEADERS                                                                   \
    "accountnumber accountno accountnum acctno accno accountid account subscribernumber " \
    "subscriberno customernumber customerno رقمالحساب الحساب رقمالمشترك رقمالاشتراك رقمالعميل"
#define SERIAL_HEADERS                                                               \
    "meterserial meterserialnumber meterserialno meternumber meterno meterid meter " \
    "serialnumber serialno serial رقمالعداد الرقمالتسلسليللعداد العداد الرقمالتسلسلي"
