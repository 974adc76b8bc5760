import js from '@eslint/js';
import globals from 'globals';

const MARKUP = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'style'];

export default [
  js.configs.recommended,
  {
    rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  {
    files: ['web/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-globals': ['error', { name: 'parseFloat', message: 'Money is a string.' }],
      'no-restricted-properties': [
        'error',
        ...MARKUP.map((property) => ({ property, message: 'Use dom.js and a class.' })),
        { object: 'crypto', property: 'randomUUID', message: 'Plain HTTP has none: use ids.js.' },
      ],
    },
  },
  {
    files: ['web/shared/**/*.js'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ group: ['../../*'], message: 'Shared code imports from no app.' }] },
      ],
    },
  },
  {
    files: ['tests/console/*.js'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
