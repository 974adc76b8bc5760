// Who works for the station, and the devices that they sign in from.
import { get, getAll } from '../../shared/api/api.js';
import { newToken } from '../../shared/api/ids.js';
import { me } from '../../shared/api/session.js';
import { typed } from '../../shared/ui/dom.js';
import { choicesOf } from '../../shared/ui/fields.js';
import { table } from '../../shared/ui/table.js';
import { badge, card, linkButton, page, rowActions } from '../../shared/ui/widgets.js';
import { field, label } from '../../shared/words/words.js';
import { REASON, formPage } from '../forms/form.js';
import { memberName, memberOf } from '../parts/names.js';
import { t } from '../phrases.js';
/**
 * @import { Device, Member } from '../../shared/api/types.js'
 * @import { Field } from '../../shared/ui/fields.js'
 * @import { Page } from '../frame/navigation.js'
 */

/** @param {Member} member */
function memberActions({ id }) {
  return rowActions(
    linkButton(`/members/${id}/edit`, t('edit'), 'small'),
    linkButton(`/members/${id}/devices/new`, t('addDevice'), 'small'),
  );
}

/**
 * Revoking the device in use could leave the station with no way in.
 * @param {Device} device
 */
function deviceActions({ id, state }) {
  if (id === me().device.id) return t('thisDevice');
  return rowActions(
    state === 'pending' && linkButton(`/devices/${id}/approve`, t('approve'), 'small'),
    state !== 'revoked' && linkButton(`/devices/${id}/revoke`, t('revoke'), 'small'),
  );
}

/** @param {Device} device */
function deviceName({ name }) {
  return typed(name) ?? t('unnamedDevice');
}

/** @type {Page} */
export async function members() {
  /** @type {[Member[], Device[]]} */
  const [people, devices] = await Promise.all([getAll('/v1/members'), getAll('/v1/devices')]);
  const peopleTable = await table(people, [
    [field('name'), (member) => typed(member.name)],
    [field('role'), (member) => label('role', member.role)],
    [t('actions'), memberActions, 'tools'],
  ]);
  const devicesTable = await table(devices, [
    [t('device'), deviceName],
    [t('member'), (device) => memberName(device.member_id)],
    [t('state'), (device) => badge(device.state)],
    [t('actions'), deviceActions, 'tools'],
  ]);
  return page(
    {
      title: t('membersAndDevices'),
      actions: linkButton('/members/new', t('addMember'), 'primary'),
    },
    card({ title: t('members') }, peopleTable),
    card({ title: t('devices') }, devicesTable),
  );
}

/**
 * @param {Member} [old]
 * @returns {Field[]}
 */
function memberFields(old) {
  const choices = choicesOf('role', 'collector', 'manager');
  const when = () => old?.id !== me().member.id;
  return [
    { name: 'name', value: old?.name },
    { name: 'role', value: old?.role ?? 'collector', choices, hint: t('roleHint'), when },
  ];
}

/** @type {Page} */
export async function addMember() {
  return formPage({
    title: t('addMember'),
    path: '/v1/members',
    fields: memberFields(),
    back: '/members',
    next: ({ id }) => `/members/${id}/devices/new`,
    done: t('memberAdded'),
  });
}

/** @type {Page} */
export async function editMember({ id }) {
  return formPage({
    title: t('editMember'),
    submit: t('save'),
    path: `/v1/members/${id}/edit`,
    fields: memberFields(await memberOf(id)),
    edits: true,
    back: '/members',
    done: t('saved'),
  });
}

/** @type {Page} */
export async function addDevice({ id }) {
  return formPage({
    title: t('addDevice'),
    about: [[t('member'), await memberName(id)]],
    path: '/v1/devices',
    fields: [
      { name: 'name', label: t('deviceName') },
      { name: 'token', kind: 'secret', value: newToken(), hint: t('tokenShownOnce') },
      { name: 'token_copied', kind: 'flag' },
    ],
    body: ({ name, token }) => ({ name, token, member_id: id }),
    back: '/members',
    next: (device) => `/devices/${device.id}/approve`,
    done: t('deviceAdded'),
  });
}

/**
 * @param {'approve' | 'revoke'} verb
 * @returns {Page}
 */
export function judgeDevice(verb) {
  return async ({ id }) => {
    /** @type {Device} */
    const device = await get(`/v1/devices/${id}`);
    return formPage({
      title: t(`${verb}Device`),
      lead: t(`${verb}Means`),
      grave: verb === 'revoke',
      about: [
        [t('device'), deviceName(device)],
        [t('member'), await memberName(device.member_id)],
      ],
      path: `/v1/devices/${id}/${verb}`,
      fields: verb === 'revoke' ? [{ ...REASON, optional: true }] : [],
      back: '/members',
      done: t('saved'),
    });
  };
}
