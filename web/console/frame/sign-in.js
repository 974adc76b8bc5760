// Signing in with a manager's token.
import { bodyOf, messageOf, request } from '../../shared/api/api.js';
import { keepToken } from '../../shared/api/session.js';
import { h } from '../../shared/ui/dom.js';
import { areComplete, control } from '../../shared/ui/fields.js';
import { notice } from '../../shared/ui/widgets.js';
import { t } from '../phrases.js';
import { redraw } from './navigation.js';
import { languageButton } from './shell.js';
/** @import { Me } from '../../shared/api/types.js' */

/**
 * @param {string} secret
 * @returns {Promise<string>} empty if it may sign in
 */
async function objectionTo(secret) {
  if (!/^[!-~]+$/.test(secret)) return t('tokenMalformed'); // it could not go in a header
  try {
    /** @type {Me} */
    const { member } = await bodyOf(
      await request('/v1/me', { headers: { Authorization: `Bearer ${secret}` } }),
    );
    return member.role === 'manager' ? '' : t('managersOnly');
  } catch (error) {
    return messageOf(error);
  }
}

/** @param {string} reason why the last session ended, if not by choice */
export function signInPage(reason) {
  const secret = control({ name: 'token', kind: 'password', hint: t('tokenHint') });
  const remember = control({ name: 'remember', kind: 'flag', optional: true });
  secret.input.setAttribute('data-first', '');

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (!areComplete([secret])) return;
    const given = secret.read();
    const objection = await objectionTo(given);
    if (objection) return secret.complain(objection);
    keepToken(given, remember.read() !== '');
    redraw();
  }

  const enter = h('button', { type: 'submit', class: 'button primary' }, t('signIn'));
  return h(
    'main',
    { class: 'card sign-in' },
    h('img', { src: '../shared/ui/logo.svg', alt: '', width: '48', height: '48' }),
    h('div', {}, h('h1', {}, t('sanad')), h('p', { class: 'lead' }, t('tagline'))),
    reason && notice('warning', reason),
    h(
      'form',
      { class: 'fields', novalidate: true, submit },
      // A password manager files the token under this name.
      h('input', { hidden: true, autocomplete: 'username', value: 'manager' }),
      secret.element,
      remember.element,
      h('div', { class: 'actions' }, enter, languageButton()),
    ),
  );
}
