// A legal player for any game: node player.mjs [HOST:PORT [NAME [TOKEN]]]

import { connect } from "node:net";
import { createInterface } from "node:readline";

/**
 * Your strategy goes here: read turn.view, and return one of turn.legal.
 * @param {{view: any, legal: any[]}} turn
 */
function choose(turn) {
  return turn.legal[Math.floor(Math.random() * turn.legal.length)];
}

const [address, name = "javascript", token] = process.argv.slice(2);
const [, host, port] = address?.match(/(.*):(.*)/) ?? [];
const link = address ? connect({ host, port: Number(port), noDelay: true }) : null;
const send = (/** @type {object} */ reply) => (link ?? process.stdout).write(`${JSON.stringify(reply)}\n`);

for await (const line of createInterface({ input: link ?? process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "hello") send({ name, token });
  else if (message.type === "turn") send({ id: message.id, action: choose(message) });
  else if (message.type === "foul" || message.type === "refused") console.error(message.reason);
}
