// A page that sends one command. Its key is made when it opens and lasts until there is an outcome.
import { newKey } from '../../shared/api/ids.js';
import { today } from '../../shared/format/dates.js';
import { grouped } from '../../shared/format/decimal.js';
import { fill, h } from '../../shared/ui/dom.js';
import { areComplete, control, readControls, toBody } from '../../shared/ui/fields.js';
import { button, facts, linkButton, notice, page, rowActions } from '../../shared/ui/widgets.js';
import { explain } from '../../shared/words/words.js';
import { here, moveOn, redraw } from '../frame/navigation.js';
import { t } from '../phrases.js';
import { deliver, forget, stateOf, unconfirmed, withdraw } from './commands.js';
import { dropDraft, keepDraft, openDraft } from './draft.js';
/**
 * @import { Problem } from '../../shared/api/types.js'
 * @import { Child } from '../../shared/ui/dom.js'
 * @import { Field, Values } from '../../shared/ui/fields.js'
 * @import { Fact } from '../../shared/ui/widgets.js'
 * @import { Command } from './commands.js'
 */

/**
 * @typedef {object} Plan
 * @property {string} title
 * @property {string} path where the command is posted
 * @property {Field[]} fields
 * @property {string} back where Cancel leads and, without `next`, success too
 * @property {string} done what to say on success
 * @property {(answer: Record<string, string>) => string} [next]
 * @property {(body: Record<string, unknown>, values: Values, refusedKey?: string) => object} [body]
 * @property {(values: Values) => string} [preview]
 * @property {Fact[]} [about]
 * @property {Child} [lead]
 * @property {string} [submit] if not the title
 * @property {boolean} [edits] sends only what was changed, so that it undoes nobody else's change
 * @property {boolean} [grave] it cannot be undone
 */

/** @type {Field} */
export const REASON = { name: 'reason' };

/**
 * @param {Field['name']} name
 * @returns {Field}
 */
export function pastDay(name) {
  return { name, kind: 'day', optional: true, max: today(), hint: t('emptyMeansNow') };
}

/**
 * A field that was emptied is sent empty, which removes its value.
 * @param {Values} values
 * @param {Values} [opened]
 */
function changes(values, opened) {
  return Object.fromEntries(
    Object.entries(values).filter(([name, value]) => value !== opened?.[name]),
  );
}

/** @param {Command} withdrawn */
function startAfresh(withdrawn) {
  forget(withdrawn);
  dropDraft();
  redraw();
}

class CommandForm {
  /** @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    this.draft = openDraft(location.hash);
    const resumed = unconfirmed().find(({ form }) => form.split('?')[0] === `#${here().path}`);
    if (resumed) {
      const { key, values, opened } = resumed;
      Object.assign(this.draft, { key, values, opened });
    }

    this.controls = plan.fields.map((field) => control(field, this.draft.values[field.name]));
    this.preview = h('output', { class: 'preview' });
    this.status = h('div', { tabindex: '-1', 'aria-live': 'polite' });
    this.inputs = h('fieldset', { class: 'fields' });
    this.element = this.build();
    this.draft.opened ??= Object.fromEntries(plan.fields.map((one) => [one.name, one.value ?? '']));
    this.remember();
    if (resumed) void this.resume(resumed);
    else this.firstBox()?.input.setAttribute('data-first', '');
  }

  build() {
    const { title, submit = title, grave, back } = this.plan;
    const buttons = h(
      'div',
      { class: 'actions' },
      h('button', { type: 'submit', class: grave ? 'button grave' : 'button primary' }, submit),
      linkButton(back, t('cancel')),
    );
    const elements = this.controls.map(({ element }) => element);
    return h(
      'form',
      { novalidate: true, input: () => this.remember(), submit: (event) => this.submit(event) },
      this.status,
      fill(this.inputs, elements, this.preview, buttons),
    );
  }

  /** Where typing begins. A stray key must not change a choice or a date. */
  firstBox() {
    return this.controls.find(
      ({ field: { choices, kind }, element }) =>
        !element.hidden && !choices && kind !== 'day' && kind !== 'flag',
    );
  }

  /**
   * A reload carries on sending. A command from an earlier visit may since have been entered some
   * other way, so it is posted only on the manager's word.
   * @param {Command} command
   */
  async resume(command) {
    this.inputs.disabled = true;
    if (command.form !== location.hash) return location.replace(command.form);
    const state = await stateOf(command);
    if (state === 'withdrawn') return startAfresh(command);
    if (this.draft.sentKey === command.key || state !== 'pending') return this.send(command);
    this.offerChoices(command, t('neverConfirmed'));
  }

  /**
   * @param {Command} command
   * @param {string} why
   */
  offerChoices(command, why) {
    const choices = rowActions(
      button(t('sendAgain'), () => void this.send(command), 'primary'),
      button(t('discard'), () => void this.discard(command)),
    );
    fill(this.status, notice('warning', h('p', {}, why), choices));
  }

  /**
   * If it is too late, sending the command again only replays its outcome.
   * @param {Command} command
   */
  async discard(command) {
    const outcome = await withdraw(command, this.startWaiting());
    if (!outcome) return;
    if ('applied' in outcome) startAfresh(command);
    else if (outcome.refused.code === 'IDEMPOTENCY_KEY_REUSED')
      await this.send(command, t('tooLateToDiscard'));
    else this.offerChoices(command, explain(outcome.refused));
  }

  startWaiting() {
    fill(this.status, notice('info', t('sending')));
    return {
      isWatched: () => this.element.isConnected,
      onUnknown: () => fill(this.status, notice('warning', t('outcomeUnknown'))),
    };
  }

  remember() {
    this.draft.values = readControls(this.controls);
    this.preview.textContent = this.plan.preview?.(this.draft.values) ?? '';
    keepDraft(this.draft);
  }

  /** @param {Event} event */
  submit(event) {
    event.preventDefault();
    if (this.inputs.disabled || !areComplete(this.controls)) return;
    this.remember();
    const { title, path, fields, edits, body: shape } = this.plan;
    const { form, key, values, opened, refusedKey } = this.draft;
    const body = edits ? changes(values, opened) : toBody(fields, values);
    void this.send({
      form,
      key,
      values,
      opened,
      title,
      path,
      secret: fields.some(({ kind }) => kind === 'secret'),
      body: shape?.(body, values, refusedKey) ?? body,
    });
  }

  /**
   * The fields stay locked until there is an outcome, so the key cannot meet a different body.
   * @param {Command} command
   * @param {string} done what to say if it is applied
   */
  async send(command, done = this.plan.done) {
    this.draft.sentKey = command.key;
    keepDraft(this.draft);
    this.inputs.disabled = true;
    const outcome = await deliver(command, this.startWaiting());
    if (!outcome) return;
    if ('refused' in outcome) this.showRefusal(outcome.refused, outcome.stored);
    else moveOn(this.plan.next?.(outcome.applied) ?? this.plan.back, done);
  }

  /**
   * @param {Problem} problem
   * @param {boolean} stored the key would now give this refusal for good
   */
  showRefusal(problem, stored) {
    const reused = problem.code === 'IDEMPOTENCY_KEY_REUSED';
    if (stored && !reused) this.draft.refusedKey = this.draft.key;
    if (stored || reused) this.draft.key = newKey();
    keepDraft(this.draft);
    this.inputs.disabled = false;

    const culprit = this.controls.find(({ field }) => field.name === problem.field);
    if (culprit) {
      fill(this.status);
      culprit.complain(explain(problem));
      return;
    }
    const { balance, previous_reading: previous } = problem;
    const sentences = [
      explain(problem),
      balance && t('balanceIs', { amount: grouped(balance) }),
      previous && t('previousIs', { reading: grouped(previous) }),
      stored && t('refusalKept'),
    ];
    fill(this.status, notice('danger', sentences.filter(Boolean).join(' '))).focus();
  }
}

/** @param {Plan} plan */
export function formPage(plan) {
  const card = h(
    'section',
    { class: 'card form' },
    plan.about && facts(plan.about),
    plan.lead && h('p', { class: 'lead' }, plan.lead),
    new CommandForm(plan).element,
  );
  const element = page({ title: plan.title }, card);
  element.classList.add('narrow');
  return element;
}
