// Draws the page that the address names.
import { ApiError, get, messageOf } from '../shared/api/api.js';
import { begin, token } from '../shared/api/session.js';
import { fill, h } from '../shared/ui/dom.js';
import { button, card, empty, linkButton, loading, notice, page } from '../shared/ui/widgets.js';
import { language } from '../shared/words/words.js';
import { unconfirmed } from './forms/commands.js';
import { dropDraft } from './forms/draft.js';
import { here, redraw, takeNews } from './frame/navigation.js';
import { shell } from './frame/shell.js';
import { signInPage } from './frame/sign-in.js';
import { forgetNames } from './parts/names.js';
import { t } from './phrases.js';
import { routeOf } from './routes.js';

/** The token whose owner is known. */
let known = '';

/** @param {unknown} error */
function failurePage(error) {
  const lasting = error instanceof ApiError && error.problem?.action === 'stop';
  const way = lasting ? linkButton('/', t('overview')) : button(t('tryAgain'), redraw, 'primary');
  return page({ title: t('couldNotLoad') }, card({}, empty(messageOf(error), way)));
}

function missingPage() {
  const way = linkButton('/', t('overview'));
  return page({ title: t('couldNotLoad') }, card({}, empty(t('noSuchPage'), way)));
}

/** Such a command's form shows what became of it. */
function reminders() {
  return unconfirmed()
    .filter(({ form }) => form !== location.hash)
    .map(({ form, title }) =>
      notice('warning', t('unconfirmed', { title }), ' ', h('a', { href: form }, t('checkIt'))),
    );
}

/** Names the tab, and puts the keyboard and a screen reader where the work begins. */
function arrive() {
  const heading = document.querySelector('h1');
  document.title = [...new Set([heading?.textContent, t('sanad')])].join(' · ');
  const first = document.querySelector('[data-first]') ?? heading;
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
}

/** @param {HTMLElement} main */
async function drawPage(main) {
  const secret = token() ?? '';
  if (secret !== known) begin(await get('/v1/me'));
  known = secret;
  if (!main.isConnected) return null;
  const { path, query } = here();
  const route = routeOf(path);
  const news = takeNews();
  fill(document.body, shell(route?.section, main));
  main.before(h('div', { class: 'news' }, news && notice('good', news), reminders()));
  forgetNames();
  return route ? route.page({ id: route.id, query }) : missingPage();
}

/** A slow page that the manager has already left fills a `main` that is no longer shown. */
async function draw(signedOutBecause = '') {
  document.documentElement.lang = language();
  document.documentElement.dir = language() === 'ar' ? 'rtl' : 'ltr';
  if (token()) {
    const main = h('main', {}, loading());
    fill(document.body, main);
    fill(main, await drawPage(main).catch(failurePage));
    if (!main.isConnected) return;
  } else {
    known = '';
    fill(document.body, signInPage(signedOutBecause));
  }
  arrive();
}

addEventListener('hashchange', () => {
  dropDraft();
  scrollTo(0, 0);
  void draw();
});
addEventListener('redraw', () => void draw());
addEventListener('signedout', (event) => {
  dropDraft();
  void draw(/** @type {CustomEvent<string>} */ (event).detail);
});

addEventListener(
  'click',
  (event) => {
    const target = event.target instanceof Element && event.target.closest('a, button');
    if (!target) return;
    // A quick answer can arrive between the halves of a double click, and put a new button there.
    if (event.detail > 1) {
      event.preventDefault();
      event.stopPropagation();
    } else if (target.closest('aside') && target.getAttribute('href') === (location.hash || '#/')) {
      redraw(); // the menu's link to the open page refreshes it
    }
  },
  { capture: true },
);

void draw();
