// What the solver or search says of each action.

import { percent, points } from "./figures.js";

/**
 * @typedef {object} Hint
 * @property {number[]} shares
 * @property {(number | null)[]} [scores]
 * @property {boolean} [plays_for_scores]
 * @property {({moves: number, wins: boolean} | null)[]} [endings] Where the result is certain.
 * @property {number[]} [chances] An equilibrium's mix.
 * @property {{visits: number, mean: number | null, proven: boolean, may_be_best: boolean}[]} [search]
 * @property {string} [why_not] Why the game cannot be solved.
 */

/**
 * A label for each action: how often an equilibrium takes it, or else its worth, with a star on the best.
 * @param {Hint} hint
 */
export function hintLabels({ shares, scores, plays_for_scores, endings, chances, search }) {
  if (chances) return chances.map(percent);
  if (search)
    return search.map(({ visits, mean, proven, may_be_best }) =>
      mean === null
        ? "not tried"
        : `${points(mean)} (${proven ? "proven" : visits})${may_be_best ? " ★" : ""}`,
    );
  // A score that is lost without end comes as null.
  const payoffs = scores && plays_for_scores ? scores.map((score) => score ?? -Infinity) : shares;
  const best = Math.max(...payoffs);
  const isEqual = payoffs.map((payoff) => payoff > best - 1e-12 * Math.max(1, Math.abs(best)));
  // Among equal actions, a win is better sooner, and a loss later.
  const wins = endings?.find((ending, index) => ending && isEqual[index])?.wins;
  const haste = payoffs.map((_, index) => (wins ? -1 : 1) * (endings?.[index]?.moves ?? Infinity));
  const bestHaste = Math.max(...haste.filter((_, index) => isEqual[index]));
  return payoffs.map((_, index) => {
    const ending = endings?.[index];
    const parts = [
      !plays_for_scores && percent(shares[index]),
      scores && (scores[index] === null ? "no limit to the score" : `score ${points(scores[index])}`),
      ending && `${ending.wins ? "wins" : "loses"} in ${ending.moves}`,
    ];
    return parts.filter(Boolean).join(", ") + (isEqual[index] && haste[index] === bestHaste ? " ★" : "");
  });
}

/**
 * What the labels mean.
 * @param {Hint} hint
 */
export function hintLegend({ chances, search, plays_for_scores }) {
  if (chances) return "Best play picks at random, with these chances.";
  if (!search) {
    const worth = plays_for_scores
      ? "expected score"
      : "chance of winning, with a shared win as a part of one,";
    return `Your ${worth} if everybody plays their best after that action. The best has a star.`;
  }
  const isClose = search.filter((action) => action.may_be_best).length > 1;
  return (
    "Estimates from search: your mean result. A figure in brackets is the playouts behind it." +
    (isClose ? " The actions with a star are too close to tell apart." : "")
  );
}
