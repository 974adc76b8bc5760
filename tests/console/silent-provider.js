// A Stripe that takes a charge and never says what became of it.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

/** Listens where the throwaway stack's payment worker calls. Returns how to stop. */
export async function startSilentProvider() {
  for (const name of ['SANAD_STRIPE_URL', 'SANAD_MOMO_URL', 'SANAD_MOMO_SANDBOX_URL'])
    assert.match(process.env[name] ?? '', /^http:\/\/127\.0\.0\.1:\d+$/, `${name} is not loopback`);

  // Only the making of an intent is answered: until it is confirmed, no money can have moved.
  const server = createServer((request, response) => {
    if (request.url !== '/v1/payment_intents') return;
    const id = `pi_${randomUUID().slice(0, 8)}`;
    response.end(JSON.stringify({ id, object: 'payment_intent', status: 'requires_confirmation' }));
  });
  server.listen(Number(new URL(process.env.SANAD_STRIPE_URL ?? '').port), '127.0.0.1');
  await once(server, 'listening');
  return () => {
    server.close();
    server.closeAllConnections();
  };
}
