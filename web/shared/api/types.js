// The parts of the API's answers that the pages read. Every amount is a decimal string.

/**
 * @template T
 * @typedef {{ items: T[], next_cursor: string | null }} Listing
 */

/**
 * @typedef {{ status: number, code: string, action: string, detail: string, field?: string,
 *   balance?: string, remaining?: string, previous_reading?: string }} Problem
 * @typedef {{ state: string, operation: string | null, body: Problem | null }} Receipt
 *
 * @typedef {{ id: string, name: string, currency: string, timezone: string,
 *   closed_until: string | null }} Station
 * @typedef {{ id: string, name: string, role: string, cash_held: string }} Member
 * @typedef {{ id: string, member_id: string, name: string | null, state: string }} Device
 * @typedef {{ station: Station, member: Member, device: Device }} Me
 *
 * @typedef {{ id: string, name: string, phone: string | null, account_number: string | null,
 *   balance: string, archived: boolean }} Subscriber
 * @typedef {{ id: string, subscriber_id: string, serial: string, reading: string,
 *   digits: number | null, multiplier: string, unbilled_consumption: string, in_service: boolean,
 *   final_reading: string | null, last_invoice_id: string | null }} Meter
 * @typedef {{ up_to: string | null, price_per_kwh: string }} Block
 * @typedef {{ id: string, subscriber_id: string | null, price_per_kwh: string | null,
 *   blocks: Block[] | null, fixed_fee: string | null, effective_from: string,
 *   effective_until: string | null }} Tariff
 *
 * @typedef {{ reason: string, occurred_at: string }} Reversal
 * @typedef {{ kind: string, consumption?: string | null, price_per_kwh?: string | null,
 *   amount: string }} InvoiceLine
 * @typedef {{ id: string, number: number, subscriber_id: string, meter_id: string,
 *   member_id: string, previous_reading: string, reading: string, consumption: string,
 *   lines: InvoiceLine[], amount: string, arrears: string, total: string, remaining: string,
 *   status: string, carried_into: string | null, occurred_at: string,
 *   void: Reversal | null }} Invoice
 * @typedef {{ id: string, subscriber_id: string, member_id: string, amount: string,
 *   balance: string, method: string, provider: string | null, provider_reference: string | null,
 *   voucher_number: number | null, occurred_at: string, reversal: Reversal | null }} Payment
 * @typedef {{ subscriber_id: string, kind: string, amount: string, reason: string }} Adjustment
 * @typedef {{ id: string, member_id: string, recorded_by: string, amount: string,
 *   occurred_at: string, reversed: boolean }} Handover
 * @typedef {{ from: string | null, until: string, member_id: string, closed_at: string }} Period
 *
 * @typedef {{ number: number, kind: string, amount: string, balance: string, effective_at: string,
 *   document_id: string, reverses: number | null, reason: string | null }} Entry
 * @typedef {{ subscriber: Subscriber, opening: string, debits: string, credits: string,
 *   closing: string, items: Entry[] }} Statement
 *
 * @typedef {{ key: string, member_id: string, operation: string, code: string, arrived_at: string,
 *   request: Record<string, unknown>, resolution: string | null,
 *   reason: string | null, entered_again_as: string | null }} ReviewItem
 * @typedef {{ owner: string, since: string, next_query_at: string | null,
 *   decide_by: string | null }} Uncertainty
 * @typedef {{ id: string, subscriber_id: string, amount: string, provider: string, state: string,
 *   provider_reference: string | null, created_at: string, unknown: Uncertainty | null,
 *   refund: { state: string, unknown: Uncertainty | null } | null }} ProviderPayment
 *
 * @typedef {{ opening: string, opening_balances: string, billed: string, collected: string,
 *   discounts: string, write_offs: string, outstanding: string }} Summary
 * @typedef {{ member_id: string, name: string, collected: string, handed_over: string,
 *   cash_held: string, refused_cash: string }} CashHolder
 * @typedef {{ cash_due: string, surplus: string, refused_cash: string, items: CashHolder[] }} Cash
 * @typedef {{ name: string, first: number, last: number, missing: number }} VoucherGap
 * @typedef {{ name: string, method: string, payments: number, received: string, reversed: string,
 *   collected: string }} Collection
 * @typedef {{ days_0_30: string, days_31_60: string, days_61_90: string, days_over_90: string,
 *   debt: string, credit: string }} Ageing
 * @typedef {{ account: string, provider: string | null, opening: string, debits: string,
 *   credits: string, balance: string }} AccountBalance
 */

export {};
